//! Spreads work over the cores.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::thread;

use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Started,
    Done,
}

/// Returns the results in order.
pub(crate) fn side_by_side<Item: Sync, Made: Send + Sync>(
    items: &[Item],
    work: impl Fn(&Item) -> Result<Made, Error> + Sync,
) -> Result<Vec<Made>, Error> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    in_turn(&vec![Vec::new(); items.len()], |step| work(&items[step]).map(|made| _ = results[step].set(made)))?;
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// Does each step `n` once those in `after[n]` are done, which are all earlier ones. A free core takes the earliest
/// step that is ready. After a failure, work under way finishes and no more starts.
pub(crate) fn in_turn(after: &[Vec<usize>], work: impl Fn(usize) -> Result<(), Error> + Sync) -> Result<(), Error> {
    let board = Board { after, states: Mutex::new(Some(vec![State::Waiting; after.len()])), changed: Condvar::new() };
    let failure = OnceLock::new();
    let worker = || {
        while let Some(mut turn) = board.next_turn() {
            match work(turn.step) {
                Ok(()) => turn.has_succeeded = true,
                Err(error) => _ = failure.set(error),
            }
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(after.len()) {
            // Where threads are limited, fewer do the work.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    failure.into_inner().map_or(Ok(()), Err)
}

struct Board<'a> {
    after: &'a [Vec<usize>],
    /// `None` after a failure.
    states: Mutex<Option<Vec<State>>>,
    changed: Condvar,
}

/// Tells the other workers how a step has ended, even if by a panic.
struct Turn<'a> {
    board: &'a Board<'a>,
    step: usize,
    has_succeeded: bool,
}

impl Board<'_> {
    fn next_turn(&self) -> Option<Turn<'_>> {
        let mut guard = self.states.lock().ok()?;
        loop {
            let states = guard.as_mut().filter(|states| states.contains(&State::Waiting))?;
            let is_ready = |step: usize| self.after[step].iter().all(|&earlier| states[earlier] == State::Done);
            if let Some(step) = (0..states.len()).find(|&step| states[step] == State::Waiting && is_ready(step)) {
                states[step] = State::Started;
                return Some(Turn { board: self, step, has_succeeded: false });
            }
            guard = self.changed.wait(guard).ok()?;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut guard = self.board.states.lock().unwrap_or_else(PoisonError::into_inner);
        match guard.as_mut() {
            Some(states) if self.has_succeeded => states[self.step] = State::Done,
            _ => *guard = None,
        }
        self.board.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_wait_for_their_inputs_and_none_follows_a_failure() {
        let after = [vec![], vec![0], vec![], vec![1, 2], vec![3], vec![4]];
        let done = Mutex::new(Vec::new());
        let outcome = in_turn(&after, |step| {
            assert!(after[step].iter().all(|earlier| done.lock().unwrap().contains(earlier)));
            done.lock().unwrap().push(step);
            if step == 4 { Err(Error::Usage("four".into())) } else { Ok(()) }
        });
        assert_eq!(outcome.unwrap_err().to_string(), "four");
        assert_eq!(done.into_inner().unwrap()[3..], [3, 4]);
    }
}
