//! Decides when a loop that polls has waited for long enough that other warps and blocks should run.
//!
//! A work queue polls too, and should go on. What tells the two apart is that its answers change.

use ptxkit_ir::BasicBlockId;

use super::Emitter;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::Safepoint;

/// What a warp may spend in one loop before it is suspended.
const BUDGET: u64 = 1 << 20;
/// The cost of a trip that read the same as the one before. Any other trip that polls costs 1.
const IDLE_COST: u64 = 1 << 10;

/// A running sum of all that has been polled.
const DIGEST: &str = "%digest";
/// Added for each poll, so that reading zero differs from reading nothing.
const SALT: u64 = 0x9e37_79b9;

/// What a loop has spent, the digest after its last trip, and what that trip added to it.
fn variables(head: BasicBlockId) -> [String; 3] {
    ["spent", "digest", "seen"].map(|stem| format!("%{stem}{}", head.0))
}

impl Emitter<'_> {
    pub fn spin_variables(&self) -> Vec<String> {
        let heads = self
            .analysis
            .safepoints
            .iter()
            .filter_map(|safepoint| if let Safepoint::Wait { head } = safepoint { Some(*head) } else { None });
        heads.flat_map(variables).chain([DIGEST.to_owned()]).collect()
    }

    /// Notes the results of an instruction that polls.
    pub fn observe(&mut self, results: &[Shaped]) {
        if self.kernel.waiting_latches.is_empty() {
            return;
        }
        self.add_to(DIGEST, &Type::I32.constant(SALT));
        for result in results {
            let each = self.vector(result);
            let each = self.text.resize(&each, 32, false);
            let sum = self.reduce_active("add", &each);
            self.add_to(DIGEST, &sum);
        }
    }

    /// Called on the way to `block` from anywhere but its own latch.
    pub fn renew_spin_budget(&mut self, block: BasicBlockId) {
        if self
            .kernel
            .waiting_latches
            .iter()
            .any(|&latch| self.analysis.safepoints[latch] == Safepoint::Wait { head: block })
        {
            self.set(&variables(block)[0], &Type::I32.zero());
        }
    }

    /// Ends a trip, and says whether to go on.
    pub fn has_spin_budget(&mut self, head: BasicBlockId) -> Val {
        let [spent, last_digest, last_seen] = variables(head);
        let (digest, before, seen_before) = (self.get(DIGEST), self.get(&last_digest), self.get(&last_seen));
        let seen = self.text.binary("sub", &digest, &before);
        let (has_polled, is_same) =
            (self.text.compare_with("ne", &seen, 0), self.text.compare("eq", &seen, &seen_before));
        let cost = self.text.select(&is_same, &Type::I32.constant(IDLE_COST), &Type::I32.constant(1));
        let (cost, seen) = (
            self.text.select(&has_polled, &cost, &Type::I32.zero()),
            self.text.select(&has_polled, &seen, &seen_before),
        );
        self.set(&last_digest, &digest);
        self.set(&last_seen, &seen);
        let spent = self.add_to(&spent, &cost);
        self.text.compare_with("ult", &spent, BUDGET)
    }
}
