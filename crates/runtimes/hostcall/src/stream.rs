//! A `FILE` of the host's C library, behind a safe interface.

use std::ffi::{CStr, CString, c_char, c_int};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::ptr::{self, NonNull};

use crate::errno::{Errno, Result, buffer, checked};

/// `'text` is the life of the bytes that a stream in memory reads.
pub struct Stream<'text> {
    file: NonNull<libc::FILE>,
    /// What [`Self::lend`] last handed out.
    lent: Vec<u8>,
    /// The device does not wait for most writes, so it hears of a failure at the next flush or close.
    unreported: Option<Errno>,
    text: PhantomData<&'text [u8]>,
}

// SAFETY: a stream owns its `FILE`, which is tied to no thread.
unsafe impl Send for Stream<'_> {}

/// How glibc's `FILE` starts. Its `getc_unlocked` macro has made these fields part of the ABI.
#[repr(C)]
struct ReadWindow {
    flags: c_int,
    next: *const c_char,
    end: *const c_char,
}

const FSETLOCKING_BYCALLER: c_int = 2;

unsafe extern "C" {
    fn __fsetlocking(file: *mut libc::FILE, kind: c_int) -> c_int;
    fn __fwritable(file: *mut libc::FILE) -> c_int;
    fn __fpending(file: *mut libc::FILE) -> usize;
}

/// Defines methods that pass the `FILE` and some integers to a C function.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $function:path;)*) => {$(
        pub fn $name(&mut self, $($argument: $type),*) -> $result {
            // SAFETY: the `FILE` is open, and the function checks its other arguments.
            unsafe { $function(self.as_ptr(), $($argument),*) }
        }
    )*};
}

impl Stream<'static> {
    pub fn open(path: &CStr, mode: &[u8]) -> Result<Self> {
        let mode = plain_mode(mode)?;
        // SAFETY: both are C strings, and the result is a new stream or null.
        unsafe { Self::own(libc::fopen(path.as_ptr(), mode.as_ptr())) }
    }

    pub fn temporary() -> Result<Self> {
        // SAFETY: the result is a new stream or null.
        unsafe { Self::own(libc::tmpfile()) }
    }

    /// A stream on a copy of the descriptor.
    pub fn attach(descriptor: BorrowedFd<'_>, mode: &[u8]) -> Result<Self> {
        let (copy, mode): (OwnedFd, _) = (descriptor.try_clone_to_owned()?, plain_mode(mode)?);
        // SAFETY: the descriptor is open, and the result is a new stream or null.
        let stream = unsafe { Self::own(libc::fdopen(copy.as_raw_fd(), mode.as_ptr())) }?;
        let _owned_by_stream = copy.into_raw_fd();
        Ok(stream)
    }

    /// Without a path it changes the mode. The old file is closed even if this fails.
    pub fn reopen(self, path: Option<&CStr>, mode: &[u8]) -> Result<Self> {
        let (path, mode) = (path.map_or(ptr::null(), CStr::as_ptr), plain_mode(mode)?);
        // SAFETY: the strings are valid, and `freopen` takes the stream over and gives back a stream or null.
        unsafe { Self::own(libc::freopen(path, mode.as_ptr(), self.into_raw())) }
    }
}

impl<'text> Stream<'text> {
    pub fn reading(text: &'text [u8]) -> Result<Self> {
        // SAFETY: the stream only reads the text, which outlives it.
        unsafe { Self::own(libc::fmemopen(text.as_ptr().cast_mut().cast(), text.len(), c"r".as_ptr())) }
    }

    forward! {
        get() -> c_int = libc::fgetc;
        seek(offset: i64, whence: c_int) -> c_int = libc::fseeko;
        tell() -> i64 = libc::ftello;
        is_at_end() -> c_int = libc::feof;
        has_error() -> c_int = libc::ferror;
    }

    pub fn as_ptr(&self) -> *mut libc::FILE {
        self.file.as_ptr()
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        // SAFETY: only streams on files are asked, and such a stream keeps its descriptor open.
        unsafe { BorrowedFd::borrow_raw(libc::fileno(self.as_ptr())) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        // SAFETY: the pointer and length are a slice's.
        let written = unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), self.as_ptr()) };
        if written == bytes.len() { Ok(()) } else { Err(Errno::last()) }
    }

    /// Keeps a failure for the next flush or close.
    pub fn report_later(&mut self, outcome: Result<()>) {
        self.unreported = self.unreported.or(outcome.err());
    }

    /// Gives fewer bytes only at the end of the file or on an error.
    pub fn read(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = buffer(count)?;
        // SAFETY: there is room for `count` bytes, and `fread` says how many it has filled.
        unsafe {
            let filled = libc::fread(bytes.as_mut_ptr().cast(), 1, count, self.as_ptr());
            bytes.set_len(filled);
        }
        Ok(bytes)
    }

    /// How many bytes can be read without asking the system.
    pub fn buffered_input(&self) -> usize {
        // SAFETY: an open `FILE` starts with these fields.
        let window = unsafe { self.file.cast::<ReadWindow>().as_ref() };
        window.end.addr().saturating_sub(window.next.addr())
    }

    /// Reads ahead for the device. It waits for the first byte only, as the program may not want the others.
    pub fn lend(&mut self, most: usize) -> Result<&[u8]> {
        self.lent = self.read(1)?;
        if !self.lent.is_empty() {
            let rest = self.read(self.buffered_input().min(most.saturating_sub(1)))?;
            self.lent.extend(rest);
        }
        Ok(&self.lent)
    }

    /// Makes the last `count` bytes that were lent the next to be read.
    pub fn take_back(&mut self, count: usize) {
        for byte in std::mem::take(&mut self.lent).into_iter().rev().take(count) {
            self.unget(byte.into());
        }
    }

    pub fn unget(&mut self, byte: c_int) -> c_int {
        // SAFETY: the `FILE` is open.
        unsafe { libc::ungetc(byte, self.as_ptr()) }
    }

    pub fn clear_error(&mut self) {
        self.unreported = None;
        // SAFETY: the `FILE` is open.
        unsafe { libc::clearerr(self.as_ptr()) }
    }

    pub fn set_buffering(&mut self, mode: c_int) -> c_int {
        // SAFETY: the `FILE` is open, and is given no buffer of ours.
        unsafe { libc::setvbuf(self.as_ptr(), ptr::null_mut(), mode, 0) }
    }

    pub fn has_output_to_settle(&self) -> bool {
        // SAFETY: the `FILE` is open.
        self.unreported.is_some() || unsafe { __fpending(self.as_ptr()) } > 0
    }

    pub fn flush(&mut self) -> Result<()> {
        // SAFETY: the `FILE` is open.
        let flushed = checked(unsafe { libc::fflush(self.as_ptr()) });
        self.unreported.take().map_or(flushed.map(drop), Err)
    }

    pub fn close(self) -> Result<()> {
        let unreported = self.unreported;
        // SAFETY: the `FILE` is open, and nothing else will close it.
        let closed = checked(unsafe { libc::fclose(self.into_raw()) });
        unreported.map_or(closed.map(drop), Err)
    }

    /// # Safety
    /// `file` is null, with `errno` set, or an open stream that nothing else uses.
    unsafe fn own(file: *mut libc::FILE) -> Result<Self> {
        let file = NonNull::new(file).ok_or_else(Errno::last)?;
        // SAFETY: the stream is open. If it cannot be written, no other thread's `fflush(NULL)` touches its contents;
        // without a lock, that call does not have to wait for a read to end either.
        unsafe {
            if __fwritable(file.as_ptr()) == 0 {
                __fsetlocking(file.as_ptr(), FSETLOCKING_BYCALLER);
            }
        }
        Ok(Self { file, lent: Vec::new(), unreported: None, text: PhantomData })
    }

    fn into_raw(mut self) -> *mut libc::FILE {
        self.lent = Vec::new();
        ManuallyDrop::new(self).as_ptr()
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        // SAFETY: the `FILE` is open, and is not used again.
        unsafe { libc::fclose(self.as_ptr()) };
    }
}

/// The mode without glibc's extensions, some of which load code or map the file.
fn plain_mode(mode: &[u8]) -> Result<CString> {
    let (first, rest) = mode.split_first().filter(|(first, _)| b"rwa".contains(first)).ok_or(Errno(libc::EINVAL))?;
    let options = b"+x".iter().filter(|option| rest.contains(option));
    CString::new([first].into_iter().chain(options).copied().collect::<Vec<_>>()).map_err(|_| Errno(libc::EINVAL))
}
