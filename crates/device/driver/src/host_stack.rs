//! Tells whether one of the program's threads has the stack to run the device's work.

use std::cell::Cell;

use ptxkit_memory::this_threads_stack;

/// Twice what the threads of the pool have.
const NEEDED: usize = 4 << 20;

thread_local! {
    /// The start and the size, which is zero if the system does not say.
    static STACK: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

/// It is false on a stack that the program has made itself, as for a coroutine, since the size of that is not known.
pub(crate) fn has_room() -> bool {
    let (start, size) = STACK.get().unwrap_or_else(|| this_threads_stack().unwrap_or_default());
    STACK.set(Some((start, size)));
    let here = (&raw const start).addr();
    (NEEDED..size).contains(&here.wrapping_sub(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_stack_has_room() {
        let has_room_in = |size| std::thread::Builder::new().stack_size(size).spawn(has_room).unwrap().join().unwrap();
        assert_eq!([64 << 10, 8 << 20].map(has_room_in), [false, true]);
    }
}
