//! Work that runs in order on a thread of its own.
//!
//! A task may first wait for marks in other queues. A mark only ever names work that is already queued, so the
//! waits cannot form a cycle.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use ptxkit_cuda_abi::{Error, Result};
use ptxkit_schedule::poll;

use crate::handle::Id;

/// A host that gets this far ahead waits, as it does for a GPU, so that the queue's memory is bounded.
const MAX_PENDING: u64 = 4096;
/// Host functions run on the queue's thread, and expect a stack like the main thread's.
const STACK_SIZE: usize = 8 << 20;

#[derive(Default)]
pub struct Queue {
    pub(crate) id: Id,
    state: Mutex<State>,
    /// These two count tasks. They change under the lock, and are polled without it.
    submitted: AtomicU64,
    completed: AtomicU64,
    has_work: Condvar,
    has_progressed: Condvar,
}

#[derive(Default)]
struct State {
    tasks: VecDeque<Task>,
    has_thread: bool,
    is_closed: bool,
    /// The lowest count that a sleeper waits for.
    wake_at: Option<u64>,
}

struct Task {
    after: Vec<Mark>,
    work: Box<dyn FnOnce() + Send>,
}

/// The moment at which a queue has completed so many tasks.
#[derive(Clone)]
pub struct Mark {
    queue: Arc<Queue>,
    count: u64,
}

impl Queue {
    /// Queues `work`, which must not panic, and returns the mark of its end.
    pub fn push(self: &Arc<Self>, after: Vec<Mark>, work: impl FnOnce() + Send + 'static) -> Result<Mark> {
        let mut state = self.state.lock();
        if !state.has_thread {
            let queue = Arc::clone(self);
            let builder = thread::Builder::new().name("ptxkit-stream".to_owned()).stack_size(STACK_SIZE);
            builder.spawn(move || queue.serve()).map_err(|_| Error::OUT_OF_MEMORY)?;
            state.has_thread = true;
        }
        state.tasks.push_back(Task { after, work: Box::new(work) });
        let count = self.submitted.fetch_add(1, Ordering::Release) + 1;
        drop(state);
        self.has_work.notify_one();
        if !self.has_completed(count.saturating_sub(MAX_PENDING)) {
            self.mark(count - MAX_PENDING / 2).wait();
        }
        Ok(self.mark(count))
    }

    /// The end of all that is queued now, or `None` if it is done.
    pub fn pending(self: &Arc<Self>) -> Option<Mark> {
        let count = self.submitted.load(Ordering::Acquire);
        (!self.has_completed(count)).then(|| self.mark(count))
    }

    /// Lets the thread end once it has done what is queued.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.has_work.notify_one();
    }

    pub fn is_closed_and_done(self: &Arc<Self>) -> bool {
        self.state.lock().is_closed && self.pending().is_none()
    }

    fn mark(self: &Arc<Self>, count: u64) -> Mark {
        Mark { queue: Arc::clone(self), count }
    }

    fn has_completed(&self, count: u64) -> bool {
        self.completed.load(Ordering::Acquire) >= count
    }

    fn serve(&self) {
        let mut state = self.state.lock();
        while let Some(Task { after, work }) = self.next_task(&mut state) {
            MutexGuard::unlocked(&mut state, || {
                after.iter().for_each(Mark::wait);
                work();
            });
            let completed = self.completed.fetch_add(1, Ordering::Release) + 1;
            if state.wake_at.take_if(|count| *count <= completed).is_some() {
                self.has_progressed.notify_all();
            }
        }
        state.has_thread = false;
    }

    fn next_task(&self, state: &mut MutexGuard<'_, State>) -> Option<Task> {
        if state.tasks.is_empty() && !state.is_closed {
            let seen = self.submitted.load(Ordering::Acquire);
            MutexGuard::unlocked(state, || poll(|| self.submitted.load(Ordering::Acquire) != seen));
            self.has_work.wait_while(state, |state| state.tasks.is_empty() && !state.is_closed);
        }
        state.tasks.pop_front()
    }
}

impl Mark {
    pub fn is_reached(&self) -> bool {
        self.queue.has_completed(self.count)
    }

    pub fn wait(&self) {
        self.wait_for(Duration::MAX);
    }

    /// Returns whether the mark was reached in time.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        if self.is_reached() || poll(|| self.is_reached()) {
            return true;
        }
        let must_sleep = |state: &mut State| {
            let must_sleep = !self.is_reached();
            if must_sleep {
                state.wake_at = Some(state.wake_at.map_or(self.count, |other| other.min(self.count)));
            }
            must_sleep
        };
        self.queue.has_progressed.wait_while_for(&mut self.queue.state.lock(), must_sleep, timeout);
        self.is_reached()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_task_waits_for_marks_in_other_queues() {
        let (first, second) = (Arc::<Queue>::default(), Arc::<Queue>::default());
        let (open_gate, gate) = mpsc::channel();
        let (note, notes) = mpsc::channel();
        let note_too = note.clone();
        let held = first.push(vec![], move || note.send(gate.recv().unwrap()).unwrap()).unwrap();
        let end = second.push(vec![held], move || note_too.send("second").unwrap()).unwrap();
        assert!(!end.wait_for(Duration::from_millis(5)));
        open_gate.send("first").unwrap();
        end.wait();
        assert_eq!(notes.iter().collect::<Vec<_>>(), ["first", "second"]);
        assert!(first.pending().is_none() && second.pending().is_none());
    }

    #[test]
    fn a_long_run_of_tasks_keeps_its_order_and_stays_within_the_bound() {
        let queue = Arc::<Queue>::default();
        let (note, notes) = mpsc::channel();
        for index in 0..3 * MAX_PENDING {
            let note = note.clone();
            queue.push(vec![], move || note.send(index).unwrap()).unwrap();
            assert!(queue.state.lock().tasks.len() as u64 <= MAX_PENDING);
        }
        drop(note);
        assert!(notes.iter().eq(0..3 * MAX_PENDING));
    }

    #[test]
    fn a_closed_queue_finishes_its_work() {
        let queue = Arc::<Queue>::default();
        let (open_gate, gate) = mpsc::channel();
        let end = queue.push(vec![], move || gate.recv().unwrap()).unwrap();
        queue.close();
        assert!(!queue.is_closed_and_done());
        open_gate.send(()).unwrap();
        end.wait();
        assert!(queue.is_closed_and_done());
    }
}
