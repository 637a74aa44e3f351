//! The server, driven as the device would drive it, and as a broken program might.

use std::fs;
use std::io::{Read, Seek, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::prelude::*;

use super::*;
use crate::mailbox::{REPLY_WORDS, REQUEST_WORDS, Shared};
use crate::message::{TAG_BYTES, TAG_CALL, TAG_NUMBER, TAG_POST, words_of};

/// A program whose standard output and standard error are one file.
struct Device {
    server: Server,
    shared: &'static Shared,
    output: fs::File,
    _memory: Box<[AtomicU64]>,
}

#[derive(Clone, Copy)]
enum Argument<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}
use Argument::{Bytes, Number};

impl Device {
    fn reading(input: impl AsFd) -> Self {
        let memory: Box<[AtomicU64]> = (0..MAILBOX_BYTES / 8).map(|_| AtomicU64::new(0)).collect();
        let (start, output) = (NonNull::from(&*memory).cast::<u8>(), tempfile::tempfile().unwrap());
        // SAFETY: the memory is zeroed, and is dropped after the server. Both sides use atomics.
        let (mailbox, shared) = unsafe { (Mailbox::new(start), start.cast().as_ref()) };
        let host = Host::new(Files::with_standard_streams(input.as_fd(), output.as_fd(), output.as_fd()));
        let server = Server { mailbox, decoder: Decoder::default(), host, ending: None };
        Self { server, shared, output, _memory: memory }
    }

    fn new() -> Self {
        Self::reading(tempfile::tempfile().unwrap())
    }

    fn send_words(&mut self, words: impl IntoIterator<Item = u64>) -> Poll {
        let ring = &self.shared.requests;
        for word in words {
            let index = ring.written.0.fetch_add(1, Ordering::Relaxed) as usize;
            ring.words[index % REQUEST_WORDS].store(word, Ordering::Relaxed);
        }
        self.server.poll()
    }

    fn send(&mut self, tag: u8, operation: Operation, subject: i32, arguments: &[Argument<'_>]) -> Poll {
        let mut words = Vec::new();
        for argument in arguments {
            match *argument {
                Number(number) => words.extend([TAG_NUMBER.into(), number]),
                Bytes(bytes) => {
                    words.push(u64::from(TAG_BYTES) | (bytes.len() as u64) << 8);
                    words.extend(words_of(bytes));
                }
            }
        }
        words.push(u64::from(tag) | (operation as u64) << 8 | (subject as u64) << 32);
        self.send_words(words)
    }

    /// The result and `errno`.
    fn call(&mut self, operation: Operation, subject: i32, arguments: &[Argument<'_>]) -> (i64, i32) {
        let first = self.shared.replies.written.0.load(Ordering::Relaxed) as usize;
        assert_eq!(self.send(TAG_CALL, operation, subject, arguments), Poll::Served);
        let word = |index: usize| self.shared.replies.words[first + index].load(Ordering::Relaxed);
        (word(0) as i64, (word(1) as u16).into())
    }

    fn written(&mut self) -> String {
        let mut text = String::new();
        self.output.rewind().and_then(|()| self.output.read_to_string(&mut text)).unwrap();
        text
    }
}

#[test]
fn the_device_has_the_same_numbers() {
    let read =
        |path| fs::read_to_string(format!("{}/../../../sysroot/libc/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let headers = read("src/protocol.h") + &read("include/stdio.h");
    let names = headers.lines().filter_map(|line| Some(line.trim().strip_prefix("OP_")?.split_once(',')?.0));
    let ours = Operation::ALL.iter().map(|operation| format!("{operation:?}").to_uppercase());
    assert_eq!(names.map(|name| name.replace('_', "")).collect::<Vec<_>>(), ours.collect::<Vec<_>>());
    for (name, value) in [
        ("IMAGE_VERSION", IMAGE_VERSION as usize),
        ("REQUEST_WORDS", REQUEST_WORDS),
        ("REPLY_WORDS", REPLY_WORDS),
        ("MAX_READ", serve::MAX_READ),
        ("FOPEN_MAX", files::MAX_FILES),
    ] {
        assert!(headers.contains(&format!("#define {name} {value}\n")), "{name}");
    }
}

#[test]
fn output_keeps_its_order_and_survives_an_abort() {
    let mut device = Device::new();
    device.send(TAG_POST, Operation::Print, 1, &[Bytes(b"%d "), Number(1)]);
    device.send(TAG_POST, Operation::Write, 2, &[Bytes(b"2 ")]);
    device.send(TAG_POST, Operation::Write, 1, &[Bytes(b"3")]);
    assert_eq!(device.send(TAG_POST, Operation::Abort, 0, &[]), Poll::Abort);
    assert_eq!(device.send(TAG_POST, Operation::Write, 2, &[Bytes(b"too late")]), Poll::Abort);
    assert_eq!(device.written(), "1 2 3");
}

#[test]
fn reading_ahead_shows_the_prompt_and_waits_for_one_byte_only() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let mut device = Device::reading(reader);
    writer.write_all(b"a 12 ").unwrap();
    device.send(TAG_POST, Operation::Write, 1, &[Bytes(b"name? ")]);
    assert_eq!(device.call(Operation::Borrow, 0, &[Number(4096)]), (5, 0));
    assert_eq!(device.written(), "name? ");
    device.send(TAG_POST, Operation::GiveBack, 0, &[Number(4)]);
    assert_eq!(device.call(Operation::Scan, 0, &[Bytes(b"%d")]), (1, 0));
}

#[test]
fn only_the_files_that_the_program_opened_can_be_named() {
    let mut device = Device::new();
    let host_file = tempfile::tempfile().unwrap();
    for number in [-1, 3, std::os::fd::AsRawFd::as_raw_fd(&host_file), i32::MAX] {
        assert_eq!(device.call(Operation::RawWrite, number, &[Bytes(b"x")]), (-1, libc::EBADF));
    }
    assert_eq!(device.call(Operation::TemporaryStream, 0, &[]), (3, 0));
    assert_eq!(device.call(Operation::Close, 3, &[]), (0, 0));
    assert_eq!(device.call(Operation::Close, 3, &[]), (-1, libc::EBADF));
}

#[test]
fn a_write_that_was_not_waited_for_fails_at_the_next_flush() {
    let mut device = Device::new();
    assert_eq!(device.call(Operation::OpenStream, 0, &[Bytes(b"w"), Bytes(b"/dev/full")]), (3, 0));
    assert_eq!(device.call(Operation::SetBuffering, 3, &[Number(libc::_IONBF as u64)]), (0, 0));
    device.send(TAG_POST, Operation::Write, 3, &[Bytes(b"lost")]);
    assert_eq!(device.call(Operation::Flush, 3, &[]), (-1, libc::ENOSPC));
}

#[test]
fn absurd_sizes_are_errors() {
    let mut device = Device::new();
    for format in ["%99999999999d", "%.99999999999f", "%2147483648s"] {
        let value = if format.ends_with('s') { Bytes(b"") } else { Number(0) };
        assert_eq!(device.call(Operation::Print, 1, &[Bytes(format.as_bytes()), value]), (-1, libc::EOVERFLOW));
    }
    assert_eq!(device.call(Operation::Read, 0, &[Number(u64::MAX)]), (0, 0));
}

#[test]
fn a_damaged_mailbox_ends_the_program() {
    let broken = |reason| Poll::Broken(ProtocolError(reason));
    assert_eq!(Device::new().send_words([0]), broken("a word that is no part of a request"));
    assert_eq!(Device::new().send_words([0xff00 | u64::from(TAG_CALL)]), broken("an unknown request"));
    let string_as_address = [Bytes(b"%s"), Number(0x1000)];
    assert_eq!(
        Device::new().send(TAG_POST, Operation::Print, 1, &string_as_address),
        broken("a request that lacks a string")
    );
    let mut device = Device::new();
    device.shared.requests.written.0.store(u64::MAX, Ordering::Relaxed);
    assert_eq!(device.server.poll(), broken("more than the mailbox holds"));
}

proptest! {
    /// The host's `scanf` would store through pointers that it was never given, if a format got through unchecked.
    #[test]
    fn any_format_scans_safely(format in r"(%[-*$%0-2mhlLsdcn\[\]^fa ]{0,4}){0,4}", text in r"[-0-9a%\] ]{0,12}") {
        let (result, assignments) =
            scan::scan(&mut Stream::reading(text.as_bytes()).unwrap(), &std::ffi::CString::new(format).unwrap());
        prop_assert!(result <= assignments.len() as i32);
        prop_assert!(assignments.iter().all(|assignment| assignment.bytes.len() <= 8.max(4 * (text.len() + 1))));
    }

    #[test]
    fn any_time_is_formatted_safely(fields: [i32; 10], format in "(%[-_0^#EO]?[0-9]{0,3}[a-zA-Z%]){0,6}") {
        let time = fields.map(|field| Number(field as u64));
        let zone = std::env::var("TZ").ok();
        let ending = [Bytes(b"UTC")].into_iter().chain(zone.as_ref().map(|zone| Bytes(zone.as_bytes())));
        let arguments: Vec<_> = [Number(64), Bytes(format.as_bytes())].into_iter().chain(time).chain(ending).collect();
        let (length, errno) = Device::new().call(Operation::FormatTime, 0, &arguments);
        prop_assert!((0..64).contains(&length) && errno == 0);
    }
}
