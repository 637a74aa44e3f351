//! The host's side of the device C library in `sysroot/libc`.
//!
//! A running kernel writes requests to a mailbox in mapped memory, and a [`Server`] answers them with the host's C
//! library. `sysroot/libc/src/protocol.h` describes the mailbox and each request.
//!
//! Nothing that the device sends is trusted. It names files by small numbers, the host follows none of its addresses,
//! and none of its format strings reaches `printf` or `scanf` as it came.

mod errno;
mod files;
mod mailbox;
mod message;
mod number;
mod operation;
mod scan;
mod serve;
mod stream;
#[cfg(test)]
mod tests;
mod time;

use std::ptr::NonNull;

pub use crate::errno::Errno;
use crate::files::Files;
pub use crate::mailbox::MAILBOX_BYTES;
use crate::mailbox::Mailbox;
use crate::message::{Decoder, Reply};
use crate::operation::Operation;
use crate::serve::{Failure, Host};
pub use crate::stream::Stream;

/// The `__ptxkit_image_version` of the images whose protocol this crate speaks.
pub const IMAGE_VERSION: u32 = 1;

/// Serves one program, from its constructors to its exit.
pub struct Server {
    mailbox: Mailbox,
    decoder: Decoder,
    host: Host,
    ending: Option<Poll>,
}

/// What [`Server::poll`] found. The last three are final, and all output has been flushed by then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Poll {
    Idle,
    Served,
    Exit(i32),
    /// The thread that called `abort` goes on to trap.
    Abort,
    Broken(ProtocolError),
}

/// The mailbox holds what the C library would not have written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the program has overwritten its C library's data: the host was sent {0}")]
pub struct ProtocolError(&'static str);

impl Server {
    /// The program gets copies of this process's standard streams, so it cannot close or redirect the originals.
    ///
    /// # Safety
    /// `mailbox` points to [`MAILBOX_BYTES`] zeroed bytes, aligned to 8, that outlive the server and that the host
    /// touches in no other way.
    pub unsafe fn new(mailbox: NonNull<u8>) -> Self {
        // SAFETY: the contract above.
        let mailbox = unsafe { Mailbox::new(mailbox) };
        Self { mailbox, decoder: Decoder::default(), host: Host::new(Files::inherited()), ending: None }
    }

    /// Answers what has arrived. It blocks only for as long as the program's own reads and writes do.
    ///
    /// The device does not wait for output or `exit` to be served, so go on polling after a kernel has ended, until
    /// the answer is not [`Poll::Served`].
    pub fn poll(&mut self) -> Poll {
        if let Some(ending) = &self.ending {
            return ending.clone();
        }
        let poll = self.serve_arrivals().unwrap_or_else(Poll::Broken);
        if matches!(poll, Poll::Idle | Poll::Served) {
            self.host.files.flush_stale_output();
        } else {
            self.flush();
            self.ending = Some(poll.clone());
        }
        poll
    }

    /// Writes out what the program's streams hold. Dropping the server does that too.
    pub fn flush(&mut self) {
        // There is no one left to tell of a failure, as when a process exits.
        let _ = self.host.files.flush_all();
    }

    fn serve_arrivals(&mut self) -> Result<Poll, ProtocolError> {
        let arrived = self.mailbox.arrived()?;
        for _ in 0..arrived {
            let Some(request) = self.decoder.push(self.mailbox.take())? else { continue };
            match request.operation {
                Operation::Exit => return Ok(Poll::Exit(request.subject)),
                Operation::Abort => return Ok(Poll::Abort),
                _ => {}
            }
            let awaits_reply = request.awaits_reply;
            let reply = match self.host.serve(request) {
                Ok(reply) => reply,
                Err(Failure::Errno(errno)) => Reply::failure(errno),
                Err(Failure::Protocol(error)) => return Err(error),
            };
            if awaits_reply {
                self.mailbox.queue(reply.into_words());
            }
        }
        let has_replied = self.mailbox.publish();
        Ok(if arrived > 0 || has_replied { Poll::Served } else { Poll::Idle })
    }
}
