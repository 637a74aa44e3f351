//! Waits a little before a thread goes to sleep. To wake one costs far more than to run an empty kernel.

use std::time::{Duration, Instant};

const POLL_TIME: Duration = Duration::from_micros(50);

/// Returns whether `condition` came true soon. It yields, since the other side may need this very core.
pub fn poll(condition: impl Fn() -> bool) -> bool {
    condition() || poll_before(Instant::now() + POLL_TIME, condition)
}

/// As [`poll`], but gives up at `deadline`.
pub fn poll_before(deadline: Instant, condition: impl Fn() -> bool) -> bool {
    while !condition() {
        if Instant::now() >= deadline {
            return false;
        }
        std::thread::yield_now();
    }
    true
}
