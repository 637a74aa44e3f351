//! What each of LLVM libc's opcodes asks for, and the packets that it takes.

use std::ffi::c_int;

use anyhow::Result;
use libc::EOF;
use ptxkit_hostcall::Stream;

use self::opcode::*;
use super::heap::Heap;
use super::port::{Exchange, Packet, Port, bytes_of, text_in};
use super::printf;
use super::streams::{STDERR, STDOUT, Streams, untagged};
use crate::ending::Ending;
use crate::session::Session;

/// As LLVM 19 numbers them.
mod opcode {
    macro_rules! opcodes {
        ($($name:ident = $value:literal),* $(,)?) => { $(pub const $name: u32 = $value;)* };
    }

    opcodes! {
        NOOP = 0, EXIT = 1, WRITE_TO_STDOUT = 2, WRITE_TO_STDERR = 3, WRITE_TO_STREAM = 4, WRITE_LINE = 5, READ = 6,
        READ_LINE = 7, OPEN = 8, CLOSE = 9, MALLOC = 10, FREE = 11, HOST_CALL = 12, ABORT = 13, IS_AT_END = 14,
        HAS_ERROR = 15, CLEAR_ERROR = 16, SEEK = 17, TELL = 18, FLUSH = 19, UNGET = 20, PRINT_TO_STDOUT = 21,
        PRINT_TO_STDERR = 22, PRINT_TO_STREAM = 23, PACKED_PRINT_TO_STDOUT = 24, PACKED_PRINT_TO_STDERR = 25,
        PACKED_PRINT_TO_STREAM = 26, REMOVE = 27, RENAME = 28, SYSTEM = 29,
        // The library's own tests of its transport count on the loader for these.
        TEST_NOOP = 0x8000, TEST_INCREMENT = 0x8001, TEST_INTERFACE = 0x8002, TEST_STREAM = 0x8003,
    }

    /// Later releases put a `c` in the top byte, and have no `TEST_NOOP`.
    pub fn as_in_19(opcode: u32) -> u32 {
        match opcode.checked_sub(u32::from(b'c') << 24) {
            Some(number @ ..TEST_NOOP) => number,
            Some(number @ ..TEST_STREAM) => number + 1,
            _ => opcode,
        }
    }
}

pub struct Host<'a> {
    pub streams: Streams,
    heap: Heap<'a>,
}

impl<'a> Host<'a> {
    pub fn new(session: &Session<'a>) -> Result<Self> {
        Ok(Self { streams: Streams::inherited(), heap: Heap::new(session)? })
    }

    pub async fn serve(&self, port: Port<'_>) -> Result<(), Ending> {
        let (opcode, mut exchange) = port.open();
        self.dispatch(as_in_19(opcode), &mut exchange).await?;
        exchange.finish_receiving();
        Ok(())
    }

    async fn dispatch(&self, opcode: u32, exchange: &mut Exchange<'_>) -> Result<(), Ending> {
        let streams = &self.streams;
        let status = |has_worked| if has_worked { 0 } else { EOF.into() };
        match opcode {
            NOOP | TEST_NOOP => _ = exchange.receive().await,
            EXIT | ABORT => {
                exchange.reply(|_| 0).await;
                return Err(match exchange.receive().await.first() {
                    Some(packet) if opcode == EXIT => Ending::Exit(packet[0] as c_int),
                    _ => Ending::Failure("the program aborted".to_owned()),
                });
            }
            MALLOC => {
                let mut failure = None;
                let mut allocate =
                    |size| self.heap.allocate(size).map_err(|ending| failure = Some(ending)).unwrap_or(0);
                exchange.reply(|packet| allocate(packet[0] as usize) as i64).await;
                failure.map_or(Ok(()), Err)?
            }
            FREE => exchange.receive().await.iter().try_for_each(|packet| self.heap.free(packet[0]))?,

            WRITE_TO_STDOUT..=WRITE_LINE => {
                let targets = targets(opcode, exchange).await;
                let results = exchange.receive_bytes().await.into_iter().zip(targets).map(|(mut bytes, target)| {
                    bytes.extend((opcode == WRITE_LINE).then_some(b'\n'));
                    streams.write(target, &bytes).unwrap_or(0) as i64
                });
                exchange.answer(results).await;
            }
            PRINT_TO_STDOUT..=PACKED_PRINT_TO_STREAM => {
                let targets = targets(opcode, exchange).await;
                printf::serve(exchange, streams, &targets, opcode >= PACKED_PRINT_TO_STDOUT).await;
            }
            READ => {
                let read = |[count, stream, ..]: Packet| streams.read(untagged(stream), count as usize);
                let lanes: Vec<_> = exchange.receive().await.into_iter().map(read).collect();
                exchange.send_bytes(&lanes).await;
                exchange.answer(lanes.iter().map(|bytes| bytes.len() as i64)).await;
            }
            READ_LINE => {
                let read = |[capacity, stream, ..]: Packet| streams.read_line(untagged(stream), capacity as c_int);
                let lanes: Vec<_> = exchange.receive().await.into_iter().map(read).collect();
                exchange.send_bytes(&lanes).await;
            }
            OPEN => {
                let (paths, modes) = (exchange.receive_bytes().await, exchange.receive().await);
                let results = paths.iter().zip(modes).map(|(path, mode)| {
                    let mode: Vec<_> = bytes_of(&mode).take_while(|&byte| byte != 0).collect();
                    streams.open(text_in(path), &mode).unwrap_or(0) as i64
                });
                exchange.answer(results).await;
            }
            CLOSE => exchange.reply(|packet| status(streams.close(packet[0]))).await,
            FLUSH => exchange.reply(|packet| status(streams.flush(untagged(packet[0])))).await,
            IS_AT_END => self.ask_stream(exchange, 0, |stream, _| stream.is_at_end().into()).await,
            HAS_ERROR => self.ask_stream(exchange, 0, |stream, _| stream.has_error().into()).await,
            CLEAR_ERROR => {
                exchange.reply(|packet| status(streams.with(untagged(packet[0]), Stream::clear_error).is_some())).await
            }
            TELL => self.ask_stream(exchange, 0, |stream, _| stream.tell()).await,
            SEEK => {
                self.ask_stream(exchange, 0, |stream, packet| stream.seek(packet[1] as i64, packet[2] as c_int).into())
                    .await
            }
            UNGET => self.ask_stream(exchange, 1, |stream, packet| stream.unget(packet[0] as c_int).into()).await,

            REMOVE => {
                let paths = exchange.receive_bytes().await;
                // SAFETY: it is a C string.
                exchange.answer(paths.iter().map(|path| unsafe { libc::remove(text_in(path).as_ptr()) }.into())).await;
            }
            RENAME => {
                let (old, new) = (exchange.receive_bytes().await, exchange.receive_bytes().await);
                // SAFETY: both are C strings.
                let rename = |(old, new): (&Vec<u8>, &Vec<u8>)| unsafe {
                    libc::rename(text_in(old).as_ptr(), text_in(new).as_ptr())
                };
                exchange.answer(old.iter().zip(&new).map(rename).map(i64::from)).await;
            }
            SYSTEM => {
                // SAFETY: it is a C string.
                let system = |command: Vec<u8>| unsafe { libc::system(text_in(&command).as_ptr()) }.into();
                let commands = exchange.receive_bytes().await;
                exchange.answer(commands.into_iter().map(system)).await;
            }

            TEST_INCREMENT => exchange.reply(|packet| packet[0].wrapping_add(1) as i64).await,
            TEST_INTERFACE => test_interface(exchange).await,
            TEST_STREAM => {
                let lanes = exchange.receive_bytes().await;
                exchange.send_bytes(&lanes).await;
            }
            HOST_CALL => {
                let message = "the program called rpc_host_call, but a whole program has no host code to call";
                return Err(Ending::Failure(message.to_owned()));
            }
            _ => return Err(Ending::Failure(format!("the program sent the unknown RPC opcode {opcode:#x}"))),
        }
        Ok(())
    }

    /// `word` is where the packet names the stream.
    async fn ask_stream(
        &self,
        exchange: &mut Exchange<'_>,
        word: usize,
        ask: impl Fn(&mut Stream<'static>, Packet) -> i64,
    ) {
        let work = |packet: Packet| self.streams.with(untagged(packet[word]), |stream| ask(stream, packet));
        exchange.reply(|packet| work(packet).unwrap_or(EOF.into())).await;
    }
}

/// The stream that each lane writes to.
async fn targets(opcode: u32, exchange: &mut Exchange<'_>) -> Vec<u64> {
    match opcode {
        WRITE_TO_STREAM | PRINT_TO_STREAM | PACKED_PRINT_TO_STREAM => {
            exchange.receive().await.iter().map(|packet| packet[0]).collect()
        }
        WRITE_TO_STDERR | PRINT_TO_STDERR | PACKED_PRINT_TO_STDERR => vec![STDERR; exchange.lane_count()],
        _ => vec![STDOUT; exchange.lane_count()],
    }
}

/// A count goes back and forth in a fixed order, and each side adds one when it sends.
async fn test_interface(exchange: &mut Exchange<'_>) {
    let ends_by_receiving = exchange.receive().await.iter().any(|packet| packet[0] != 0);
    let mut counts = Vec::new();
    for receives in [true, false, true, false, true, true, false, false, ends_by_receiving] {
        if receives {
            counts = exchange.receive().await.iter().map(|packet| packet[0] as i64).collect();
        } else {
            counts.iter_mut().for_each(|count| *count = count.wrapping_add(1));
            exchange.answer(counts.iter().copied()).await;
        }
    }
}
