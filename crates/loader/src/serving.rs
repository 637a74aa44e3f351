//! Answering a kernel's requests. No device can wake the host, so it has to look for them.

use std::thread;
use std::time::{Duration, Instant};

use ptxkit_cuda_abi::Error;

use crate::ending::{Deadline, Ending};

/// Requests come in runs, and the shortest sleep takes longer than the answer to one.
const SPIN_TIME: Duration = Duration::from_micros(200);
const LONGEST_SLEEP: Duration = Duration::from_millis(2);
/// A sleep lasts this fraction of the silence so far, which bounds what it adds to the program's time.
const SLEEP_DIVISOR: u32 = 8;
/// Output is written after a silence this long, so that a program that hangs and is killed is not mute.
const FLUSH_TIME: Duration = Duration::from_millis(50);

/// The host's side of a C library.
pub trait Service {
    /// Does what the device is waiting for, and waits for nothing that the device has yet to do.
    fn poll(&mut self) -> Result<Served, Ending>;
    fn flush(&mut self);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Served {
    Nothing,
    Something,
    /// A thread has called `abort` and is about to trap, which shows where it is.
    AbortBeforeTrap,
}

pub struct Outcome {
    pub kernel: Result<(), Error>,
    pub has_aborted: bool,
}

/// Serves until `query` says that the kernel is over and all that it asked for is done, or until the program ends.
pub fn serve(
    service: &mut impl Service,
    deadline: Option<Deadline>,
    query: impl Fn() -> Result<(), Error>,
) -> Result<Outcome, Ending> {
    let (mut last_request, mut is_flushed) = (Instant::now(), true);
    let mut kernel = Err(Error::NOT_READY);
    loop {
        let served = service.poll()?;
        if served != Served::Something && kernel != Err(Error::NOT_READY) {
            return Ok(Outcome { kernel, has_aborted: served == Served::AbortBeforeTrap });
        }
        deadline.as_ref().map_or(Ok(()), Deadline::check)?;
        if served == Served::Something {
            (last_request, is_flushed) = (Instant::now(), false);
            continue;
        }
        kernel = query();
        if kernel == Err(Error::NOT_READY) {
            let silence = last_request.elapsed();
            if silence > FLUSH_TIME && !is_flushed {
                service.flush();
                is_flushed = true;
            }
            pause(silence);
        }
    }
}

fn pause(silence: Duration) {
    if silence < SPIN_TIME {
        // The CPU device may need this very core.
        thread::yield_now();
    } else {
        thread::sleep((silence / SLEEP_DIVISOR).min(LONGEST_SLEEP));
    }
}
