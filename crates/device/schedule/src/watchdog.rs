//! Lets work be left for idle threads without the system call that would wake one.
//!
//! Short work is best done by the thread that has it, and an idle thread is needed only if that goes wrong. So while
//! such work keeps coming, one idle thread sleeps on a timer, and each time it wakes it looks for work that is overdue.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, MutexGuard};

/// How long the timer runs after it was last renewed. Idle threads then sleep until they are woken.
pub const WATCH_TIME: Duration = Duration::from_millis(10);

/// The period grows from the first to the second, for as long as the timer is renewed.
const SHORTEST_PERIOD: Duration = Duration::from_micros(50);
const LONGEST_PERIOD: Duration = Duration::from_micros(500);

/// Part of the state that a set of threads keeps under its lock.
#[derive(Default)]
pub struct Watchdog {
    /// When the timer was started, and when it stops.
    span: Option<(Instant, Instant)>,
    has_thread: bool,
}

impl Watchdog {
    pub const fn new() -> Self {
        Self { span: None, has_thread: false }
    }

    pub fn renew(&mut self, now: Instant) {
        self.span = Some((self.running_since(now).unwrap_or(now), now + WATCH_TIME));
    }

    pub fn stop(&mut self) {
        self.span = None;
    }

    /// Whether an idle thread should sleep on the timer.
    pub fn is_running(&self, now: Instant) -> bool {
        self.running_since(now).is_some()
    }

    /// Whether a thread will look for work within a period, without being woken.
    pub fn is_watching(&self, now: Instant) -> bool {
        self.has_thread && self.is_running(now)
    }

    /// Puts an idle thread to sleep until `wake_up` is notified, or for one period if the timer needs a thread.
    pub fn sleep<T>(state: &mut MutexGuard<'_, T>, own: fn(&mut T) -> &mut Self, wake_up: &Condvar, now: Instant) {
        let Some(start) = own(state).running_since(now).filter(|_| !own(state).has_thread) else {
            return wake_up.wait(state);
        };
        own(state).has_thread = true;
        wake_up.wait_until(state, now + ((now - start) / 4).clamp(SHORTEST_PERIOD, LONGEST_PERIOD));
        own(state).has_thread = false;
    }

    fn running_since(&self, now: Instant) -> Option<Instant> {
        self.span.filter(|&(_, end)| now < end).map(|(start, _)| start)
    }
}
