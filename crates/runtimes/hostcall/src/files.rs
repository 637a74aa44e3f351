//! The program's file descriptors. They are numbered apart from the host's, so it can reach only what it has opened.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use crate::errno::{Errno, Result};
use crate::stream::Stream;

/// The device's `FOPEN_MAX`.
pub const MAX_FILES: usize = 1024;

const STDOUT: c_int = 1;
const STDERR: c_int = 2;
const NOT_OPEN: Errno = Errno(libc::EBADF);

/// How long standard output may stay in its buffer, where it is unseen and a signal would lose it.
const OUTPUT_DELAY: Duration = Duration::from_millis(20);
/// With less input than this at hand, a read may have to wait.
const PLENTY_OF_INPUT: usize = 256;

pub struct Files {
    table: Vec<Option<File>>,
    unflushed_since: Option<Instant>,
}

pub enum File {
    Raw(OwnedFd),
    Stream(Stream<'static>),
}

impl Files {
    pub fn inherited() -> Self {
        Self::with_standard_streams(io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd())
    }

    pub fn with_standard_streams(input: BorrowedFd<'_>, output: BorrowedFd<'_>, errors: BorrowedFd<'_>) -> Self {
        let attach = |(descriptor, mode): (_, &[u8; 1])| Stream::attach(descriptor, mode).ok().map(File::Stream);
        let table = [(input, b"r"), (output, b"w"), (errors, b"w")].map(attach).into();
        let mut files = Self { table, unflushed_since: None };
        if let Ok(errors) = files.stream(STDERR) {
            errors.set_buffering(libc::_IONBF);
        }
        files
    }

    /// Gives the file the lowest free number.
    pub fn add(&mut self, file: File) -> Result<c_int> {
        let index = self.table.iter().position(Option::is_none).unwrap_or(self.table.len());
        if index == MAX_FILES {
            return Err(Errno(libc::EMFILE));
        }
        self.table.resize_with(self.table.len().max(index + 1), || None);
        self.table[index] = Some(file);
        Ok(index as c_int)
    }

    pub fn slot(&mut self, number: c_int) -> Result<&mut Option<File>> {
        usize::try_from(number).ok().and_then(|index| self.table.get_mut(index)).ok_or(NOT_OPEN)
    }

    pub fn remove(&mut self, number: c_int) -> Result<File> {
        self.slot(number)?.take().ok_or(NOT_OPEN)
    }

    pub fn descriptor(&mut self, number: c_int) -> Result<BorrowedFd<'_>> {
        match self.slot(number)? {
            Some(File::Raw(descriptor)) => Ok(OwnedFd::as_fd(descriptor)),
            Some(File::Stream(stream)) => Ok(stream.descriptor()),
            None => Err(NOT_OPEN),
        }
    }

    pub fn stream(&mut self, number: c_int) -> Result<&mut Stream<'static>> {
        match self.slot(number)? {
            Some(File::Stream(stream)) => Ok(stream),
            _ => Err(NOT_OPEN),
        }
    }

    /// Standard output and standard error keep the program's order, wherever they lead.
    pub fn output(&mut self, number: c_int) -> Result<&mut Stream<'static>> {
        match number {
            STDOUT => drop(self.unflushed_since.get_or_insert_with(Instant::now)),
            STDERR => self.flush_output(),
            _ => {}
        }
        self.stream(number)
    }

    /// A prompt is shown before the program waits for its answer.
    pub fn input(&mut self, number: c_int) -> Result<&mut Stream<'static>> {
        if self.stream(number)?.buffered_input() < PLENTY_OF_INPUT {
            self.flush_output();
        }
        self.stream(number)
    }

    pub fn flush_output(&mut self) {
        if self.unflushed_since.take().is_some()
            && let Ok(output) = self.stream(STDOUT)
        {
            let outcome = output.flush();
            output.report_later(outcome);
        }
    }

    pub fn flush_stale_output(&mut self) {
        if self.unflushed_since.is_some_and(|since| since.elapsed() > OUTPUT_DELAY) {
            self.flush_output();
        }
    }

    pub fn flush_all(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for file in self.table.iter_mut().flatten() {
            if let File::Stream(stream) = file
                && stream.has_output_to_settle()
            {
                outcome = outcome.and(stream.flush());
            }
        }
        outcome
    }
}
