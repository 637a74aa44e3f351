//! The per-thread default stream, which a caller chooses by the name through which it enters a function.

use std::cell::Cell;

thread_local! {
    static IS_PER_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Whether this library was entered through a per-thread twin, whose name ends in `_ptsz` or `_ptds`.
pub fn default_stream_is_per_thread() -> bool {
    IS_PER_THREAD.get()
}

/// Runs the body of a per-thread twin.
pub fn with_per_thread_default_stream<T>(call: impl FnOnce() -> T) -> T {
    let before = IS_PER_THREAD.replace(true);
    let result = call();
    IS_PER_THREAD.set(before);
    result
}
