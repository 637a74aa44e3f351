//! Decides which unordered accesses are races, and follows fences and atomics.

use ptxkit_interpret::Threads;
use ptxkit_ir::{OriginId, Scope, Semantics, SiteId};
use ptxkit_warp::{LaneMask, Lanes, WARP_SIZE};

use super::access::{Home, Use};
use super::{LaunchWatch, Watch};
use crate::analysis::{Author, Site};
use crate::history::{Class, History, Touch};
use crate::order::Distance;
use crate::report::{Finding, Kind};
use crate::signals::StrongAccess;
use crate::synchrony::{Reach, Strength, Synchrony};
use crate::time::{CONTEXT_BITS, Stamp, context_of, thread_of};

/// The launch environment of LLVM's OpenMP runtime starts with two 32-bit counters.
const REDUCTION_COUNTER_BYTES: u64 = 8;

impl LaunchWatch<'_> {
    #[inline]
    pub(super) fn context(&mut self, used: &Use<'_>) -> u32 {
        const LAST: u32 = (1 << CONTEXT_BITS) - 1;
        if used.site.author != Author::Library || used.threads.path.len() == 1 {
            assert!(used.id.0 <= LAST, "the checker takes at most {LAST} memory instructions in a kernel");
            return used.id.0;
        }
        let (context, first) = ((used.id, self.blame(used.threads.path)), self.code.program.site_count);
        *self.context_numbers.entry(context).or_insert_with(|| {
            let mut common = self.team.map(|team| team.contexts.lock());
            let contexts = common.as_deref_mut().unwrap_or(&mut self.contexts);
            contexts.push(context);
            Some(first + contexts.len() as u32 - 1).filter(|&number| number <= LAST).unwrap_or(used.id.0)
        })
    }

    /// The site of an access, and the line to blame for it.
    pub(super) fn resolve(&self, context: u32) -> (SiteId, OriginId) {
        match context.checked_sub(self.code.program.site_count) {
            Some(index) => {
                self.team.map_or_else(|| self.contexts[index as usize], |it| it.contexts.lock()[index as usize])
            }
            None => (SiteId(context), self.code.analysis.site(SiteId(context)).origin),
        }
    }
}

impl Watch<'_, '_> {
    pub(super) fn fence(&mut self, semantics: Semantics, threads: &Threads<'_>) {
        let Synchrony { scope, acquires, releases, .. } = Synchrony::of(semantics);
        // A fence for the whole system goes with a signal to the host, even if that is by a plain store.
        if let (Some(work), Scope::System) = (self.launch.work, semantics.scope) {
            self.launch.work_order.settle(work);
        }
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

    /// Notes an asynchronous copy's write to shared memory again, at its wait. Whatever came between has been judged.
    pub(super) fn stamp_landing(&mut self, thread: u32, address: u64, size: u32, context: u32) {
        let object = self.block.shared.iter_mut().find(|object| object.allocation.holds(address));
        let Some((origin, Some(history))) = object.map(|object| (object.origin, &mut object.history)) else { return };
        let (warp, lanes) = (thread / WARP_SIZE as u32, LaneMask(1 << (thread as usize % WARP_SIZE)));
        let (class, addresses) = (Class::Write, &Lanes::splat(address));
        let touch = Touch {
            class,
            warp,
            lanes,
            addresses,
            stride: None,
            origin,
            size,
            context,
            doubts_scopes: false,
            updates: false,
        };
        history.record(&touch, &self.block.order.view(warp, true, &self.launch.timeline), &mut self.launch.conflicts);
        self.launch.conflicts.clear();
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
            updates: site.updates,
        };
        let view = self.block.order.view(warp, is_shared, &self.launch.timeline);
        let view = if analysis.is_in_lock_step { view.in_lock_step() } else { view };
        if let (Some(team), Home::Global(slot)) = (self.launch.team, home) {
            // It may have the locks of another object, which another core takes in another order.
            self.launch.held.clear();
            let held = (!site.reads).then_some(&mut self.launch.held);
            team.history(slot, bytes).record(self.launch.core, (&touch, &view), &mut self.launch.conflicts, held);
        } else {
            let history = object.history.get_or_insert_with(|| Box::new(History::new(bytes, is_shared)));
            history.record(&touch, &view, &mut self.launch.conflicts);
        }
        if !self.launch.conflicts.is_empty() {
            self.judge_conflicts(used, context, is_shared);
        }
    }

    #[inline(never)]
    fn judge_conflicts(&mut self, used: &Use<'_>, context: u32, is_shared: bool) {
        let mut conflicts = std::mem::take(&mut self.launch.conflicts);
        let (mut reported, mut warned) = (LaneMask::NONE, LaneMask::NONE);
        for (lane, earlier) in conflicts.drain(..) {
            // Another launch that runs beside this one is judged as a piece of work.
            if reported.has(lane) || !is_shared && !self.launch.timeline.has(earlier) {
                continue;
            }
            let view = self.block.order.view(used.threads.warp, is_shared, &self.launch.timeline);
            let distance = view.distance(earlier, used.threads.thread(lane));
            let other = self.launch.code.analysis.site(self.launch.resolve(context_of(earlier)).0);
            let sites = [used.site, other];
            if self.is_runtimes(sites, used.addresses[lane]) || !is_race(sites, is_shared, distance) {
                continue;
            }
            if other.reads || other.updates || !self.stores_same_value(used, lane) {
                reported |= LaneMask(1 << lane);
                self.report_race(Kind::Race, used, context, (lane, earlier), distance);
            } else if !warned.has(lane) && sites.iter().any(|site| site.author == Author::User) {
                warned |= LaneMask(1 << lane);
                self.report_race(Kind::SameValueRace, used, context, (lane, earlier), distance);
            }
        }
        self.launch.conflicts = conflicts;
    }

    /// Whether two accesses are by an OpenMP runtime, to its own state. In an ordinary build, LLVM's has the user's lines.
    fn is_runtimes(&self, sites: [&Site; 2], address: u64) -> bool {
        let is_counter = |environment: u64| address.wrapping_sub(environment) < REDUCTION_COUNTER_BYTES;
        self.launch.launch_environment.is_some_and(is_counter)
            || sites.iter().any(|site| self.launch.code.analysis.lines[site.origin].is_in_libgomp)
    }

    fn report_race(
        &mut self,
        kind: Kind,
        used: &Use<'_>,
        context: u32,
        (lane, earlier): (usize, Stamp),
        distance: Distance,
    ) {
        let [(_, origin), (other, others_origin)] = [context, context_of(earlier)].map(|it| self.launch.resolve(it));
        let other = self.launch.code.analysis.site(other);
        let mut lines = [origin, others_origin].map(|origin| self.launch.identity(origin));
        lines.sort();
        self.report(kind, lines, 1, |this| {
            let (address, block) = (used.addresses[lane], this.block.order.block);
            let others_block = this.launch.timeline.block_of(earlier).or_else(|| this.launch.team?.block_of(earlier));
            let others_block = others_block.unwrap_or(block);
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
            let (message, remedy) = match kind {
                Kind::SameValueRace => (
                    format!("race between two {who}: both write the same value"),
                    "the result is the same in any order, for as long as the values agree",
                ),
                _ => (format!("race between two {who}: {} and {}", used.site.noun(), other.noun()), remedy),
            };
            let allocation = this.nearest(address).map(|it| it.locate(address));
            Finding { marks, allocation, ..Finding::new(kind, message) }.noting(remedy)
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
