//! Calls the dynamic loader without making a launch wait for its lock.
//!
//! `dlopen` holds that lock while it runs a library's constructors, and one of those may be waiting for the launch.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::Builder;
use std::time::Duration;

use parking_lot::Mutex;

use crate::spawn::spawn_without_signals;

const LOOK_PERIOD: Duration = Duration::from_millis(5);
/// The loader sleeps only for its lock. A thread that is asleep at so many looks in a row is taken to be held up.
const MOST_SLEEPY_LOOKS: u32 = 10;

/// Runs `work` on another thread. Waits for it unless it is held up, in which case it ends whenever it can.
pub fn call(work: impl FnOnce() + Send + 'static) {
    let (sender, receiver) = channel();
    start(move || {
        // SAFETY: the call has no preconditions.
        let _ = sender.send(unsafe { libc::syscall(libc::SYS_gettid) });
        work();
    });
    let Ok(thread) = receiver.recv() else { return };
    let mut sleepy_looks = 0;
    while sleepy_looks < MOST_SLEEPY_LOOKS && receiver.recv_timeout(LOOK_PERIOD) == Err(RecvTimeoutError::Timeout) {
        sleepy_looks = if is_awake(thread) { 0 } else { sleepy_looks + 1 };
    }
}

/// Runs `work` on another thread, or on this one if none can start.
pub fn start(work: impl FnOnce() + Send + 'static) {
    let work = Arc::new(Mutex::new(Some(work)));
    let run = move || work.lock().take().into_iter().for_each(|work| work());
    if spawn_without_signals(Builder::new().name("ptxkit-dl".to_owned()), run.clone()).is_err() {
        run();
    }
}

/// Whether a thread of this process is running, or waits for a core or a disk.
fn is_awake(thread: libc::c_long) -> bool {
    let status = std::fs::read_to_string(format!("/proc/self/task/{thread}/stat")).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['R', 'D']))
}
