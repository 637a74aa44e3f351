//! Waits a little before a thread goes to sleep. To wake one costs far more than to run an empty kernel.

use std::time::{Duration, Instant};

const POLL_TIME: Duration = Duration::from_micros(50);

/// Returns whether `condition` came true soon. It yields, since the other side may need this very core.
pub fn poll(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > POLL_TIME {
            return false;
        }
        std::thread::yield_now();
    }
    true
}
