//! Starts the device's threads so that they take none of the program's signals.

use std::thread::Builder;

use ptxkit_memory::Claim;

/// Starts a thread with every signal blocked, apart from those that its own faults raise.
///
/// A program that blocks a signal to `sigwait` for it knows nothing of our threads, and a handler of its may count on
/// running in one of its own.
pub fn spawn_without_signals(builder: Builder, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    // SAFETY: zeros are a valid `sigset_t`, and each call is given sets that live through it.
    let own_mask = unsafe {
        let (mut blocked, mut own_mask) = std::mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGSYS] {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, &mut own_mask);
        own_mask
    };
    // The thread inherits the mask, so there is no moment at which it could take a signal.
    let spawned = builder.spawn(|| {
        let _stack = Claim::on_this_threads_stack();
        work();
    });
    // SAFETY: this is the mask that the calling thread had.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &own_mask, std::ptr::null_mut()) };
    spawned.map(drop)
}
