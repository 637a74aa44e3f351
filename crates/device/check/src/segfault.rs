//! Catches host code that touches device memory. In a checked process, nothing is mapped at those addresses.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use ptxkit_findings::FOUND;
use ptxkit_memory::FaultHandler;
use ptxkit_schedule::Tool;

use crate::checker::Checker;

/// A signal handler takes no argument, and a process has only one.
static CHECKER: OnceLock<&Checker> = OnceLock::new();
static HANDLER: FaultHandler = FaultHandler::new(libc::SIGSEGV);

pub fn install_handler(checker: &'static Checker) {
    if CHECKER.set(checker).is_ok() {
        // SAFETY: the note on `handle` says why it is fit, and only the first call gets here.
        unsafe { HANDLER.install(handle) };
    }
}

/// It allocates and locks, which a handler may not do in general. But the signal comes from the thread's own access,
/// and neither the allocator nor the checker touches device addresses while it holds a lock.
unsafe extern "C" fn handle(_signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes these two, and a `SIGSEGV` has an address.
    let (address, registers) = unsafe { ((*info).si_addr().addr() as u64, &mut *context.cast::<libc::ucontext_t>()) };
    if let Some(checker) = CHECKER.get().filter(|checker| checker.is_near(address)) {
        step_into_instruction(registers);
        checker.host_touched(address);
        checker.finish(false);
        // SAFETY: neither has preconditions. The access cannot be made, so the program cannot go on.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(FOUND.into());
        }
    }
    // SAFETY: these are the handler's own arguments.
    unsafe { HANDLER.pass_on(info, context) };
}

/// A backtrace takes each address for one to return to, and looks up the byte before it.
fn step_into_instruction(registers: &mut libc::ucontext_t) {
    #[cfg(target_arch = "x86_64")]
    let counter = &mut registers.uc_mcontext.gregs[libc::REG_RIP as usize];
    #[cfg(not(target_arch = "x86_64"))]
    let counter = &mut registers.uc_mcontext.pc;
    *counter += 1;
}
