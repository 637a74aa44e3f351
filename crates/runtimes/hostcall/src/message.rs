//! Requests and replies as words.

use std::collections::VecDeque;
use std::ffi::{CString, c_int};

use crate::ProtocolError;
use crate::errno::Errno;
use crate::operation::Operation;

// The low byte of the word that starts an argument or ends a request.
pub const TAG_NUMBER: u8 = 1;
pub const TAG_BYTES: u8 = 2;
pub const TAG_POST: u8 = 3;
pub const TAG_CALL: u8 = 4;

pub struct Request {
    pub operation: Operation,
    /// A file descriptor, for most operations.
    pub subject: c_int,
    pub awaits_reply: bool,
    arguments: VecDeque<Argument>,
}

enum Argument {
    Number(u64),
    Bytes(Vec<u8>),
}

impl Request {
    pub fn number(&mut self) -> Result<u64, ProtocolError> {
        match self.arguments.pop_front() {
            Some(Argument::Number(number)) => Ok(number),
            _ => Err(ProtocolError("a request that lacks a number")),
        }
    }

    pub fn int(&mut self) -> Result<c_int, ProtocolError> {
        self.number().map(|number| number as c_int)
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, ProtocolError> {
        match self.arguments.pop_front() {
            Some(Argument::Bytes(bytes)) => Ok(bytes),
            _ => Err(ProtocolError("a request that lacks a string")),
        }
    }

    pub fn string(&mut self) -> Result<CString, ProtocolError> {
        CString::new(self.bytes()?).map_err(|_| ProtocolError("a string with a null character in it"))
    }

    /// A last argument that may be left out.
    pub fn optional_string(&mut self) -> Result<Option<CString>, ProtocolError> {
        if self.arguments.is_empty() { Ok(None) } else { self.string().map(Some) }
    }
}

/// Gathers a request word by word. It may be longer than the mailbox, and a thread that faults never finishes its own.
#[derive(Default)]
pub struct Decoder {
    arguments: VecDeque<Argument>,
    expected: Expected,
}

#[derive(Default)]
enum Expected {
    #[default]
    Tag,
    Number,
    Bytes {
        so_far: Vec<u8>,
        length: usize,
    },
}

impl Decoder {
    pub fn push(&mut self, word: u64) -> Result<Option<Request>, ProtocolError> {
        match &mut self.expected {
            Expected::Bytes { so_far, .. } => {
                so_far.try_reserve(8).map_err(|_| ProtocolError("more than it has memory for"))?;
                so_far.extend(word.to_le_bytes());
            }
            Expected::Number => self.finish(Argument::Number(word)),
            Expected::Tag => match word as u8 {
                TAG_NUMBER => self.expected = Expected::Number,
                TAG_BYTES => self.expected = Expected::Bytes { so_far: Vec::new(), length: (word >> 8) as usize },
                tag @ (TAG_POST | TAG_CALL) => {
                    let operation =
                        Operation::from_code((word >> 8) as u8).ok_or(ProtocolError("an unknown request"))?;
                    let (subject, arguments) = ((word >> 32) as c_int, std::mem::take(&mut self.arguments));
                    return Ok(Some(Request { operation, subject, awaits_reply: tag == TAG_CALL, arguments }));
                }
                _ => return Err(ProtocolError("a word that is no part of a request")),
            },
        }
        if let Expected::Bytes { so_far, length } = &mut self.expected
            && so_far.len() >= *length
        {
            so_far.truncate(*length);
            let bytes = std::mem::take(so_far);
            self.finish(Argument::Bytes(bytes));
        }
        Ok(None)
    }

    fn finish(&mut self, argument: Argument) {
        self.arguments.push_back(argument);
        self.expected = Expected::Tag;
    }
}

pub struct Reply {
    result: i64,
    errno: Errno,
    extras: Vec<u64>,
}

impl Reply {
    pub fn new(result: impl Into<i64>) -> Self {
        Self { result: result.into(), errno: Errno(0), extras: Vec::new() }
    }

    pub fn failure(errno: Errno) -> Self {
        Self::new(-1).with_errno(errno)
    }

    /// The bytes, with their number as the result.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::new(bytes.len() as i64).with_bytes(bytes)
    }

    pub fn with_errno(self, errno: Errno) -> Self {
        Self { errno, ..self }
    }

    pub fn with_number(mut self, number: u64) -> Self {
        self.extras.push(number);
        self
    }

    pub fn with_bytes(mut self, bytes: &[u8]) -> Self {
        self.extras.push(bytes.len() as u64);
        self.extras.extend(words_of(bytes));
        self
    }

    pub fn into_words(mut self) -> Vec<u64> {
        let summary = self.errno.0 as u64 | (self.extras.len() as u64) << 16;
        self.extras.splice(..0, [self.result as u64, summary]);
        self.extras
    }
}

pub fn words_of(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.chunks(8).map(|chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        u64::from_le_bytes(word)
    })
}
