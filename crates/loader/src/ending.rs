//! How a program ends, and this process with it.

use std::ffi::c_int;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_findings::FOUND;

/// What a shell shows for a process that has aborted.
const FAILED: c_int = 134;
/// As with `timeout`.
const TIMED_OUT: c_int = 124;

pub enum Ending {
    Exit(c_int),
    /// An abort, a trap or a fault, and all that is known of it.
    Failure(String),
    TimedOut(Duration),
}

impl Ending {
    /// The caller has flushed the program's output.
    pub fn end_process(self) -> ! {
        let has_exited = matches!(self, Self::Exit(_));
        let status = match self {
            Self::Exit(status) => status,
            Self::Failure(explanation) => {
                say(explanation);
                FAILED
            }
            Self::TimedOut(limit) => {
                say(format_args!("the program timed out after {limit:?}"));
                TIMED_OUT
            }
        };
        let status = if Driver::finish_checking(has_exited) { FOUND.into() } else { status };
        // SAFETY: it has no preconditions. `exit` would tear the driver down under a kernel that is still running.
        unsafe { libc::_exit(status) }
    }
}

/// The time that a program is allowed.
#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    limit: Duration,
}

impl Deadline {
    /// Whoever serves the program should [`check`](Self::check) it, and save the output. In case they are stuck in a
    /// read or a write, a thread ends the process a little later.
    pub fn start(limit: Duration) -> Result<Self> {
        const GRACE: Duration = Duration::from_millis(300);
        thread::Builder::new().name("ptxkit-timeout".to_owned()).spawn(move || {
            thread::sleep(limit.saturating_add(GRACE));
            Ending::TimedOut(limit).end_process()
        })?;
        Ok(Self { start: Instant::now(), limit })
    }

    pub fn check(&self) -> Result<(), Ending> {
        if self.start.elapsed() < self.limit { Ok(()) } else { Err(Ending::TimedOut(self.limit)) }
    }
}

/// Rust's runtime ignores `SIGPIPE`, and a C program counts on it to end `program | head`.
pub fn die_with_closed_pipes() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}
