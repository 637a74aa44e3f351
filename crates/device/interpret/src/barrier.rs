//! The numbered barriers of a block. PTX ISA, "bar, barrier".
//!
//! A warp arrives as a whole, once all its live lanes have, and counts as 32 threads however many it has.

use ptxkit_ir::{BarrierKind, Id, Op, Program};
use ptxkit_target::limits::{BARRIERS_PER_BLOCK, WARP_SIZE};
use ptxkit_warp::{Cause, Fault, LaneMask, Lanes, ThreadBlock};

use crate::compiled::Answer;
use crate::group::State;
use crate::warp::Warp;
use crate::{Code, Observed};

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

/// What a warp brings to a barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival {
    id: usize,
    threads: Option<u64>,
    true_predicates: u32,
    waits: bool,
}

impl Arrival {
    /// That of some lanes at a barrier instruction.
    pub fn of(barrier: &Op, lanes: LaneMask, registers: &[Lanes]) -> Result<Self, Cause> {
        let &Op::Barrier { kind, id, threads, .. } = barrier else { return Err(Cause::InvalidBarrier) };
        let read = |value, lane| Lanes::one_of(value, registers, lane);
        let (id, threads) = (read(id, lanes.lowest()), threads.map(|threads| read(threads, lanes.lowest())));
        if id >= BARRIERS_PER_BLOCK.into() || threads.is_some_and(|threads| !threads.is_multiple_of(WARP_SIZE.into())) {
            return Err(Cause::InvalidBarrier);
        }
        let true_predicates = match kind {
            BarrierKind::Count { predicate, .. } => {
                lanes.iter().filter(|&lane| read(predicate, lane) != 0).count() as u32
            }
            BarrierKind::Wait | BarrierKind::Arrive => 0,
        };
        Ok(Self {
            id: id as usize,
            threads: threads.filter(|&threads| threads != 0),
            true_predicates,
            waits: !matches!(kind, BarrierKind::Arrive),
        })
    }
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
        codes: &[Code<'_>],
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
        let Warp { groups, code, answer, .. } = &mut warps[index];
        for group in groups {
            let goes_on = |op: &Op| matches!(op, Op::Barrier { kind: BarrierKind::Arrive, .. });
            if answer.is_some() && !arrival.waits {
                group.state = State::Ready;
            } else if answer.is_none()
                && !group.is_at_plain_barrier
                && goes_on(&group.instruction(codes[*code].program).op)
            {
                group.release();
            } else {
                barrier.waiting_warps |= 1 << index;
            }
        }
        if arrival.threads.is_some_and(|threads| barrier.arrived_threads >= threads) || barrier.holds_all(warps) {
            barrier.release(arrival.id, warps, codes, observer);
        }
    }

    /// PTX ISA, "exit": a barrier that waits only for threads that have exited is released.
    pub fn release_all_complete(&mut self, warps: &mut [Warp], codes: &[Code<'_>], mut observer: Observed<'_, '_>) {
        for (id, barrier) in self.all.iter_mut().enumerate().take(self.used) {
            if barrier.holds_all(warps) {
                barrier.release(id, warps, codes, observer.as_deref_mut());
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

    fn release(&mut self, id: usize, warps: &mut [Warp], codes: &[Code<'_>], observer: Observed<'_, '_>) {
        if let Some(observer) = observer {
            observer.released(id, self.waiting_warps);
        }
        for warp in warps.iter_mut().filter(|warp| self.holds(warp)) {
            if let Some(answer) = &mut warp.answer {
                (*answer, warp.groups[0].state) = (Answer::Count(self.true_predicates), State::Ready);
            }
            for group in warp.groups.iter_mut().filter(|group| matches!(group.state, State::AtBarrier)) {
                for dst in if group.is_at_plain_barrier {
                    &[]
                } else {
                    group.instruction(codes[warp.code].program).op.writes()
                } {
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
            return Ok(Some(Arrival { id: 0, threads: None, true_predicates: 0, waits: true }));
        }
        self.any_arrival(program, block)
    }

    #[inline(never)]
    fn any_arrival(&self, program: &Program, block: &ThreadBlock<'_>) -> Result<Option<Arrival>, Box<Fault>> {
        let mut arrival: Option<Arrival> = None;
        for group in &self.groups {
            let instruction = group.instruction(program);
            let Op::Barrier { .. } = instruction.op else { return Ok(None) };
            let own =
                Arrival::of(&instruction.op, group.lanes, &self.registers[group.here().first_register as usize..]);
            let own = own.map_err(|cause| {
                group.trace(block.fault(cause, self.index, group.lanes.lowest(), instruction.origin), program)
            })?;
            let all = arrival.get_or_insert(Arrival { true_predicates: 0, ..own });
            if all.id != own.id {
                return Ok(None);
            }
            all.true_predicates += own.true_predicates;
        }
        Ok(arrival)
    }
}
