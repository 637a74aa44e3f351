//! The streams of a context that may have work to do. The default stream and `cuCtxSynchronize` wait for those, at a
//! cost that must not grow with the idle ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::context::Blocking;
use crate::queue::{Mark, Queue};

#[derive(Default)]
pub(crate) struct BusyQueues(Mutex<State>);

#[derive(Default)]
struct State {
    by_id: BTreeMap<u64, Entry>,
    /// How many entries there were when the idle ones were last taken out.
    kept: usize,
}

struct Entry {
    queue: Arc<Queue>,
    blocking: Blocking,
    /// The pushes that are under way. The queue stays listed meanwhile, since their work may start at any moment.
    pushes: u32,
}

impl BusyQueues {
    /// Lists the queue, and calls `push` to give it work.
    pub fn while_pushing<T>(&self, queue: &Arc<Queue>, blocking: Blocking, push: impl FnOnce() -> T) -> T {
        let mut state = self.0.lock();
        state
            .by_id
            .entry(queue.id.0)
            .or_insert_with(|| Entry { queue: Arc::clone(queue), blocking, pushes: 0 })
            .pushes += 1;
        if state.by_id.len() > 2 * state.kept + 16 {
            state.drop_idle();
        }
        drop(state);
        let pushed = push();
        self.0.lock().by_id.entry(queue.id.0).and_modify(|entry| entry.pushes -= 1);
        pushed
    }

    /// The ends of the unfinished work in some of the queues.
    pub fn pending(&self, is_wanted: impl Fn(Blocking) -> bool) -> Vec<Mark> {
        let mut state = self.0.lock();
        state.drop_idle();
        state
            .by_id
            .values()
            .filter(|entry| is_wanted(entry.blocking))
            .filter_map(|entry| entry.queue.pending())
            .collect()
    }
}

impl State {
    fn drop_idle(&mut self) {
        self.by_id.retain(|_, entry| entry.pushes > 0 || entry.queue.pending().is_some());
        self.kept = self.by_id.len();
    }
}
