//! The C entry points, which only convert and delegate.

/// Gives the module's entry points the version that they have in LLVM's library.
macro_rules! versioned {
    ($($name:ident),* $(,)?) => {
        #[cfg(all(symbol_versions, not(test)))]
        std::arch::global_asm!($(concat!(".symver ", stringify!($name), ", ", stringify!($name), "@@VERS1.0")),*);
    };
}

mod construct;
mod copy;
mod interop;
mod memory;
mod movement;
mod process;

use std::ffi::c_int;

use anyhow::Result;
use ptxkit_cuda_abi::boundary::say;

use crate::fatal::die;
use crate::report::debug;
use crate::session::Session;

/// What a routine returns for a failure, if it returns a status.
const FAILED: c_int = -1;

/// Runs a routine that has a way to tell its caller of a failure. As few callers look, it says why too.
fn routine<T>(name: &str, on_failure: T, body: impl FnOnce() -> Result<T>) -> T {
    debug!("Call to {name}");
    body().unwrap_or_else(|error| {
        say(format_args!("{name}: {error:#}"));
        on_failure
    })
}

/// Ends the program on a failure, for a call that has no way to tell its caller.
fn or_die<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| die(&error))
}

/// The device that a routine is given. `None` stands for the host.
fn open(number: c_int) -> Result<Option<Session>> {
    const OMP_INITIAL_DEVICE: c_int = -1;
    if number == OMP_INITIAL_DEVICE { Ok(None) } else { Session::open(number.into()) }
}
