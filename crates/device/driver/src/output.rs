//! What kernels print.
//!
//! As on a GPU, it is held until the host waits for the device, so its place among the host's own lines does not
//! depend on timing. It then goes through C's `stdout`, whose buffer the host's lines share.

use parking_lot::Mutex;
use ptxkit_cuda_abi::FaultListener;
use ptxkit_cuda_abi::boundary::say;

/// Where a GPU would start to drop the oldest output, this device writes it out early.
const MOST_HELD: usize = 1 << 20;

static HELD: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static FAULT_LISTENER: Mutex<Option<FaultListener>> = Mutex::new(None);

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
}

pub fn print(text: &[u8]) {
    let mut held = HELD.lock();
    held.extend_from_slice(text);
    if held.len() > MOST_HELD {
        write_out(&mut held);
    }
}

pub fn flush() {
    write_out(&mut HELD.lock());
}

/// From now on faults are explained to `listener`, and not on stderr.
pub fn set_fault_listener(listener: FaultListener) {
    *FAULT_LISTENER.lock() = Some(listener);
}

pub fn explain_fault(text: &str) {
    flush();
    match *FAULT_LISTENER.lock() {
        // SAFETY: the length is the text's.
        Some(listener) => unsafe { listener(text.as_ptr(), text.len()) },
        None => say(text),
    }
}

fn write_out(held: &mut Vec<u8>) {
    if held.is_empty() {
        return;
    }
    // SAFETY: the C library keeps `stdout` valid and locks it, and the length is the buffer's. A failure stays in
    // the stream's error flag, as one of the program's own writes would.
    unsafe {
        libc::fwrite(held.as_ptr().cast(), 1, held.len(), stdout);
        libc::fflush(stdout);
    }
    held.clear();
}
