//! Catches a kernel's access to pageable memory that passed its check and then failed.
//!
//! Another thread may have unmapped it during the launch, or it may lie beyond the end of a mapped file. Neither engine
//! can go on from there, so the process ends with an error.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::Once;

use crate::{FaultHandler, MemoryTable};

static ON_SEGV: FaultHandler = FaultHandler::new(libc::SIGSEGV);
static ON_BUS: FaultHandler = FaultHandler::new(libc::SIGBUS);

thread_local! {
    static IS_IN_KERNEL: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as running a kernel, until it is dropped.
pub struct InKernel(());

impl MemoryTable {
    /// `None` if kernels cannot reach pageable memory.
    pub fn enter_kernel(&self) -> Option<InKernel> {
        self.reaches_pageable().then(|| {
            IS_IN_KERNEL.set(true);
            InKernel(())
        })
    }
}

impl Drop for InKernel {
    fn drop(&mut self) {
        IS_IN_KERNEL.set(false);
    }
}

pub(crate) fn install_handlers() {
    static ONCE: Once = Once::new();
    // SAFETY: `handle` only passes a signal on, or ends the process.
    ONCE.call_once(|| [&ON_SEGV, &ON_BUS].iter().for_each(|handler| unsafe { handler.install(handle) }));
}

unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    if !IS_IN_KERNEL.get() {
        // SAFETY: these are the handler's own arguments.
        return unsafe { if signal == libc::SIGBUS { &ON_BUS } else { &ON_SEGV }.pass_on(info, context) };
    }
    // SAFETY: the system passes it, and both signals have an address.
    let address = unsafe { (*info).si_addr() };
    let cause = if signal == libc::SIGBUS { "has no file behind it" } else { "was taken away while it ran" };
    let mut text = std::io::Cursor::new([0u8; 160]);
    let _ = writeln!(text, "ptxkit: error: a kernel touched host memory at {address:p}, which {cause}");
    // SAFETY: the text has that many bytes. The thread was stopped at a kernel's access, and so holds no lock of C's.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::write(libc::STDERR_FILENO, text.get_ref().as_ptr().cast(), text.position() as usize);
        libc::_exit(libc::EXIT_FAILURE);
    }
}
