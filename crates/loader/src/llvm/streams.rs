//! The program's `FILE`s. The device holds numbers where LLVM's own loader would give it the host's pointers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_int};
use std::io::{stderr, stdin, stdout};
use std::os::fd::AsFd;

use libc::EOF;
use ptxkit_hostcall::Stream;

pub const STDIN: u64 = 1;
pub const STDOUT: u64 = 2;
pub const STDERR: u64 = 3;
/// The device marks a standard stream in these bits of its own pointer. They are clear in the numbers of files.
const TAG: u64 = 3;

pub struct Streams {
    open: RefCell<BTreeMap<u64, Stream<'static>>>,
    last_file: Cell<u64>,
}

/// The number that a pointer stands for, in the requests that mark standard streams.
pub fn untagged(pointer: u64) -> u64 {
    if pointer & TAG == 0 { pointer } else { pointer & TAG }
}

impl Streams {
    pub fn inherited() -> Self {
        let standard = [
            (STDIN, Stream::attach(stdin().as_fd(), b"r")),
            (STDOUT, Stream::attach(stdout().as_fd(), b"w")),
            (STDERR, Stream::attach(stderr().as_fd(), b"w")),
        ];
        let open = standard.into_iter().filter_map(|(number, stream)| Some((number, stream.ok()?))).collect();
        let streams = Self { open: RefCell::new(open), last_file: Cell::new(0) };
        streams.with(STDERR, |stream| stream.set_buffering(libc::_IONBF));
        streams
    }

    /// `None` if no such stream is open.
    pub fn with<T>(&self, number: u64, work: impl FnOnce(&mut Stream<'static>) -> T) -> Option<T> {
        self.open.borrow_mut().get_mut(&number).map(work)
    }

    pub fn open(&self, path: &CStr, mode: &[u8]) -> Option<u64> {
        let (stream, number) = (Stream::open(path, mode).ok()?, self.last_file.get() + TAG + 1);
        self.last_file.set(number);
        self.open.borrow_mut().insert(number, stream);
        Some(number)
    }

    pub fn close(&self, number: u64) -> bool {
        self.open.borrow_mut().remove(&number).is_some_and(|stream| stream.close().is_ok())
    }

    /// Gives how many bytes were written.
    pub fn write(&self, number: u64, bytes: &[u8]) -> Option<usize> {
        self.with(number, |stream| stream.write(bytes).ok())?.map(|()| bytes.len())
    }

    pub fn read(&self, number: u64, count: usize) -> Vec<u8> {
        self.show_prompt(number);
        self.with(number, |stream| stream.read(count).ok()).flatten().unwrap_or_default()
    }

    /// What `fgets` would store, with its NUL, or nothing where it would fail.
    pub fn read_line(&self, number: u64, capacity: c_int) -> Vec<u8> {
        self.show_prompt(number);
        let mut line = Vec::new();
        while line.len() + 1 < capacity.max(0) as usize && line.last() != Some(&b'\n') {
            match self.with(number, Stream::get).unwrap_or(EOF) {
                EOF if line.is_empty() => return line,
                EOF => break,
                byte => line.push(byte as u8),
            }
        }
        line.push(0);
        line
    }

    /// A null stream stands for them all.
    pub fn flush(&self, number: u64) -> bool {
        if number == 0 { self.flush_all() } else { self.with(number, |stream| stream.flush().is_ok()) == Some(true) }
    }

    pub fn flush_all(&self) -> bool {
        let mut open = self.open.borrow_mut();
        let unwritten = open.values_mut().filter_map(|stream| stream.has_output_to_settle().then(|| stream.flush()));
        unwritten.filter(Result::is_err).count() == 0
    }

    fn show_prompt(&self, number: u64) {
        if number == STDIN && self.with(STDIN, |stream| stream.buffered_input()) == Some(0) {
            self.flush(STDOUT);
        }
    }
}
