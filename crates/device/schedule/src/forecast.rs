//! Predicts how long a launch will take from the kernel's latest one. It decides only which threads run the launch.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// The picoseconds that each thread took, or zero until a launch has ended. It is an integer because it is read on the
/// program's threads, whose floating-point flags must not change.
#[derive(Default)]
pub struct Forecast(AtomicU64);

impl Forecast {
    /// Notes that one core has taken `time` for so many blocks.
    pub(crate) fn note(&self, blocks: u64, block_size: [u32; 3], time: Duration) {
        let picoseconds = u64::try_from(time.as_nanos() * 1000).unwrap_or(u64::MAX);
        if let Some(each) = picoseconds.checked_div(threads(blocks, block_size)) {
            self.0.store(each.max(1), Ordering::Relaxed);
        }
    }

    /// The time that so many blocks would take on one core.
    pub fn time_of(&self, blocks: u64, block_size: [u32; 3]) -> Option<Duration> {
        let each = self.0.load(Ordering::Relaxed);
        (each > 0).then(|| Duration::from_nanos(each.saturating_mul(threads(blocks, block_size)) / 1000))
    }
}

fn threads(blocks: u64, block_size: [u32; 3]) -> u64 {
    block_size.into_iter().map(u64::from).fold(blocks, u64::saturating_mul)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forecast_grows_with_the_threads_and_follows_the_latest_launch() {
        let forecast = Forecast::default();
        forecast.note(0, [32, 1, 1], Duration::from_secs(1));
        assert_eq!(forecast.time_of(1, [1; 3]), None);
        forecast.note(4, [32, 1, 1], Duration::from_nanos(64));
        assert_eq!(forecast.time_of(100, [8, 8, 2]), Some(Duration::from_nanos(6400)));
        forecast.note(1, [1; 3], Duration::from_secs(1));
        assert_eq!(forecast.time_of(u64::MAX, [1024, 1, 1]), Some(Duration::from_nanos(u64::MAX / 1000)));
    }
}
