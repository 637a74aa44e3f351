//! The arrays on each thread's stack. A build for checking makes an `alloca` of each, which has margins.

use ptxkit_interpret::Threads;
use ptxkit_ir::{Reg, Value, alloca_red_zone, window};
use ptxkit_warp::{LaneMask, WARP_SIZE};

use super::Watch;
use super::access::Use;
use crate::objects::{Allocation, Sort};
use crate::report::Kind;

/// By thread, each in the order of their addresses. The last may have gone with their frames.
#[derive(Default)]
pub struct Locals(Vec<Vec<Array>>);

/// Addresses are local, and take in the margins.
#[derive(Clone, Copy)]
struct Array {
    start: u64,
    end: u64,
    margin: u64,
}

impl Locals {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// After an `alloca`.
    pub fn add(&mut self, dst: Reg, align: u32, threads: &Threads<'_>) {
        self.0.resize_with(self.0.len().max((threads.warp as usize + 1) * WARP_SIZE), Vec::new);
        for lane in threads.lanes.iter() {
            let (arrays, start) = (&mut self.0[threads.thread(lane) as usize], threads.read(Value::Reg(dst), lane));
            arrays.truncate(arrays.partition_point(|array| array.end <= start));
            arrays.push(Array { start, end: threads.stack_top[lane], margin: alloca_red_zone(align) });
        }
    }

    /// Before a call, whose frame takes their place.
    pub fn drop_dead(&mut self, threads: &Threads<'_>) {
        for lane in threads.lanes.iter() {
            let Some(arrays) = self.0.get_mut(threads.thread(lane) as usize) else { return };
            while arrays.pop_if(|array| array.end > threads.stack_top[lane]).is_some() {}
        }
    }

    /// The array that an access is meant for, if it is for one and not for the rest of a frame.
    fn meant_by(&self, used: &Use<'_>, lane: usize) -> Option<Array> {
        let (arrays, address) = (self.0.get(used.threads.thread(lane) as usize)?, used.addresses[lane] - window::LOCAL);
        let around = |address| {
            let found = arrays[..arrays.partition_point(|array| array.start <= address)].last();
            found.filter(|array| address < array.end && array.end <= used.threads.stack_top[lane]).copied()
        };
        let roots = used.site.roots.iter().filter(|_| used.site.is_rooted_in_stack);
        roots.filter_map(|&root| around(used.threads.read(Value::Reg(root), lane))).next().or_else(|| around(address))
    }
}

impl Watch<'_, '_> {
    /// Gives the lanes that have strayed.
    pub(super) fn access_stack(&mut self, used: &Use<'_>, lanes: LaneMask) -> LaneMask {
        let (tops, needed) = (used.threads.stack_top, if used.site.may_overhang { 1 } else { used.site.size.into() });
        let last = |lane: usize| used.addresses[lane].wrapping_sub(window::LOCAL).wrapping_add(needed);
        let beyond = lanes & LaneMask::from_fn(|lane| last(lane) > tops[lane]);
        if beyond.is_empty() && self.block.locals.0.is_empty() {
            return beyond;
        }
        let mut strays = LaneMask::NONE;
        for lane in lanes.iter() {
            let array = self.block.locals.meant_by(used, lane);
            let bounds = array.map(|it| (window::LOCAL + it.start + it.margin, window::LOCAL + it.end - it.margin));
            let is_within = |(start, end)| used.addresses[lane] >= start && used.addresses[lane] + needed <= end;
            if bounds.map_or(beyond.has(lane), |bounds| !is_within(bounds)) {
                let allocation = bounds.map(|(start, end)| Allocation::new(start, end - start, Sort::Local));
                let what = if array.is_some() { "out of bounds" } else { "beyond the frames on the thread's stack" };
                let message = format!("{} {what}", used.describe());
                self.report_access(Kind::OutOfBounds, message, used, LaneMask(1 << lane), allocation.as_ref());
                strays |= LaneMask(1 << lane);
            }
        }
        strays
    }
}
