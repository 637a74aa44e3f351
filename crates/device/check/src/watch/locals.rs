//! The arrays on each thread's stack. A build for checking makes an `alloca` of each, which has margins.
//!
//! Only these are checked for unwritten bytes. The rest of a frame holds what the compiler keeps for itself too.

use ptxkit_interpret::Threads;
use ptxkit_ir::{Reg, Value, alloca_red_zone, window};
use ptxkit_warp::{LaneMask, WARP_SIZE};

use super::Watch;
use super::access::Use;
use crate::analysis::{Author, Site};
use crate::objects::{Allocation, Sort};
use crate::report::Kind;
use crate::shadow::{WORD_BITS, mask};

/// By thread.
#[derive(Default)]
pub struct Locals(Vec<Stack>);

#[derive(Default)]
struct Stack {
    /// In the order of their addresses. The last may have gone with their frames.
    arrays: Vec<Array>,
    /// A bit for each byte of the stack that an array's writes have reached. It ends after the highest.
    written: Vec<u64>,
}

/// Addresses are local, and take in the margins.
#[derive(Clone, Copy)]
struct Array {
    start: u64,
    end: u64,
    margin: u64,
}

impl Stack {
    /// Whether an access is by the user's code, and uses an element in full that has not been written in full.
    fn lacks_bytes(&self, site: &Site, address: usize) -> bool {
        let (size, word) = (site.element_size as usize, self.written.get(address / WORD_BITS).unwrap_or(&0));
        let mut elements = (0..site.size as usize / size).filter(|index| site.reading.inspected >> index & 1 != 0);
        site.author == Author::User
            && !site.may_overhang
            && elements.any(|index| !word & mask(address + index * size, size) != 0)
    }

    /// False if there is no memory to note the write.
    fn mark(&mut self, address: usize, size: usize) -> bool {
        let (word, length) = (address / WORD_BITS, self.written.len());
        if word >= length {
            if self.written.try_reserve(word + 1 - length).is_err() {
                return false;
            }
            self.written.resize(word + 1, 0);
        }
        self.written[word] |= mask(address, size);
        true
    }
}

impl Locals {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|stack| stack.arrays.clear());
    }

    /// After an `alloca`.
    pub fn add(&mut self, dst: Reg, align: u32, threads: &Threads<'_>) {
        self.0.resize_with(self.0.len().max((threads.warp as usize + 1) * WARP_SIZE), Stack::default);
        for lane in threads.lanes.iter() {
            let Stack { arrays, written } = &mut self.0[threads.thread(lane) as usize];
            let (start, margin) = (threads.read(Value::Reg(dst), lane), alloca_red_zone(align));
            arrays.truncate(arrays.partition_point(|array| array.end <= start));
            arrays.push(Array { start, end: threads.stack_top[lane], margin });
            written.truncate((start + margin) as usize / WORD_BITS);
        }
    }

    /// Before a call, whose frame takes their place.
    pub fn drop_dead(&mut self, threads: &Threads<'_>) {
        for lane in threads.lanes.iter() {
            let Some(Stack { arrays, .. }) = self.0.get_mut(threads.thread(lane) as usize) else { return };
            while arrays.pop_if(|array| array.end > threads.stack_top[lane]).is_some() {}
        }
    }

    /// The array that an access is meant for, if it is for one and not for the rest of a frame.
    fn meant_by(&self, used: &Use<'_>, lane: usize) -> Option<Array> {
        let (arrays, address) =
            (&self.0.get(used.threads.thread(lane) as usize)?.arrays, used.addresses[lane] - window::LOCAL);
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
            } else if let Some(bounds) = bounds.filter(|_| self.launch.checks_unwritten_locals) {
                self.follow_local_writes(used, lane, bounds);
            }
        }
        strays
    }

    /// For an access within the array that has these generic bounds.
    #[inline]
    fn follow_local_writes(&mut self, used: &Use<'_>, lane: usize, (start, end): (u64, u64)) {
        let stack = &mut self.block.locals.0[used.threads.thread(lane) as usize];
        let address = (used.addresses[lane] - window::LOCAL) as usize;
        if used.site.writes {
            self.launch.checks_unwritten_locals = stack.mark(address, used.site.size as usize);
        } else if stack.lacks_bytes(used.site, address) {
            let (array, lanes) = (Allocation::new(start, end - start, Sort::Local), LaneMask(1 << lane));
            let message = format!("{} of memory that nothing has written", used.describe());
            self.report_access(Kind::Uninitialized, message, used, lanes, Some(&array));
        }
    }
}
