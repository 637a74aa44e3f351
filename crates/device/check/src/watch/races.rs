//! Decides which unordered accesses are races, and follows fences and atomics.

use ptxkit_interpret::Threads;
use ptxkit_ir::{
    SiteId, {OriginId, Semantics},
};
use ptxkit_warp::LaneMask;

use super::access::{Home, Use};
use super::{LaunchWatch, Watch};
use crate::analysis::{Author, Site};
use crate::history::{Class, History, Touch};
use crate::order::Distance;
use crate::report::{Finding, Kind};
use crate::signals::StrongAccess;
use crate::synchrony::{Reach, Strength, Synchrony};
use crate::time::{CONTEXT_BITS, Stamp, context_of, thread_of};

impl LaunchWatch<'_> {
    #[inline]
    fn context(&mut self, used: &Use<'_>) -> u32 {
        const LAST: u32 = (1 << CONTEXT_BITS) - 1;
        let next = self.code.program.site_count + self.contexts.len() as u32;
        if used.site.author != Author::Library || used.threads.path.len() == 1 || next > LAST {
            assert!(used.id.0 <= LAST, "the checker takes at most {LAST} memory instructions in a kernel");
            return used.id.0;
        }
        let context = (used.id, self.blame(used.threads.path));
        *self.context_numbers.entry(context).or_insert_with(|| {
            self.contexts.push(context);
            next
        })
    }

    /// The site of an access, and the line to blame for it.
    fn resolve(&self, context: u32) -> (SiteId, OriginId) {
        match context.checked_sub(self.code.program.site_count) {
            Some(index) => self.contexts[index as usize],
            None => (SiteId(context), self.code.analysis.site(SiteId(context)).origin),
        }
    }
}

impl Watch<'_, '_> {
    pub(super) fn fence(&mut self, semantics: Semantics, threads: &Threads<'_>) {
        let Synchrony { scope, acquires, releases, .. } = Synchrony::of(semantics);
        if self.launch.kinds.races && acquires {
            self.block.order.acquire(threads.warp, threads.lanes, scope);
        }
        if self.launch.kinds.races && releases {
            self.block.order.release(threads.warp, threads.lanes, scope);
        }
    }

    #[inline(always)]
    pub(super) fn follow_order(&mut self, used: &Use<'_>, lanes: LaneMask, home: Home) {
        self.check_races(used, lanes, home);
        let Use { site, addresses, threads, .. } = used;
        if site.synchrony.strength > Strength::Weak {
            let scope = if matches!(home, Home::Shared(_)) { Reach::Block } else { site.synchrony.scope };
            let (synchrony, reads, writes) = (Synchrony { scope, ..site.synchrony }, site.reads, site.writes);
            let access = StrongAccess { warp: threads.warp, lanes, addresses, synchrony, reads, writes };
            self.launch.signals.exchange(&access, &mut self.block.order);
        }
    }

    #[inline(always)]
    fn check_races(&mut self, used: &Use<'_>, lanes: LaneMask, home: Home) {
        let (Use { site, addresses, .. }, warp, analysis) = (used, used.threads.warp, self.launch.code.analysis);
        let (context, is_shared) = (self.launch.context(used), matches!(home, Home::Shared(_)));
        let object = match home {
            Home::Global(slot) => self.state.objects.in_slot(slot),
            Home::Shared(index) => &mut self.block.shared[index],
        };
        if !object.can_race {
            return;
        }
        let is_strong = site.synchrony.strength >= if is_shared { Strength::Atomic } else { Strength::Volatile };
        let class = match (is_strong, site.writes) {
            (false, false) => Class::Read,
            (false, true) => Class::Write,
            (true, false) => Class::Poll,
            (true, true) => Class::Update,
        };
        let (origin, bytes) = (object.origin, object.offset_of(object.allocation.end));
        let doubts_scopes = analysis.has_narrow_scopes && !is_shared;
        let touch = Touch {
            class,
            warp,
            lanes,
            addresses,
            stride: used.stride,
            origin,
            size: site.size,
            context,
            doubts_scopes,
        };
        let view = self.block.order.view(warp, is_shared, &self.launch.timeline);
        let view = if analysis.is_in_lock_step { view.in_lock_step() } else { view };
        let history = object.history.get_or_insert_with(|| Box::new(History::new(bytes, is_shared)));
        history.record(&touch, &view, &mut self.launch.conflicts);
        if !self.launch.conflicts.is_empty() {
            self.judge_conflicts(used, context, is_shared);
        }
    }

    #[inline(never)]
    fn judge_conflicts(&mut self, used: &Use<'_>, context: u32, is_shared: bool) {
        let mut conflicts = std::mem::take(&mut self.launch.conflicts);
        let mut reported = LaneMask::NONE;
        for (lane, earlier) in conflicts.drain(..) {
            let view = self.block.order.view(used.threads.warp, is_shared, &self.launch.timeline);
            let distance = view.distance(earlier, used.threads.thread(lane));
            let other = self.launch.code.analysis.site(self.launch.resolve(context_of(earlier)).0);
            let is_runtimes =
                [used.site, other].iter().any(|site| self.launch.code.analysis.lines[site.origin].is_in_libgomp);
            if !reported.has(lane) && !is_runtimes && is_race([used.site, other], is_shared, distance) {
                reported |= LaneMask(1 << lane);
                self.report_race(used, context, (lane, earlier), distance);
            }
        }
        self.launch.conflicts = conflicts;
    }

    fn report_race(&mut self, used: &Use<'_>, context: u32, (lane, earlier): (usize, Stamp), distance: Distance) {
        let [(_, origin), (other, others_origin)] = [context, context_of(earlier)].map(|it| self.launch.resolve(it));
        let other = self.launch.code.analysis.site(other);
        let mut lines = [origin, others_origin].map(|origin| self.launch.identity(origin));
        lines.sort();
        self.report(Kind::Race, lines, 1, |this| {
            let (address, block) = (used.addresses[lane], this.block.order.block);
            let others_block = this.launch.timeline.block_of(earlier).unwrap_or(block);
            let marks = vec![
                this.launch.mark(origin, format!("{} by", used.site.noun()), block, used.threads.thread(lane)),
                this.launch.mark(
                    others_origin,
                    format!("earlier {} by", other.noun()),
                    others_block,
                    thread_of(earlier),
                ),
            ];
            let are_strong = [used.site, other].iter().all(|site| site.synchrony.strength > Strength::Weak);
            let (who, remedy) = match distance {
                Distance::OtherBlock if are_strong => ("blocks", "an atomic for one block is not atomic for another"),
                Distance::OtherBlock => ("blocks", "between blocks, use atomics, or a flag with a fence on each side"),
                Distance::OtherWarp => ("warps of a block", "no barrier, such as __syncthreads(), is between them"),
                _ => ("lanes of a warp", "no __syncwarp() or other barrier is between them"),
            };
            let message = format!("race between two {who}: {} and {}", used.site.noun(), other.noun());
            let allocation = this.nearest(address).map(|it| it.locate(address));
            Finding { marks, allocation, ..Finding::new(Kind::Race, message) }.noting(remedy)
        });
    }
}

/// Of two accesses that are not ordered, and not both reads.
fn is_race(sites @ [one, other]: [&Site; 2], is_shared: bool, distance: Distance) -> bool {
    if one.guesses && other.swaps || other.guesses && one.swaps {
        return false;
    }
    // Libraries signal in ways of their own, such as by resetting a counter once all have added to it.
    let is_signal = sites.iter().any(|site| site.synchrony.strength > Strength::Weak);
    if is_signal && sites.iter().all(|site| site.author != Author::User) {
        return false;
    }
    match one.synchrony.strength.min(other.synchrony.strength) {
        Strength::Weak => true,
        // A volatile flag can be waited for, but volatile data is not kept in order.
        _ if is_shared => !sites.iter().any(|it| it.synchrony.strength == Strength::Atomic || it.spins && !it.writes),
        _ => distance == Distance::OtherBlock && sites.iter().any(|site| site.synchrony.scope == Reach::Block),
    }
}
