//! Errors that end the program.

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;

/// Ends the program. To return would have it run the region on the host, or go on with wrong data.
pub fn die(error: &anyhow::Error) -> ! {
    // Other threads soon meet the same failure of the device. They wait here for the end.
    static FIRST: Mutex<()> = Mutex::new(());
    let _first = FIRST.lock();
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    say(format_args!("error: {error:#}"));
    // SAFETY: it has no preconditions. Unlike `exit` it runs no destructors, which could want the device.
    unsafe { libc::_exit(libc::EXIT_FAILURE) }
}
