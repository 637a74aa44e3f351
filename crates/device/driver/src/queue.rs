//! A stream's work, which runs in order on whichever of the [stream threads](crate::stream_threads) is free, or
//! on a thread of the program that waits for it.
//!
//! A task may first wait for marks in other queues, which takes no thread. A mark names work that is already queued, or
//! a [`Gate`] that such work opens, so the waits cannot form a cycle.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use ptxkit_cuda_abi::Result;
use ptxkit_schedule::{are_all_cores_wanted, nap, poll};

use crate::handle::Id;
use crate::stream::without_api;
use crate::stream_threads::{Continuation, Job, Source, Threads, Work, WorkKind};
use crate::{Attributes, host_stack, output};

/// A host that gets this far ahead waits, as it does for a GPU, so that the queue's memory is bounded.
const MAX_PENDING: u64 = 4096;

/// The driver raises the limit for the device's work to the number of cores. CUDA may run host functions one at a
/// time, so no program can count on more of those.
pub static THREADS: Threads<Arc<Queue>> = Threads::new(8, 16);

#[derive(Default)]
pub struct Queue {
    pub(crate) id: Id,
    /// Those of the stream.
    pub(crate) attributes: Mutex<Attributes>,
    is_unbounded: bool,
    state: Mutex<State>,
    /// These two count tasks. They change under the lock, and are polled without it.
    submitted: AtomicU64,
    completed: AtomicU64,
    is_closed: AtomicBool,
    has_progressed: Condvar,
}

#[derive(Default)]
struct State {
    tasks: VecDeque<Task>,
    /// Whether something is going to start the next task: a thread that has this queue, or a queue that it waits for.
    is_scheduled: bool,
    /// The lowest count that a sleeper waits for.
    wake_at: Option<u64>,
    /// The queues whose next task waits for this one, each with the count that it needs.
    dependants: Vec<(u64, Arc<Queue>)>,
}

struct Task {
    after: Vec<Mark>,
    kind: WorkKind,
    work: Work,
}

/// The moment at which a queue has completed so many tasks.
#[derive(Clone)]
pub struct Mark {
    queue: Arc<Queue>,
    count: u64,
}

/// A mark that is reached when this is dropped.
pub struct Gate(Arc<Queue>);

impl Queue {
    /// A queue to which a push never waits, so that the stream threads may push to it.
    pub fn unbounded() -> Arc<Self> {
        Arc::new(Self { is_unbounded: true, ..Self::default() })
    }

    /// Queues `work`, and returns the mark of its end. See [`Work`].
    pub fn push(
        self: &Arc<Self>,
        after: Vec<Mark>,
        kind: WorkKind,
        work: impl FnOnce() -> Option<Continuation> + Send + 'static,
    ) -> Result<Mark> {
        THREADS.require_one()?;
        let mut state = self.state.lock();
        state.tasks.push_back(Task { after, kind, work: Box::new(work) });
        let count = self.submitted.fetch_add(1, Ordering::Release) + 1;
        let was_scheduled = std::mem::replace(&mut state.is_scheduled, true);
        drop(state);
        if !was_scheduled {
            let start = if self.is_unbounded { Threads::submit } else { Threads::offer };
            Arc::clone(self).next_job().into_iter().for_each(|job| start(&THREADS, job));
        }
        if !self.is_unbounded && !self.has_completed(count.saturating_sub(MAX_PENDING)) {
            self.mark(count - MAX_PENDING / 2).wait();
        }
        Ok(self.mark(count))
    }

    /// The end of all that is queued now, or `None` if it is done.
    pub fn pending(self: &Arc<Self>) -> Option<Mark> {
        let count = self.submitted.load(Ordering::Acquire);
        (!self.has_completed(count)).then(|| self.mark(count))
    }

    /// Notes that no more work will come. What is queued still runs.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Release);
    }

    pub fn is_closed_and_done(self: &Arc<Self>) -> bool {
        self.is_closed.load(Ordering::Acquire) && self.pending().is_none()
    }

    fn complete_outside_stream_threads(self: &Arc<Self>) {
        let mut ready = Vec::new();
        self.complete(&mut ready);
        ready.into_iter().for_each(|job| THREADS.submit(job));
    }

    fn mark(self: &Arc<Self>, count: u64) -> Mark {
        Mark { queue: Arc::clone(self), count }
    }

    fn has_completed(&self, count: u64) -> bool {
        self.completed.load(Ordering::Acquire) >= count
    }
}

impl Source for Arc<Queue> {
    fn complete(&self, ready: &mut Vec<Job<Self>>) {
        let mut state = self.state.lock();
        let completed = self.completed.fetch_add(1, Ordering::Release) + 1;
        if state.wake_at.take_if(|count| *count <= completed).is_some() {
            self.has_progressed.notify_all();
        }
        let released: Vec<_> = state.dependants.extract_if(.., |(count, _)| *count <= completed).collect();
        drop(state);
        ready.extend(released.into_iter().filter_map(|(_, queue)| queue.next_job()));
    }

    /// For whoever has the queue scheduled. Unless its next task is ready, the queue is left to a push, or to the queue
    /// that the task waits for.
    fn next_job(self) -> Option<Job<Self>> {
        loop {
            let mut state = self.state.lock();
            let Some(task) = state.tasks.front_mut() else {
                state.is_scheduled = false;
                return None;
            };
            let Some(mark) = task.after.pop() else {
                let Task { kind, work, .. } = state.tasks.pop_front()?;
                drop(state);
                return Some(Job { kind, source: self, work });
            };
            drop(state);
            let mut other = mark.queue.state.lock();
            if !mark.is_reached() {
                other.dependants.push((mark.count, self));
                return None;
            }
        }
    }
}

impl Gate {
    pub fn new() -> (Self, Mark) {
        let queue = Arc::new(Queue { submitted: 1.into(), ..Queue::default() });
        (Self(Arc::clone(&queue)), queue.mark(1))
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.0.complete_outside_stream_threads();
    }
}

impl Mark {
    pub fn is_reached(&self) -> bool {
        self.queue.has_completed(self.count)
    }

    /// Runs the short work before the mark on this thread of the program, unless a stream thread has the queue.
    ///
    /// The thread would wait for that work anyway, so it holds up nothing even if the work waits for something else.
    pub fn run_here(&self) {
        let is_needed = |queue: &Arc<Queue>| Arc::ptr_eq(queue, &self.queue) && !self.is_reached();
        let Some(mut job) = host_stack::has_room().then(|| THREADS.claim(is_needed)).flatten() else { return };
        // Should this work hang, the thread will not show what earlier kernels have printed.
        output::flush();
        loop {
            let Job { source, work, .. } = job;
            without_api(|| {
                let mut rest = work();
                while let Some(time) = rest.as_mut().and_then(|rest| rest()) {
                    THREADS.stop_offering();
                    nap(time);
                }
            });
            source.complete_outside_stream_threads();
            match source.next_job() {
                Some(next) if self.is_reached() => return THREADS.offer(next),
                Some(next) if next.kind == WorkKind::Short => job = next,
                next => return next.into_iter().for_each(|next| THREADS.submit(next)),
            }
        }
    }

    pub fn wait(&self) {
        self.wait_for(Duration::MAX);
    }

    /// Returns whether the mark was reached in time.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        if self.is_reached() {
            return true;
        }
        THREADS.stop_offering();
        if poll(|| self.is_reached() || are_all_cores_wanted()) && self.is_reached() {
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

    impl Queue {
        fn call(self: &Arc<Self>, after: Vec<Mark>, work: impl FnOnce() + Send + 'static) -> Result<Mark> {
            self.push(after, WorkKind::HostFunction, || {
                work();
                None
            })
        }
    }

    #[test]
    fn suspended_work_in_many_queues_shares_few_threads_and_all_gets_its_turn() {
        let (turn, (note, notes)) = (Arc::new(AtomicU64::new(99)), mpsc::channel());
        // Each waits for the one that is queued after it.
        let push = |number| {
            let (turn, note) = (Arc::clone(&turn), note.clone());
            let rest = move || {
                let is_own = turn.load(Ordering::Acquire) == number;
                if is_own {
                    note.send((number, std::thread::current().id())).unwrap();
                    turn.fetch_sub(1, Ordering::Release);
                }
                (!is_own).then_some(Duration::ZERO)
            };
            Arc::<Queue>::default().push(vec![], WorkKind::Device, || Some(Box::new(rest) as Continuation)).unwrap()
        };
        Vec::from_iter((0..100).map(push)).iter().for_each(Mark::wait);
        let (order, threads): (Vec<_>, std::collections::HashSet<_>) = notes.try_iter().unzip();
        assert_eq!(order, Vec::from_iter((0..100).rev()));
        assert!(threads.len() <= 8 + 16);
    }

    #[test]
    fn a_host_function_runs_while_every_thread_for_the_device_holds_work_that_waits_for_it() {
        let is_open = Arc::new(AtomicU64::new(0));
        let wait = |_| {
            let is_open = Arc::clone(&is_open);
            let rest = move || (is_open.load(Ordering::Acquire) == 0).then_some(Duration::ZERO);
            Arc::<Queue>::default().push(vec![], WorkKind::Device, || Some(Box::new(rest) as Continuation)).unwrap()
        };
        let marks = Vec::from_iter((0..40).map(wait));
        assert!(!marks[0].wait_for(Duration::from_millis(5)));
        Arc::<Queue>::default().call(vec![], move || is_open.store(1, Ordering::Release)).unwrap();
        marks.iter().for_each(Mark::wait);
    }

    #[test]
    fn a_task_waits_for_marks_in_other_queues() {
        let (first, second) = (Arc::<Queue>::default(), Arc::<Queue>::default());
        let (open_gate, gate) = mpsc::channel();
        let (note, notes) = mpsc::channel();
        let note_too = note.clone();
        let held = first.call(vec![], move || note.send(gate.recv().unwrap()).unwrap()).unwrap();
        let end = second.call(vec![held], move || note_too.send("second").unwrap()).unwrap();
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
            queue.call(vec![], move || note.send(index).unwrap()).unwrap();
            assert!(queue.state.lock().tasks.len() as u64 <= MAX_PENDING);
        }
        drop(note);
        assert!(notes.iter().eq(0..3 * MAX_PENDING));
    }

    #[test]
    fn a_closed_queue_finishes_its_work() {
        let queue = Arc::<Queue>::default();
        let (open_gate, gate) = mpsc::channel();
        let end = queue.call(vec![], move || gate.recv().unwrap()).unwrap();
        queue.close();
        assert!(!queue.is_closed_and_done());
        open_gate.send(()).unwrap();
        end.wait();
        assert!(queue.is_closed_and_done());
    }
}
