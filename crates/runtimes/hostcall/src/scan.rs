//! `scanf`. The host's reads each directive, from a specification that is built here, into memory that is ours.

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_void};
use std::{ptr, slice};

use ptxkit_printf::Cursor;

use crate::stream::Stream;

unsafe extern "C" {
    // Plain `fscanf` is the one from before C99, where `%a` allocates.
    fn __isoc99_fscanf(file: *mut libc::FILE, format: *const c_char, ...) -> c_int;
}

/// Bytes for the device to store through one of the call's pointers.
#[derive(Debug, PartialEq, Eq)]
pub struct Assignment {
    /// Counted from 0.
    pub argument: usize,
    pub bytes: Vec<u8>,
    /// For `%ms`: the bytes go in a new allocation, and its address is stored.
    pub allocates: bool,
}

/// What `fscanf` returns, and what it stores.
pub fn scan(input: &mut Stream<'_>, format: &CStr) -> (c_int, Vec<Assignment>) {
    let mut scanner = Scanner { input, consumed: 0, next_argument: 0, matched: 0, assignments: Vec::new() };
    let outcome = scanner.run(Cursor(format.to_bytes()));
    let found_nothing = outcome == Err(Stop::EndOfInput) && scanner.matched == 0;
    (if found_nothing { libc::EOF } else { scanner.matched }, scanner.assignments)
}

#[derive(PartialEq, Eq)]
enum Stop {
    EndOfInput,
    Mismatch,
}

struct Scanner<'a, 'text> {
    input: &'a mut Stream<'text>,
    consumed: usize,
    next_argument: usize,
    matched: c_int,
    assignments: Vec<Assignment>,
}

impl Scanner<'_, '_> {
    fn run(&mut self, mut format: Cursor<'_>) -> Result<(), Stop> {
        loop {
            let literal = format.take_while(|byte| byte != b'%');
            if !literal.is_empty() {
                self.skip(literal)?;
            }
            if !format.skip(b'%') {
                return Ok(());
            }
            if format.skip(b'%') { self.skip(b"%%") } else { self.convert(&mut format) }?;
        }
    }

    fn convert(&mut self, format: &mut Cursor<'_>) -> Result<(), Stop> {
        let position = format.position();
        let is_discarded = format.take_while(|byte| b"*'".contains(&byte)).contains(&b'*');
        let width = format.number().min(c_int::MAX as usize);
        let (allocates, size, letter) = (format.skip(b'm'), format.size(), format.take_byte().ok_or(Stop::Mismatch)?);
        let start = if width == 0 { "%".to_owned() } else { format!("%{width}") }.into_bytes();
        let specification = |ending: &[u8]| [&start, ending].concat();
        let mut bytes = match letter {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => self.number(&specification(&[b'l', letter]), size)?,
            b'p' => self.number(&specification(b"p"), 8)?,
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' if size == 8 => {
                self.number(&specification(b"lf"), 8)?
            }
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => self.number(&specification(b"f"), 4)?,
            b'n' => self.consumed.to_le_bytes()[..size].to_vec(),
            b'c' => self.characters(width.max(1))?,
            b's' => {
                self.skip(b" ")?;
                self.string(&specification(b"ms"))?
            }
            b'[' => self.string(&specification(&[b"m[", set(format).ok_or(Stop::Mismatch)?].concat()))?,
            _ => return Err(Stop::Mismatch),
        };
        let is_text = b"cs[".contains(&letter);
        if is_text && size == 8 {
            bytes = bytes.into_iter().flat_map(|byte| u32::from(byte).to_le_bytes()).collect();
        }
        if !is_discarded {
            let argument = position.map_or(self.next_argument, |position| position - 1);
            self.assignments.push(Assignment { argument, bytes, allocates: allocates && is_text });
            self.next_argument += 1;
            self.matched += c_int::from(letter != b'n');
        }
        Ok(())
    }

    /// `literal` has no conversion in it.
    fn skip(&mut self, literal: &[u8]) -> Result<(), Stop> {
        // SAFETY: nothing is stored.
        unsafe { self.by_host(literal, None) }.map(drop)
    }

    /// `specification` is one conversion of a number.
    fn number(&mut self, specification: &[u8], size: usize) -> Result<Vec<u8>, Stop> {
        let mut value = 0u64;
        // SAFETY: no number is larger than `value`.
        unsafe { self.by_host(specification, Some((&raw mut value).cast())) }?;
        Ok(value.to_le_bytes()[..size].to_vec())
    }

    fn characters(&mut self, count: usize) -> Result<Vec<u8>, Stop> {
        let bytes: Vec<u8> = (0..count).map_while(|_| u8::try_from(self.input.get()).ok()).collect();
        self.consumed += bytes.len();
        if bytes.is_empty() { Err(Stop::EndOfInput) } else { Ok(bytes) }
    }

    /// `specification` is one conversion that allocates a string and keeps all that it consumes.
    fn string(&mut self, specification: &[u8]) -> Result<Vec<u8>, Stop> {
        let mut string = ptr::null_mut::<u8>();
        // SAFETY: the conversion stores a pointer. On success that is to `length` bytes and a terminator, from `malloc`.
        unsafe {
            let length = self.by_host(specification, Some((&raw mut string).cast()))?;
            let bytes = slice::from_raw_parts(string, length + 1).to_vec();
            libc::free(string.cast());
            Ok(bytes)
        }
    }

    /// Gives the number of bytes consumed.
    ///
    /// # Safety
    /// `directives` stores nothing, or one value that `destination` has room for.
    unsafe fn by_host(&mut self, directives: &[u8], destination: Option<*mut c_void>) -> Result<usize, Stop> {
        let format = CString::new([directives, b"%ln"].concat()).map_err(|_| Stop::Mismatch)?;
        let (file, mut length) = (self.input.as_ptr(), -1 as c_long);
        // SAFETY: the contract above, and `%ln` stores a long.
        let result = unsafe {
            match destination {
                Some(destination) => __isoc99_fscanf(file, format.as_ptr(), destination, &raw mut length),
                None => __isoc99_fscanf(file, format.as_ptr(), &raw mut length),
            }
        };
        let length = usize::try_from(length).map_err(|_| if result < 0 { Stop::EndOfInput } else { Stop::Mismatch })?;
        self.consumed += length;
        Ok(length)
    }
}

/// What follows `%[`, up to and with its `]`.
fn set<'a>(format: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let all = format.0;
    format.skip(b'^');
    format.skip(b']');
    format.take_while(|byte| byte != b']');
    format.skip(b']').then(|| &all[..all.len() - format.0.len()])
}
