//! Finds the object of each access, checks its bounds, and passes it to the other checks.

use ptxkit_interpret::Threads;
use ptxkit_ir::{Access, Id, SiteId, Value, window};
use ptxkit_warp::{BadAccess, Cause, HALF_WARP, LaneMask, Lanes, WARP_SIZE};

use super::Watch;
use super::unwritten::{mark_written, unwritten_lanes};
use crate::analysis::Site;
use crate::objects::{Allocation, Object};
use crate::report::{Finding, Kind};
use crate::synchrony::Strength;

/// A loop that has run off its array may never end, so this many such accesses end the launch.
const MOST_STRAYS: u64 = 100_000;

/// An access by some lanes of a warp.
pub struct Use<'a> {
    pub id: SiteId,
    pub site: &'a Site,
    pub threads: &'a Threads<'a>,
    /// Generic.
    pub addresses: &'a Lanes,
    /// See [`Lanes::half_stride`].
    pub stride: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Home {
    Global(usize),
    Shared(usize),
}

impl Use<'_> {
    /// As in "4-byte read".
    pub fn describe(&self) -> String {
        format!("{}-byte {}", self.site.size, self.site.noun())
    }

    #[inline(always)]
    pub fn lanes_within(&self, start: u64, end: u64) -> LaneMask {
        let needed = if self.site.may_overhang { 1 } else { self.site.size.into() };
        let starts = (end - start + 1).saturating_sub(needed);
        let is_within = |lane: usize| self.addresses[lane].wrapping_sub(start) < starts;
        let mut are_all_within = true;
        match self.stride {
            Some(_) => {
                [0, HALF_WARP - 1, HALF_WARP, WARP_SIZE - 1].into_iter().for_each(|it| are_all_within &= is_within(it))
            }
            None => (0..WARP_SIZE).for_each(|lane| are_all_within &= is_within(lane)),
        }
        if are_all_within { LaneMask::ALL } else { LaneMask::from_fn(is_within) }
    }
}

impl Site {
    pub fn noun(&self) -> &'static str {
        match (self.reads, self.writes) {
            (true, true) => "atomic update",
            (true, false) => "read",
            _ => "write",
        }
    }
}

impl Watch<'_, '_> {
    /// Gives the lanes that are to go ahead. The machine refuses what is misaligned, or near no object.
    #[inline(always)]
    pub(super) fn access(&mut self, access: &Access, threads: &Threads<'_>) -> Result<LaneMask, Cause> {
        let (site, mut spare) = (self.launch.code.analysis.site(access.site), None);
        let (base, mask) = (Lanes::borrow(access.base, threads.registers, &mut spare), access.base_width.mask());
        let (offset, window) = (access.offset as u64, window::of(access.space));
        let addresses = Lanes::from_fn(|lane| (base[lane].wrapping_add(offset) & mask).wrapping_add(window));
        let (low_bits, stride) = (u64::from(site.size - 1), addresses.half_stride(site.size.into()));
        let are_halves_aligned = stride.is_some() && (addresses[0] | addresses[HALF_WARP]) & low_bits == 0;
        if !are_halves_aligned && !LaneMask::from_fn(|lane| addresses[lane] & low_bits == 0).contains(threads.lanes) {
            return Ok(threads.lanes);
        }
        let used = Use { id: access.site, site, threads, addresses: &addresses, stride };
        let (mut rest, mut strays) = (threads.lanes, LaneMask::NONE);
        while !rest.is_empty() {
            let (lane, address) = (rest.lowest(), used.addresses[rest.lowest()]);
            if let start @ (window::LOCAL | window::PARAM) = window::holding(address) {
                let lanes = rest & used.lanes_within(start, start + window::SIZE + u64::from(site.size));
                if start == window::LOCAL {
                    strays |= self.access_stack(&used, lanes);
                }
                rest = rest.without(lanes);
                continue;
            }
            let home = self.home_of(address, used.id);
            let mut lanes = LaneMask::NONE;
            if let Some(home) = home {
                let Allocation { start, end, .. } = self.object(home).allocation;
                lanes = rest & used.lanes_within(start, end);
            }
            match home.filter(|_| lanes.has(lane)) {
                Some(home) if self.has_left_its_root(&used, lanes, home) => strays |= lanes,
                Some(home) => self.access_object(&used, lanes, home),
                None if self.report_stray(&used, lane) => strays |= LaneMask(1 << lane),
                None => {}
            }
            rest = rest.without(if lanes.has(lane) { lanes } else { LaneMask(1 << lane) });
        }
        self.launch.strays += u64::from(strays.count());
        if self.launch.strays > MOST_STRAYS && !strays.is_empty() {
            let address = used.addresses[strays.lowest()] - window;
            return Err(Cause::IllegalAddress(BadAccess {
                space: access.space,
                address,
                size: site.size,
                writes: site.writes,
            }));
        }
        Ok(threads.lanes.without(strays))
    }

    #[inline]
    fn home_of(&mut self, address: u64, site: SiteId) -> Option<Home> {
        let hint = &mut self.launch.hints[site.index()];
        if window::holding(address) != window::SHARED {
            let (objects, grid) = (&mut self.state.objects, self.launch.grid);
            *hint = objects.slot_of(address, *hint).or_else(|| {
                let mapped = grid.memory.find_pageable(address, grid.id)?;
                Some(objects.add_pageable(address, mapped.start()..mapped.end()))
            })?;
            return Some(Home::Global(*hint));
        }
        let shared = &self.block.shared;
        if !shared.get(*hint).is_some_and(|object| object.allocation.holds(address)) {
            *hint = shared.iter().position(|object| object.allocation.holds(address))?;
        }
        Some(Home::Shared(*hint))
    }

    #[inline]
    pub(super) fn object(&mut self, home: Home) -> &mut Object {
        match home {
            Home::Global(slot) => self.state.objects.in_slot(slot),
            Home::Shared(index) => &mut self.block.shared[index],
        }
    }

    /// The object that an access at a generic address was probably meant for.
    pub(super) fn nearest(&self, address: u64) -> Option<&Allocation> {
        match window::holding(address) {
            window::SHARED => {
                self.block.shared.iter().map(|it| &it.allocation).min_by_key(|it| it.distance_to(address))
            }
            _ => self.state.objects.pageable_at(address).or_else(|| self.state.objects.nearest(address)),
        }
    }

    #[inline(always)]
    fn access_object(&mut self, used: &Use<'_>, lanes: LaneMask, home: Home) {
        let (site, code) = (used.site, self.launch.code);
        if site.writes && code.analysis.lines[site.origin].keeps_heap && self.takes_header(used, lanes) {
            return;
        }
        let is_async_in_shared = site.is_async && matches!(home, Home::Shared(_));
        let is_copy = is_async_in_shared && !site.reads;
        // A copy with a short source stores zeros to all of its bytes, and then the source's one by one.
        if is_copy && site.size == 1 {
            return;
        }
        let mut in_flight = LaneMask::NONE;
        if self.block.copies.has_any_in_flight() && matches!(home, Home::Shared(_)) && !is_copy {
            in_flight = self.check_flights(used, lanes);
        }
        let reported = if self.state.kinds.races { in_flight } else { LaneMask::NONE };
        let object = self.object(home);
        let (has_unseen_users, is_exported) = (object.has_unseen_users(), object.is_exported);
        if !object.written.is_complete() {
            let unwritten = unwritten_lanes(used, lanes, object, home).without(reported);
            if site.writes && !is_copy {
                mark_written(used, lanes, object);
            }
            if !unwritten.is_empty() {
                let message = format!("{} of memory that nothing has written", used.describe());
                self.report_access(Kind::Uninitialized, message, used, unwritten, None);
            }
        }
        if site.reads && has_unseen_users {
            self.launch.probe.see_outside_memory(is_exported);
        }
        if self.launch.kinds.races && reported != lanes {
            self.follow_order(used, lanes.without(reported), home);
        }
        match home {
            Home::Global(slot) => self.follow_streams(used, lanes, slot),
            Home::Shared(_) if is_async_in_shared => self.follow_copies(used, lanes),
            Home::Shared(_) => {}
        }
        if site.is_users_line {
            self.block.barriers.note_access(used.threads.warp, lanes, used.id);
        }
        if self.launch.needs_lock_step && (site.writes || site.synchrony.strength > Strength::Weak) {
            self.check_lock_step(used, lanes);
        }
    }

    /// Reports an access whose pointer is to one allocation, and whose address is in another.
    #[inline]
    fn has_left_its_root(&mut self, used: &Use<'_>, lanes: LaneMask, home: Home) -> bool {
        let Home::Global(_) = home else { return false };
        let Allocation { start, end, .. } = self.object(home).allocation;
        let mut roots = used.site.roots.iter().map(|&root| used.threads.read(Value::Reg(root), lanes.lowest()));
        if roots.clone().any(|root| (start..=end).contains(&root)) {
            return false;
        }
        if roots.clone().any(|root| self.state.objects.are_mapped_together(root, start)) {
            return false;
        }
        let Some(meant) = roots.find_map(|root| self.state.objects.pointed_into(root)).cloned() else { return false };
        self.report_access(
            Kind::OutOfBounds,
            format!("{} lands in another allocation", used.describe()),
            used,
            lanes,
            Some(&meant),
        );
        true
    }

    /// False if the access is left to the machine.
    #[cold]
    fn report_stray(&mut self, used: &Use<'_>, lane: usize) -> bool {
        let keeps_heap = self.launch.code.analysis.lines[used.site.origin].keeps_heap;
        let Some(nearest) = self.nearest(used.addresses[lane]).filter(|_| !keeps_heap) else { return false };
        let (kind, what) = match nearest.is_freed {
            true => (Kind::UseAfterFree, "of memory that has been freed"),
            false => (Kind::OutOfBounds, "out of bounds"),
        };
        self.report_access(kind, format!("{} {what}", used.describe()), used, LaneMask(1 << lane), None);
        true
    }

    /// Without an `allocation`, the report is about the nearest.
    #[cold]
    pub(super) fn report_access(
        &mut self,
        kind: Kind,
        message: String,
        used: &Use<'_>,
        lanes: LaneMask,
        allocation: Option<&Allocation>,
    ) {
        let identity = (self.launch.identity(self.launch.blame(used.threads.path)), used.site.writes);
        self.report(kind, identity, lanes.count(), |this| {
            let address = used.addresses[lanes.lowest()];
            Finding {
                marks: vec![this.mark(used.threads, lanes.lowest(), format!("{} by", used.site.noun()))],
                allocation: allocation.or_else(|| this.nearest(address)).map(|it| it.locate(address)),
                ..Finding::new(kind, message)
            }
        });
    }
}
