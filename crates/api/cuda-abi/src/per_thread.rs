//! The per-thread default stream, which a caller chooses by the name through which it enters a function.

use std::cell::Cell;

thread_local! {
    static IS_PER_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// What the reference appends to a function's name when its null stream is the thread's own.
pub const PER_THREAD_SUFFIXES: [&str; 2] = ["_ptsz", "_ptds"];

/// Whether this library was entered through a name with one of the [`PER_THREAD_SUFFIXES`].
pub fn default_stream_is_per_thread() -> bool {
    IS_PER_THREAD.get()
}

#[doc(hidden)]
pub fn with_per_thread_default_stream<T>(call: impl FnOnce() -> T) -> T {
    let before = IS_PER_THREAD.replace(true);
    let result = call();
    IS_PER_THREAD.set(before);
    result
}
