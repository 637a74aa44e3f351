//! Asynchronous copies to shared memory, whose bytes are in flight until a wait covers them. PTX ISA, "cp.async".
//!
//! A copy is a write as it starts, and again at its thread's wait. Any other access between the two is a race.

use std::collections::VecDeque;

use ptxkit_interpret::Threads;
use ptxkit_ir::Op;
use ptxkit_warp::{LaneMask, WARP_SIZE};
use rustc_hash::FxHashMap;

use super::Watch;
use super::access::Use;
use crate::report::{Finding, Kind};

/// A copy is a whole number of such words.
const WORD: u64 = 4;
/// Beyond so many entries of one thread, the oldest counts as landed. The engines have let it land by then.
const MOST_PENDING: usize = 4096;

#[derive(Default)]
pub struct Copies {
    /// By the generic address of each word that is in flight.
    words: FxHashMap<u64, Flight>,
    /// By thread, from the oldest.
    queues: Vec<VecDeque<Entry>>,
    /// How many [`Entry::Arrival`] there are.
    arrivals: usize,
}

#[derive(Clone, Copy)]
struct Flight {
    thread: u32,
    context: u32,
    value: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Copy {
        address: u64,
        size: u32,
        context: u32,
    },
    Commit,
    /// The copies before it have arrived at the mbarrier with this address.
    Arrival(u64),
}

impl Copies {
    pub fn clear(&mut self) {
        self.words.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.arrivals = 0;
    }

    #[inline(always)]
    pub fn has_any_in_flight(&self) -> bool {
        !self.words.is_empty()
    }

    pub fn word_in_flight(&self, address: u64) -> Option<u32> {
        self.words.get(&address).map(|flight| flight.value)
    }

    fn queue(&mut self, thread: u32) -> &mut VecDeque<Entry> {
        self.queues
            .resize_with(self.queues.len().max((thread as usize + 1).next_multiple_of(WARP_SIZE)), VecDeque::new);
        &mut self.queues[thread as usize]
    }
}

impl Watch<'_, '_> {
    /// Reports the lanes that touch bytes in flight, and gives them.
    #[inline(never)]
    pub(super) fn check_flights(&mut self, used: &Use<'_>, lanes: LaneMask) -> LaneMask {
        let mut early = LaneMask::NONE;
        for lane in lanes.iter() {
            let address = used.addresses[lane];
            let mut words = (address / WORD * WORD..address + u64::from(used.site.size)).step_by(WORD as usize);
            if let Some(&flight) = words.find_map(|word| self.block.copies.words.get(&word)) {
                early |= LaneMask(1 << lane);
                self.report_flight(used, lane, flight);
            }
        }
        early
    }

    /// Follows an asynchronous access to shared memory: a copy's store, or an arrival or a wait at an mbarrier.
    #[inline(never)]
    pub(super) fn follow_copies(&mut self, used: &Use<'_>, lanes: LaneMask) {
        let (threads, size, context) = (used.threads, used.site.size, self.launch.context(used));
        for lane in lanes.iter() {
            let (thread, address) = (threads.thread(lane), used.addresses[lane]);
            match &threads.instruction(self.launch.code.program).op {
                Op::Store { access, values } => {
                    for (&value, offset) in values.iter().zip(access.element_offsets()) {
                        let flight = Flight { thread, context, value: threads.read(value, lane) as u32 };
                        self.block.copies.words.insert(address + offset, flight);
                    }
                    self.enqueue(thread, Entry::Copy { address, size, context });
                }
                Op::Atomic { .. } => {
                    self.block.copies.arrivals += 1;
                    self.enqueue(thread, Entry::Arrival(address));
                }
                _ if lane == lanes.lowest() || address != used.addresses[lanes.lowest()] => self.land_arrivals(address),
                _ => {}
            }
        }
    }

    pub(super) fn commit_copies(&mut self, threads: &Threads<'_>) {
        threads.lanes.iter().for_each(|lane| self.enqueue(threads.thread(lane), Entry::Commit));
    }

    pub(super) fn wait_for_copies(&mut self, newest_groups: u32, threads: &Threads<'_>) {
        for thread in threads.lanes.iter().map(|lane| threads.thread(lane)) {
            let entries = self.block.copies.queue(thread).iter().enumerate();
            let last = entries.filter(|(_, entry)| **entry == Entry::Commit).nth_back(newest_groups as usize);
            for _ in 0..last.map_or(0, |(index, _)| index + 1) {
                if let Some(Entry::Copy { address, size, context }) = self.land_oldest(thread) {
                    self.stamp_landing(thread, address, size, context);
                }
            }
        }
    }

    /// The arrival has released the copies' first stamps to whoever waits, so they get no second ones.
    fn land_arrivals(&mut self, mbarrier: u64) {
        for thread in 0..self.block.copies.queues.len() as u32 {
            if self.block.copies.arrivals == 0 {
                return;
            }
            let last = self.block.copies.queue(thread).iter().rposition(|entry| *entry == Entry::Arrival(mbarrier));
            (0..last.map_or(0, |index| index + 1)).for_each(|_| _ = self.land_oldest(thread));
        }
    }

    fn enqueue(&mut self, thread: u32, entry: Entry) {
        if self.block.copies.queue(thread).len() == MOST_PENDING {
            self.land_oldest(thread);
        }
        self.block.copies.queue(thread).push_back(entry);
    }

    fn land_oldest(&mut self, thread: u32) -> Option<Entry> {
        let (copies, shared) = (&mut self.block.copies, &mut self.block.shared);
        let entry = copies.queue(thread).pop_front()?;
        match entry {
            Entry::Copy { address, size, .. } => {
                for word in (address..address + u64::from(size)).step_by(WORD as usize) {
                    if copies.words.get(&word).is_some_and(|flight| flight.thread == thread) {
                        copies.words.remove(&word);
                    }
                }
                let object = shared.iter_mut().find(|object| object.allocation.holds(address))?;
                object.written.mark(object.offset_of(address), size as usize);
            }
            Entry::Arrival(_) => copies.arrivals -= 1,
            Entry::Commit => {}
        }
        Some(entry)
    }

    fn report_flight(&mut self, used: &Use<'_>, lane: usize, flight: Flight) {
        if !self.state.kinds.races {
            return;
        }
        let origins = [self.launch.blame(used.threads.path), self.launch.resolve(flight.context).1];
        let mut lines = origins.map(|origin| self.launch.identity(origin));
        lines.sort();
        self.report(Kind::Race, lines, 1, |this| {
            let (address, noun) = (used.addresses[lane], used.site.noun());
            let marks = vec![
                this.mark(used.threads, lane, format!("{noun} by")),
                this.launch.mark(origins[1], "copy started by", this.block.order.block, flight.thread),
            ];
            let allocation = this.nearest(address).map(|it| it.locate(address));
            let message = format!("race with an asynchronous copy: {noun} of bytes that are in flight");
            Finding { marks, allocation, ..Finding::new(Kind::Race, message) }
                .noting("a copy lands when its thread waits for its group, or when its mbarrier is waited for")
        });
    }
}
