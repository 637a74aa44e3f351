//! Decides when lanes that poll should let others run.
//!
//! Yielding lets the lanes that have left a loop run ahead, which breaks older code that counts on lock step. So it is
//! put off for much longer while what the loop reads keeps changing.

use ptxkit_ir::Op;

/// What lanes may spend on polling before they yield.
const BUDGET: u32 = 1024;
/// The cost of a trip that read the same as the one before. Any other trip that polls costs 1.
const IDLE_COST: u32 = 32;
/// The cost of a `nanosleep`. It is high, since lanes that ask to sleep do not count on lock step.
const SLEEP_COST: u32 = 256;

#[derive(Default)]
pub struct SpinBudget {
    spent: u32,
    /// Digests of what has been polled on this trip and on the last. 0 stands for nothing.
    seen: u64,
    last_seen: u64,
    has_seen_change: bool,
    has_slept: bool,
}

impl SpinBudget {
    #[inline(always)]
    pub fn observe_op(&mut self, op: &Op, results: impl Iterator<Item = u64>) {
        let effects = op.effects();
        if effects.polls {
            self.observe_sleep(effects.sleeps);
            self.observe(results);
        }
    }

    #[inline(always)]
    pub fn observe_sleep(&mut self, has_slept: bool) {
        if has_slept {
            self.has_slept = true;
            self.spent = (self.spent + SLEEP_COST).min(BUDGET);
        }
    }

    #[inline(always)]
    pub fn observe(&mut self, values: impl Iterator<Item = u64>) {
        self.seen = values.fold(self.seen, u64::wrapping_add).wrapping_mul(2) | 1;
    }

    /// Ends a trip round a loop that may be waiting, and says whether to yield.
    #[inline]
    pub fn is_spent(&mut self) -> bool {
        let seen = std::mem::take(&mut self.seen);
        if seen != 0 {
            let is_change = std::mem::replace(&mut self.last_seen, seen) != seen;
            self.has_seen_change |= is_change;
            self.spent += if is_change { 1 } else { IDLE_COST };
        }
        let is_spent = self.spent >= BUDGET;
        if is_spent {
            self.spent = 0;
        }
        is_spent
    }

    /// Whether the lanes have asked to sleep, and seen nothing change, since this was last called.
    pub fn has_only_slept(&mut self) -> bool {
        std::mem::take(&mut self.has_slept) & !std::mem::take(&mut self.has_seen_change)
    }
}
