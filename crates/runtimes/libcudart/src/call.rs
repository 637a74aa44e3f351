//! What surrounds every entry point: the driver, a guard against panics, and the thread's last error.

use std::cell::Cell;
use std::sync::Once;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::{contain_panic, say};
use ptxkit_cuda_abi::{Error, Result, Status};

use crate::bind;

thread_local! {
    pub static LAST_ERROR: Cell<Status> = const { Cell::new(Status::SUCCESS) };
}

/// Runs a call that needs no driver.
pub fn plain(body: impl FnOnce() -> Result<()>) -> Status {
    let result = contain_panic(body);
    // "Not ready" answers a question, and is no failure.
    if result.is_err_and(|error| error != Error::NOT_READY) {
        LAST_ERROR.set(result.into());
    }
    result.into()
}

pub fn fail(error: Error) -> Status {
    plain(|| Err(error))
}

/// Runs a call that needs no context.
pub fn with_driver(body: impl FnOnce(&Driver) -> Result<()>) -> Status {
    plain(|| body(driver()?))
}

/// Runs a call with a context current on this thread.
pub fn in_context(body: impl FnOnce(&Driver) -> Result<()>) -> Status {
    with_driver(|driver| bind::context(driver).and_then(|_| body(driver)))
}

/// Refuses a null pointer to a structure that a call cannot do without.
pub fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Error::INVALID_VALUE)
}

/// The process's driver. If there is none, the first call says why.
pub fn driver() -> Result<&'static Driver> {
    static EXPLAINED: Once = Once::new();
    Driver::shared().map_err(|error| {
        EXPLAINED.call_once(|| say(error));
        error.code()
    })
}
