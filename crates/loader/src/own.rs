//! Images that ptxkit has built.

use std::convert::Infallible;
use std::ffi::{CStr, OsString};

use anyhow::{Result, ensure};
use ptxkit_hostcall::{IMAGE_VERSION, MAILBOX_BYTES, Poll, Server};

use crate::ending::Ending;
use crate::phases::Phases;
use crate::serving::{Served, Service};
use crate::session::Session;

pub const MARK: &CStr = c"__ptxkit_image_version";

pub fn run(session: &Session<'_>, arguments: &[OsString]) -> Result<Infallible> {
    let version = u32::from_le_bytes(session.read(session.variable(MARK)?.0)?);
    ensure!(
        version == IMAGE_VERSION,
        "it is a version {version} image, and this loader runs version {IMAGE_VERSION}; upgrade the loader"
    );
    let (mailbox, on_device) = session.share(MAILBOX_BYTES)?;
    session.set_pointer(c"__ptxkit_host", on_device)?;
    // SAFETY: the memory is zeroed, aligned and of that size, and is never freed.
    let mut server = unsafe { Server::new(mailbox) };
    Phases::find(session, [c"__ptxkit_begin", c"__ptxkit_main", c"__ptxkit_end"])?.run(session, arguments, &mut server)
}

impl Service for Server {
    fn poll(&mut self) -> Result<Served, Ending> {
        match Server::poll(self) {
            Poll::Idle => Ok(Served::Nothing),
            Poll::Served => Ok(Served::Something),
            Poll::Abort => Ok(Served::AbortBeforeTrap),
            Poll::Exit(status) => Err(Ending::Exit(status)),
            Poll::Broken(error) => Err(Ending::Failure(error.to_string())),
        }
    }

    fn flush(&mut self) {
        Server::flush(self);
    }
}
