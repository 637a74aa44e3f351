//! Freed device memory, kept to be handed out again as it was left.
//!
//! A GPU does that, so a program that forgets to clear its memory goes wrong here too. It also saves the page faults.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::Storage;

#[derive(Debug)]
pub struct Spares {
    /// The most bytes that are kept.
    limit: usize,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    by_size: FxHashMap<usize, Vec<Storage>>,
    bytes: usize,
}

/// Storage that goes back to the spares when it is dropped.
#[derive(Debug)]
pub struct Recycled {
    storage: Option<Storage>,
    address: u64,
    size: usize,
    spares: Arc<Spares>,
}

impl Spares {
    pub fn new(limit: usize) -> Self {
        Self { limit, state: Mutex::default() }
    }

    /// At least `size` bytes, which hold anything. Sizes that differ by less than an eighth may share them.
    pub fn take(self: &Arc<Self>, size: usize) -> Option<Recycled> {
        let size = size.checked_next_multiple_of((size.checked_next_power_of_two()? / 16).max(16))?;
        let mut state = self.state.lock();
        let spare = state.by_size.get_mut(&size).and_then(Vec::pop).inspect(|_| state.bytes -= size);
        drop(state);
        let storage = spare.or_else(|| self.fresh(size, 1))?;
        Some(Recycled { address: storage.address(), storage: Some(storage), size, spares: Arc::clone(self) })
    }

    /// Zeroed storage. If the host has none, the spares make room.
    pub fn fresh(&self, size: usize, align: usize) -> Option<Storage> {
        let storage = Storage::for_range(size, align).or_else(|| {
            *self.state.lock() = State::default();
            Storage::for_range(size, align)
        });
        storage.inspect(Storage::prefer_huge_pages)
    }
}

impl Recycled {
    pub fn address(&self) -> u64 {
        self.address
    }
}

impl Drop for Recycled {
    fn drop(&mut self) {
        if self.size <= self.spares.limit {
            let mut state = self.spares.state.lock();
            if state.bytes + self.size > self.spares.limit {
                *state = State::default();
            }
            state.bytes += self.size;
            state.by_size.entry(self.size).or_default().extend(self.storage.take());
        }
    }
}
