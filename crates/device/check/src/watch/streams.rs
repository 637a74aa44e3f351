//! Judges a kernel's accesses to global memory against the work in other streams.

use std::sync::Arc;

use ptxkit_interpret::Threads;
use ptxkit_warp::{HALF_WARP, HALVES, LaneMask};

use super::access::Use;
use super::{LaunchWatch, Watch};
use crate::analysis::Author;
use crate::report::Kind;
use crate::work::{Act, Party, Work};

impl LaunchWatch<'_> {
    #[cold]
    fn party(&self, work: &Arc<Work>, act: Act, threads: &Threads<'_>) -> Party {
        let origin = self.blame(threads.path);
        let is_users = self.code.analysis.lines[origin].author != Author::Library;
        let place = is_users.then(|| self.code.shared_place(origin));
        Party { work: Arc::clone(work), act, kernel: Some(self.code.kernel_name()), place }
    }
}

impl Watch<'_, '_> {
    #[inline(always)]
    pub(super) fn follow_streams(&mut self, used: &Use<'_>, lanes: LaneMask, slot: usize) {
        let (launch, object, act) = (&mut *self.launch, self.state.objects.in_slot(slot), used.site.act);
        let (Some(work), order) = (launch.work, launch.work_order) else { return };
        if object.has_unseen_users() {
            launch.has_polled_host |= act.is_strong_read();
            if act.is_strong_write() {
                order.settle(work);
            }
        }
        if !object.can_race || launch.code.analysis.lines[used.site.origin].is_in_libgomp {
            return;
        }
        let (origin, object_bytes) = (object.origin, object.offset_of(object.allocation.end));
        let size = if used.site.may_overhang { 1 } else { used.site.size as usize };
        let start = |lane: usize| (used.addresses[lane] - origin) as usize;
        object.footprints.visit(work, order, object_bytes);
        let bytes = object.footprints.bytes_of(act, object_bytes, || launch.party(work, act, used.threads));
        let mut is_noted = true;
        match used.stride.filter(|_| lanes == LaneMask::ALL) {
            Some(stride) => {
                for first in (0..HALVES).map(|half| start(half * HALF_WARP)) {
                    is_noted &= bytes.insert(first..first + (HALF_WARP - 1) * stride as usize + size);
                }
            }
            None => lanes.for_each(|lane| is_noted &= bytes.insert(start(lane)..start(lane) + size)),
        }
        if !is_noted {
            order.settle(work);
        }
        if object.footprints.has_rivals(act) {
            self.meet_rivals(used, lanes, slot, size);
        }
    }

    #[inline(never)]
    fn meet_rivals(&mut self, used: &Use<'_>, lanes: LaneMask, slot: usize, size: usize) {
        let (Some(work), order, act) = (self.launch.work, self.launch.work_order, used.site.act) else { return };
        let mut has_warned = false;
        for lane in lanes.iter() {
            let (object, address) = (self.state.objects.in_slot(slot), used.addresses[lane]);
            let start = object.offset_of(address);
            let Some((rival, _)) = object.footprints.meet(act, &(start..start + size), order) else { continue };
            let is_harmless = rival.act == Act::Write && rival.kernel.is_some() && self.stores_same_value(used, lane);
            if is_harmless && std::mem::replace(&mut has_warned, true) {
                continue;
            }
            if !is_harmless {
                self.state.objects.in_slot(slot).footprints.dismiss(&rival.work);
            }
            let (own, kind) = (
                self.launch.party(work, act, used.threads),
                if is_harmless { Kind::SameValueRace } else { Kind::Race },
            );
            self.state.report_unordered([&own, &rival], address, kind);
        }
    }
}
