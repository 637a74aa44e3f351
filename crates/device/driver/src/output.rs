//! What kernels print.
//!
//! As on a GPU, it is held until the host waits for the device, so its place among the host's own lines does not
//! depend on timing. It then goes through C's `stdout`, whose buffer the host's lines share.

use parking_lot::Mutex;
use ptxkit_cuda_abi::FaultListener;
use ptxkit_cuda_abi::boundary::say;

/// More than this is written out early.
const MOST_HELD: usize = 1 << 20;
/// What `cudaLimitPrintfFifoSize` starts as.
pub const DEFAULT_BUFFER_BYTES: usize = 1 << 20;

struct Held {
    text: Vec<u8>,
    /// The bytes that kernels have printed since the host last waited for them.
    printed: usize,
    /// How many of those a GPU's buffer would take. After one warning there is no limit.
    room: usize,
}

static HELD: Mutex<Held> = Mutex::new(Held { text: Vec::new(), printed: 0, room: DEFAULT_BUFFER_BYTES });
static FAULT_LISTENER: Mutex<Option<FaultListener>> = Mutex::new(None);

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
}

pub fn print(text: &[u8]) {
    let mut held = HELD.lock();
    held.text.extend_from_slice(text);
    held.printed += text.len();
    if held.text.len() > MOST_HELD {
        write_out(&mut held.text);
    }
    if held.printed > held.room {
        let room = std::mem::replace(&mut held.room, usize::MAX);
        say(format_args!(
            "warning: kernels have printed over {room} bytes since the host last waited, so a GPU may drop some. \
             Raise cudaLimitPrintfFifoSize"
        ));
    }
}

/// Notes that a context has asked for a buffer of this size.
pub fn make_room(bytes: usize) {
    let mut held = HELD.lock();
    held.room = held.room.max(bytes);
}

pub fn flush() {
    write_out(&mut HELD.lock().text);
}

/// Flushes at a point where a GPU's buffer would be emptied too.
pub fn drain() {
    let mut held = HELD.lock();
    held.printed = 0;
    write_out(&mut held.text);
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
