//! Asynchronous copies that are under way. Each lands when it is waited for and no sooner, so that a kernel which
//! forgets to wait reads old bytes, as it may on a GPU. PTX ISA, "cp.async".

use std::collections::VecDeque;

use ptxkit_ir::{Op, Width};

use crate::access::{Cell, host_addresses, with_cell};
use crate::fault::LaneResult;
use crate::{LaneMask, Lanes, ThreadBlock, WARP_SIZE};

/// Beyond so many entries of one thread, the oldest lands. No real pipeline is as deep.
const MOST_PENDING: usize = 4096;

#[derive(Default)]
pub struct PendingCopies {
    /// The block that they are of. What an earlier one left never lands.
    block: [u32; 3],
    threads: Vec<Thread>,
    /// The threads that have an [`Entry::Arrival`].
    arrived: Vec<usize>,
}

#[derive(Default)]
struct Thread {
    entries: VecDeque<Entry>,
    commits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// `host` is an aligned address in the block's shared memory.
    Store {
        host: u64,
        width: Width,
        bits: u64,
    },
    Commit,
    /// The copies before it have arrived at the mbarrier with this host address.
    Arrival(u64),
}

impl ThreadBlock<'_> {
    /// Does an op's part in the pending copies. Tells whether that is all that there is to do.
    pub(crate) fn follow_copies(
        &mut self,
        op: &Op,
        warp: u32,
        active: LaneMask,
        registers: &[Lanes],
    ) -> LaneResult<bool> {
        let (copies, first) = (&mut self.copies, warp as usize * WARP_SIZE);
        if std::mem::replace(&mut copies.block, self.index) != self.index {
            copies.threads.iter_mut().for_each(Thread::clear);
            copies.arrived.clear();
        }
        copies.threads.resize_with(copies.threads.len().max(first + WARP_SIZE), Thread::default);
        let host = match op.access() {
            Some(access) => {
                host_addresses(&mut self.spaces, access, op.effects().writes_memory, warp, active, registers)?
            }
            None => Lanes::default(),
        };
        if op.access().is_some() && !active.iter().all(|lane| self.spaces.is_shared(host[lane])) {
            return Ok(false);
        }
        for lane in active.iter() {
            let thread = &mut copies.threads[first + lane];
            match op {
                Op::Store { access, values } => {
                    for (offset, &value) in access.element_offsets().zip(values) {
                        let bits = Lanes::one_of(value, registers, lane);
                        thread.push(Entry::Store { host: host[lane] + offset, width: access.width, bits });
                    }
                }
                Op::AsyncCommit => thread.push(Entry::Commit),
                Op::AsyncWait { newest_groups } => {
                    while thread.commits > *newest_groups {
                        thread.land_oldest();
                    }
                }
                Op::Atomic { .. } => {
                    thread.push(Entry::Arrival(host[lane]));
                    if !copies.arrived.contains(&(first + lane)) {
                        copies.arrived.push(first + lane);
                    }
                }
                _ => copies.land_arrivals(host[lane]),
            }
        }
        Ok(!matches!(op, Op::Load { .. } | Op::Atomic { .. }))
    }
}

impl PendingCopies {
    /// Lands, in every thread, the copies that have arrived at an mbarrier.
    fn land_arrivals(&mut self, mbarrier: u64) {
        self.arrived.retain(|&index| {
            let thread = &mut self.threads[index];
            let covered = thread.entries.iter().rposition(|entry| *entry == Entry::Arrival(mbarrier));
            (0..covered.map_or(0, |last| last + 1)).for_each(|_| thread.land_oldest());
            thread.entries.iter().any(|entry| matches!(entry, Entry::Arrival(_)))
        });
    }
}

impl Thread {
    fn clear(&mut self) {
        self.entries.clear();
        self.commits = 0;
    }

    fn push(&mut self, entry: Entry) {
        if self.entries.len() == MOST_PENDING {
            self.land_oldest();
        }
        self.commits += u32::from(entry == Entry::Commit);
        self.entries.push_back(entry);
    }

    fn land_oldest(&mut self) {
        match self.entries.pop_front() {
            // SAFETY: the address was checked for this width. The shared memory lives as long as these entries.
            Some(Entry::Store { host, width, bits }) => with_cell!(width, C => unsafe { C::at(host) }.set(bits)),
            Some(Entry::Commit) => self.commits -= 1,
            Some(Entry::Arrival(_)) | None => {}
        }
    }
}
