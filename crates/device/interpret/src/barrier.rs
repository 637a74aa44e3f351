//! The numbered barriers of a block. PTX ISA, "bar, barrier".
//!
//! A warp arrives as a whole, once all its live lanes have, and counts as 32 threads however many it has.

use ptxkit_ir::{BarrierKind, Id, Op, Program};
use ptxkit_target::limits::{BARRIERS_PER_BLOCK, WARP_SIZE};
use ptxkit_warp::{Cause, Fault, Lanes, ThreadBlock};

use crate::Observed;
use crate::group::State;
use crate::warp::Warp;

#[derive(Default)]
pub struct Barriers {
    all: [Barrier; BARRIERS_PER_BLOCK as usize],
    /// No warp has come to any but the first so many.
    used: usize,
}

#[derive(Clone, Copy, Default)]
struct Barrier {
    arrived_threads: u64,
    /// Bit `n` stands for warp `n`.
    waiting_warps: u32,
    true_predicates: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival {
    id: usize,
    threads: Option<u64>,
    true_predicates: u32,
}

impl Barriers {
    pub fn clear(&mut self) {
        self.all[..std::mem::take(&mut self.used)].fill(Barrier::default());
    }

    #[inline(always)]
    pub fn arrive(
        &mut self,
        arrival: Arrival,
        index: usize,
        warps: &mut [Warp],
        program: &Program,
        mut observer: Observed<'_, '_>,
    ) {
        if let Some(observer) = &mut observer {
            let warp = &warps[index];
            match &warp.groups[..] {
                [only] => observer.arrived(arrival.id, &[warp.view(only)]),
                groups => observer.arrived(arrival.id, &Vec::from_iter(groups.iter().map(|group| warp.view(group)))),
            }
        }
        self.used = self.used.max(arrival.id + 1);
        let barrier = &mut self.all[arrival.id];
        barrier.arrived_threads += u64::from(WARP_SIZE);
        barrier.true_predicates += arrival.true_predicates;
        for group in &mut warps[index].groups {
            let goes_on = |op: &Op| matches!(op, Op::Barrier { kind: BarrierKind::Arrive, .. });
            if !group.is_at_plain_barrier && goes_on(&group.instruction(program).op) {
                group.release();
            } else {
                barrier.waiting_warps |= 1 << index;
            }
        }
        if arrival.threads.is_some_and(|threads| barrier.arrived_threads >= threads) || barrier.holds_all(warps) {
            barrier.release(arrival.id, warps, program, observer);
        }
    }

    /// PTX ISA, "exit": a barrier that waits only for threads that have exited is released.
    pub fn release_all_complete(&mut self, warps: &mut [Warp], program: &Program, mut observer: Observed<'_, '_>) {
        for (id, barrier) in self.all.iter_mut().enumerate().take(self.used) {
            if barrier.holds_all(warps) {
                barrier.release(id, warps, program, observer.as_deref_mut());
            }
        }
    }
}

impl Barrier {
    fn holds_all(&self, warps: &[Warp]) -> bool {
        self.waiting_warps != 0 && warps.iter().rev().all(|warp| warp.has_ended() || self.holds(warp))
    }

    fn holds(&self, warp: &Warp) -> bool {
        self.waiting_warps >> warp.index & 1 != 0
    }

    fn release(&mut self, id: usize, warps: &mut [Warp], program: &Program, observer: Observed<'_, '_>) {
        if let Some(observer) = observer {
            observer.released(id, self.waiting_warps);
        }
        for warp in warps.iter_mut().filter(|warp| self.holds(warp)) {
            for group in warp.groups.iter_mut().filter(|group| matches!(group.state, State::AtBarrier)) {
                for dst in if group.is_at_plain_barrier { &[] } else { group.instruction(program).op.writes() } {
                    let count = Lanes::splat(self.true_predicates.into());
                    warp.registers[group.here().first_register as usize + dst.index()].assign(group.lanes, &count);
                }
                group.release();
            }
        }
        *self = Self::default();
    }
}

impl Warp {
    /// `None` unless every live lane is at one and the same barrier.
    #[inline(always)]
    pub fn arrival(&self, program: &Program, block: &ThreadBlock<'_>) -> Result<Option<Arrival>, Box<Fault>> {
        if self.groups.iter().all(|group| matches!(group.state, State::AtBarrier) && group.is_at_plain_barrier) {
            return Ok(Some(Arrival { id: 0, threads: None, true_predicates: 0 }));
        }
        self.any_arrival(program, block)
    }

    #[inline(never)]
    fn any_arrival(&self, program: &Program, block: &ThreadBlock<'_>) -> Result<Option<Arrival>, Box<Fault>> {
        let mut arrival: Option<Arrival> = None;
        for group in &self.groups {
            let instruction = group.instruction(program);
            let Op::Barrier { kind, id, threads, .. } = instruction.op else { return Ok(None) };
            let read =
                |value, lane| Lanes::one_of(value, &self.registers[group.here().first_register as usize..], lane);
            let lane = group.lanes.lowest();
            let (id, threads) = (read(id, lane), threads.map(|threads| read(threads, lane)));
            if id >= BARRIERS_PER_BLOCK.into()
                || threads.is_some_and(|threads| !threads.is_multiple_of(WARP_SIZE.into()))
            {
                let fault = block.fault(Cause::InvalidBarrier, self.index, lane, instruction.origin);
                return Err(group.trace(fault, program));
            }
            let threads = threads.filter(|&threads| threads != 0);
            let arrival = arrival.get_or_insert(Arrival { id: id as usize, threads, true_predicates: 0 });
            if arrival.id != id as usize {
                return Ok(None);
            }
            if let BarrierKind::Count { predicate, .. } = kind {
                arrival.true_predicates += group.lanes.iter().filter(|&lane| read(predicate, lane) != 0).count() as u32;
            }
        }
        Ok(arrival)
    }
}
