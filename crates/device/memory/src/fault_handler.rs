//! A handler for the host's faults that leaves the program's own handler working.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

type Handle = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

pub struct FaultHandler {
    signal: c_int,
    earlier: OnceLock<libc::sigaction>,
}

impl FaultHandler {
    pub const fn new(signal: c_int) -> Self {
        Self { signal, earlier: OnceLock::new() }
    }

    /// # Safety
    /// `handle` is fit to run on any thread that faults. Each value is installed only once.
    pub unsafe fn install(&self, handle: Handle) {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the type that `SA_SIGINFO` asks for.
        unsafe {
            let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            libc::sigaction(self.signal, std::ptr::null(), &mut earlier);
            // A handler for stack overflows needs its other stack.
            action.sa_flags = libc::SA_SIGINFO | earlier.sa_flags & libc::SA_ONSTACK;
            action.sa_sigaction = handle as usize;
            self.earlier.get_or_init(|| earlier);
            libc::sigaction(self.signal, &action, std::ptr::null_mut());
        }
    }

    /// Treats the signal as it would have been treated without this handler.
    ///
    /// # Safety
    /// The arguments are those that the installed handler was called with.
    pub unsafe fn pass_on(&self, info: *mut libc::siginfo_t, context: *mut c_void) {
        let Some(earlier) = self.earlier.get() else { return };
        // SAFETY: the flag gives the earlier handler's type. Otherwise the signal comes again, under the earlier action.
        unsafe {
            if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN {
                std::mem::transmute::<usize, Handle>(earlier.sa_sigaction)(self.signal, info, context);
            } else {
                libc::sigaction(self.signal, earlier, std::ptr::null_mut());
                libc::raise(self.signal);
            }
        }
    }
}
