//! Before sm_70, lanes that spin keep the rest of their warp from running. This finds waits that the rest would end.

use std::hash::{Hash, Hasher};

use ptxkit_interpret::Threads;
use ptxkit_ir::{Op, OriginId, Value};
use ptxkit_warp::{LaneMask, Lanes};
use rustc_hash::FxHasher;

use super::Watch;
use super::access::Use;
use crate::report::{Finding, Kind};

/// A loop that only retries sees something new each time.
const IDLE_POLLS: u32 = 8;

/// What a warp has been polling.
#[derive(Default)]
pub struct Polls {
    last: Option<(OriginId, Lanes)>,
    results: u64,
    repeats: u32,
    waiters: Option<Box<(LaneMask, OriginId, Lanes)>>,
}

impl Polls {
    pub fn see(&mut self, op: &Op, threads: &Threads<'_>) {
        let mut hasher = FxHasher::default();
        for &reg in op.writes() {
            threads.lanes.for_each(|lane| threads.read(Value::Reg(reg), lane).hash(&mut hasher));
        }
        self.repeats =
            if std::mem::replace(&mut self.results, hasher.finish()) == self.results { self.repeats + 1 } else { 0 };
    }

    pub fn step_back(&mut self, lanes: LaneMask) {
        if let Some((origin, addresses)) = self.last.filter(|_| self.repeats >= IDLE_POLLS) {
            self.waiters = Some(Box::new((lanes, origin, addresses)));
        }
    }
}

impl Watch<'_, '_> {
    pub(super) fn check_lock_step(&mut self, used: &Use<'_>, lanes: LaneMask) {
        let polls = &mut self.block.polls[used.threads.warp as usize];
        polls.waiters.take_if(|waiters| !(waiters.0 & lanes).is_empty());
        if used.site.reads {
            polls.last = Some((self.launch.blame(used.threads.path), *used.addresses));
        }
        let ends_wait = used.site.writes && !used.site.spins;
        let Some(&(waiters, origin, ref addresses)) = polls.waiters.as_deref().filter(|_| ends_wait) else { return };
        let mut pairs = waiters.iter().flat_map(|waiter| lanes.iter().map(move |lane| (waiter, lane)));
        let Some((waiter, lane)) = pairs.find(|&(waiter, lane)| addresses[waiter] == used.addresses[lane]) else {
            return;
        };
        self.report(Kind::DeadlockOnOldBoards, self.launch.identity(origin), 1, |this| {
            let arch = this.launch.code.program.target;
            let message = format!("this hangs on {arch}, where a lane cannot wait for another of its warp");
            let marks = vec![
                this.launch.mark(origin, "waited at by", this.block.order.block, used.threads.thread(waiter)),
                this.mark(used.threads, lane, "the wait is ended by"),
            ];
            Finding { marks, ..Finding::new(Kind::DeadlockOnOldBoards, message) }
                .noting("it ends here only because threads are scheduled independently, as they are from sm_70 on")
        });
    }
}
