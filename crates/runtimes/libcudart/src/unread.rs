//! Tells the driver of a refused `<<<>>>` launch, and of when the program reads the error.
//!
//! Such a launch has no result, so its error is only in the thread's last error. A checked run reports one that is never
//! read. A GPU's driver lacks the two functions, and the calls then do nothing.

use std::cell::Cell;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Error, Function};

thread_local! {
    /// Whether the next launch is by a kernel's stub, which drops the result.
    static IS_IN_STUB: Cell<bool> = const { Cell::new(false) };
    static HAS_UNREAD_REFUSAL: Cell<bool> = const { Cell::new(false) };
}

pub fn note_stub() {
    IS_IN_STUB.set(true);
}

/// Whether the launch that starts now is by a stub.
pub fn take_stub() -> bool {
    IS_IN_STUB.take()
}

/// `function` is null if the kernel could not be loaded.
pub fn note_refusal(driver: &Driver, function: Function, error: Error) {
    HAS_UNREAD_REFUSAL.set(driver.symbols().safe().ptxkitNoteRefusedLaunch(function, error.into()).is_ok());
}

pub fn note_read() {
    if let Some(Ok(driver)) = HAS_UNREAD_REFUSAL.take().then(Driver::shared) {
        _ = driver.symbols().safe().ptxkitNoteErrorRead();
    }
}
