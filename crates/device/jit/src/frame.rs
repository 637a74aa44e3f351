//! The memory through which generated code and Rust exchange a warp's state.
//!
//! A warp that stops writes its frame: the number of the stop, a mask for each of that stop's blocks, and the
//! registers that are live there. An instruction that is left to Rust passes its operands in a scratch area instead.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use ptxkit_ir::{BasicBlockId, Function, Id, IdVec, Instruction, Reg, Terminator, Width};
use ptxkit_warp::{LaneMask, Lanes};

use crate::analysis::{Analysis, Safepoint, Shape};
use crate::rows::{LANES, Rows};

/// What a frame's first word holds. Stop `n` is `FIRST_STOP + n`.
pub const NOT_STARTED: u32 = 0;
pub const ENDED: u32 = 1;
pub const FIRST_STOP: u32 = 2;

pub const VECTOR_ALIGN: u32 = 64;

pub struct FrameLayout {
    pub size: u32,
    pub slots: IdVec<Reg, Option<Slot>>,
    pub stops: Vec<Stop>,
}

/// A place at which a warp can be found after generated code has left it.
pub struct Stop {
    /// The basic block with the safepoint, and then those at which other lanes may wait.
    pub blocks: Vec<BasicBlockId>,
    pub reason: Reason,
    /// For each of `blocks`, whether lanes that are held there might be what the first ones wait for.
    pub may_starve: Vec<bool>,
    /// What is live at any of `blocks`.
    pub live: Vec<Reg>,
    /// Those of `live` whose slots may be out of date.
    pub unsaved: Vec<Reg>,
}

/// Why a warp stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It waits for the other warps, which the same call goes on to run.
    Barrier,
    /// It has spent its spin budget. The call returns once the other warps have had their turn, and can be resumed.
    Spin,
    Deoptimise,
}

/// Where a register lies. A vector is packed, with predicates as a mask. Each scalar takes eight bytes, the bases
/// first and then any narrow ones.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: u32,
    pub width: Width,
    pub shape: Shape,
}

/// An instruction that Rust carries out for generated code. Its register `n` is in `slots[n]`, the inputs first.
pub struct SlowStep {
    pub instruction: Instruction,
    pub slots: Vec<Slot>,
    pub input_count: usize,
    pub scratch_bytes: u32,
}

/// The offset of mask `index` of a stop.
pub fn mask_offset(index: usize) -> u32 {
    4 + 4 * index as u32
}

impl FrameLayout {
    pub fn new(kernel: &Function, analysis: &Analysis) -> Self {
        let written = written_since_barrier(kernel, analysis);
        let sleeps = kernel.ops().any(|op| op.effects().sleeps);
        let mut stops = Vec::new();
        for (block, entry) in
            analysis.flow.entries.entries().filter_map(|(block, entry)| Some((block, entry.as_ref()?)))
        {
            let safepoint = analysis.safepoints[block];
            let mut add = |reason, blocks: Vec<BasicBlockId>| {
                let live = Vec::from_iter(BTreeSet::from_iter(blocks.iter().flat_map(|&it| analysis.live_in(it))));
                let is_unsaved = |reg: &Reg| reason != Reason::Barrier || written[block].contains(reg.index());
                let unsaved = live.iter().copied().filter(is_unsaved).collect();
                let may_starve = blocks.iter().map(|&it| it != block && may_do_work(kernel, analysis, it)).collect();
                stops.push(Stop { blocks, reason, may_starve, live, unsaved });
            };
            if safepoint == Safepoint::Barrier {
                add(Reason::Barrier, vec![block]);
            }
            let reason = match safepoint {
                Safepoint::None => continue,
                Safepoint::Barrier | Safepoint::Collective { .. } if entry.waiting.is_empty() => continue,
                // The interpreter lets a thread that sleeps give its core away.
                Safepoint::Wait { .. } if !sleeps => Reason::Spin,
                Safepoint::Barrier | Safepoint::Collective { .. } | Safepoint::Wait { .. } | Safepoint::Deoptimise => {
                    Reason::Deoptimise
                }
            };
            add(reason, [block].into_iter().chain(entry.waiting.iter().copied()).collect());
        }

        // What only the rare stops need goes last, so that it does not spread out what barriers use.
        let mut saved: Vec<(bool, Reg)> =
            stops.iter().flat_map(|stop| stop.live.iter().map(|&reg| (stop.reason != Reason::Barrier, reg))).collect();
        saved.sort_by_key(|&(is_rare, reg)| (is_rare, analysis.shapes[reg].linear().is_none()));
        let mut end = mask_offset(stops.iter().map(|stop| stop.blocks.len()).max().unwrap_or(0));
        let mut slots = kernel.registers.table(None);
        for (_, reg) in saved {
            slots[reg]
                .get_or_insert_with(|| Slot::at(&mut end, kernel.registers[reg], analysis.shapes[reg], analysis.rows));
        }
        // An odd number of cache lines keeps the warps' frames from competing for the same sets.
        Self { size: end.next_multiple_of(VECTOR_ALIGN) | VECTOR_ALIGN, slots, stops }
    }

    /// Each stop, with the number that a warp's frame holds when it is there.
    pub fn numbered_stops(&self) -> impl Iterator<Item = (u32, &Stop)> {
        (FIRST_STOP..).zip(&self.stops)
    }

    /// The stops at the safepoint of `block`, with their numbers. That for a barrier comes first.
    pub fn stops_at(&self, block: BasicBlockId) -> impl Iterator<Item = (u32, &Stop)> {
        let first = self.stops.partition_point(|stop| stop.blocks[0] < block);
        (FIRST_STOP + first as u32..).zip(&self.stops[first..]).take_while(move |(_, stop)| stop.blocks[0] == block)
    }
}

/// Whether lanes that go on from `block` may do more than compute, before they come to a barrier or end.
fn may_do_work(kernel: &Function, analysis: &Analysis, mut block: BasicBlockId) -> bool {
    while analysis.safepoints[block] != Safepoint::Barrier {
        let code = &kernel.blocks[block];
        match code.terminator {
            _ if code.instructions.iter().any(|instruction| !instruction.op.effects().is_pure) => return true,
            Terminator::Jump(next) if next > block => block = next,
            Terminator::Jump(_) | Terminator::Branch { .. } => return true,
            Terminator::Return | Terminator::Exit => break,
        }
    }
    false
}

/// For each block, the registers that may have been written since the thread last passed a barrier.
fn written_since_barrier(kernel: &Function, analysis: &Analysis) -> IdVec<BasicBlockId, FixedBitSet> {
    let mut written = kernel.blocks.table(FixedBitSet::with_capacity(kernel.registers.len()));
    let mut has_changed = analysis.safepoints.contains(&Safepoint::Barrier);
    while std::mem::take(&mut has_changed) {
        for (id, block) in kernel.blocks.entries() {
            let mut after = written[id].clone();
            if analysis.safepoints[id] == Safepoint::Barrier {
                after.clear();
            }
            after.extend(
                block.instructions.iter().flat_map(|instruction| instruction.op.writes()).map(|reg| reg.index()),
            );
            for successor in block.terminator.successors() {
                has_changed |= !after.is_subset(&written[successor]);
                written[successor].union_with(&after);
            }
        }
    }
    written
}

impl Slot {
    /// A slot at or after `end`, which moves past it.
    pub fn at(end: &mut u32, width: Width, shape: Shape, rows: Rows) -> Self {
        let (size, align) = match shape.linear() {
            Some(linear) => (8 * linear.base_count(rows) as u32 * (1 + u32::from(linear.wrap.is_some())), 8),
            None if width == Width::Pred => (4, 4),
            None => (width.bytes() * LANES, VECTOR_ALIGN),
        };
        let offset = end.next_multiple_of(align);
        *end = offset + size;
        Self { offset, width, shape }
    }

    pub fn read(&self, memory: &[u8], rows: Rows) -> Lanes {
        let bytes = &memory[self.offset as usize..];
        let Some(linear) = self.shape.linear() else {
            return match self.width {
                Width::Pred => Lanes::from_fn(|lane| LaneMask(element::<4>(bytes, 0) as u32).has(lane).into()),
                Width::B8 => unpack::<1>(bytes),
                Width::B16 => unpack::<2>(bytes),
                Width::B32 => unpack::<4>(bytes),
                Width::B64 => unpack::<8>(bytes),
            };
        };
        let (mut lanes, bases) = (Lanes::default(), linear.base_count(rows));
        for (row, lanes) in lanes.chunks_mut(rows.length as usize).enumerate() {
            let (base, narrow) =
                (element::<8>(bytes, row % bases), linear.wrap.map_or(0, |_| element::<8>(bytes, bases + row % bases)));
            (0..).zip(lanes).for_each(|(x, lane)| *lane = linear.value_at(x, base, narrow) & self.width.mask());
        }
        lanes
    }

    /// The slot of a result is a vector, or uniform.
    pub fn write(&self, memory: &mut [u8], lanes: &Lanes, active: LaneMask) {
        let bytes = &mut memory[self.offset as usize..];
        match (self.shape, self.width) {
            (Shape::Linear(_), _) => pack::<8>(bytes, &[lanes[active.lowest()]]),
            (_, Width::Pred) => pack::<4>(bytes, &[LaneMask::from_fn(|lane| lanes[lane] != 0).0.into()]),
            (_, Width::B8) => pack::<1>(bytes, &lanes.0),
            (_, Width::B16) => pack::<2>(bytes, &lanes.0),
            (_, Width::B32) => pack::<4>(bytes, &lanes.0),
            (_, Width::B64) => pack::<8>(bytes, &lanes.0),
        }
    }
}

/// Number `index` of the `N`-byte integers in `bytes`.
pub fn element<const N: usize>(bytes: &[u8], index: usize) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes[index * N..][..N]);
    u64::from_le_bytes(word)
}

fn unpack<const N: usize>(bytes: &[u8]) -> Lanes {
    let bytes = &bytes[..N * LANES as usize];
    Lanes::from_fn(|lane| element::<N>(bytes, lane))
}

fn pack<const N: usize>(bytes: &mut [u8], values: &[u64]) {
    for (chunk, value) in bytes[..N * values.len()].chunks_exact_mut(N).zip(values) {
        chunk.copy_from_slice(&value.to_le_bytes()[..N]);
    }
}
