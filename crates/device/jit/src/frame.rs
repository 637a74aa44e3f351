//! The memory through which generated code and Rust exchange a warp's state.
//!
//! A warp that stops writes its frame: the number of the stop, a mask for each of that stop's blocks, and the
//! registers that are live there. An instruction that is left to Rust passes its operands in a scratch area instead.

use fixedbitset::FixedBitSet;
use ptxkit_ir::{BasicBlockId, Function, Id, IdVec, Instruction, Reg, Width};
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
    /// The block with the safepoint, and then those at which other lanes may wait.
    pub blocks: Vec<BasicBlockId>,
    pub deoptimises: bool,
    /// What is live at any of `blocks`.
    pub live: Vec<Reg>,
    /// Those of `live` whose slots may be out of date.
    pub unsaved: Vec<Reg>,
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
        let mut stops = Vec::new();
        for (block, entry) in
            analysis.flow.entries.entries().filter_map(|(block, entry)| Some((block, entry.as_ref()?)))
        {
            let safepoint = analysis.safepoints[block];
            if safepoint == Safepoint::Barrier {
                let live: Vec<Reg> = analysis.live_in(block).collect();
                let unsaved = live.iter().copied().filter(|reg| written[block].contains(reg.index())).collect();
                stops.push(Stop { blocks: vec![block], deoptimises: false, live, unsaved });
            }
            let may_deoptimise = match safepoint {
                Safepoint::None => false,
                Safepoint::Barrier | Safepoint::Collective { .. } => !entry.waiting.is_empty(),
                Safepoint::Wait { .. } | Safepoint::Deoptimise => true,
            };
            if may_deoptimise {
                let blocks: Vec<_> = [block].into_iter().chain(entry.waiting.iter().copied()).collect();
                let live: std::collections::BTreeSet<Reg> =
                    blocks.iter().flat_map(|&block| analysis.live_in(block)).collect();
                let live = Vec::from_iter(live);
                stops.push(Stop { blocks, deoptimises: true, unsaved: live.clone(), live });
            }
        }

        // What only a deoptimisation needs goes last, so that it does not spread out what barriers use.
        let mut saved: Vec<(bool, Reg)> =
            stops.iter().flat_map(|stop| stop.live.iter().map(|&reg| (stop.deoptimises, reg))).collect();
        saved.sort_by_key(|&(deoptimises, reg)| (deoptimises, analysis.shapes[reg].linear().is_none()));
        let mut end = mask_offset(stops.iter().map(|stop| stop.blocks.len()).max().unwrap_or(0));
        let mut slots = kernel.registers.table(None);
        for (_, reg) in saved {
            slots[reg]
                .get_or_insert_with(|| Slot::at(&mut end, kernel.registers[reg], analysis.shapes[reg], analysis.rows));
        }
        // An odd number of cache lines keeps the warps' frames from competing for the same sets.
        Self { size: end.next_multiple_of(VECTOR_ALIGN) | VECTOR_ALIGN, slots, stops }
    }

    /// The number that a warp's frame holds when it has stopped at the safepoint of `block`.
    pub fn stop_at(&self, block: BasicBlockId, deoptimises: bool) -> Option<(u32, &Stop)> {
        let index =
            self.stops.binary_search_by_key(&(block, deoptimises), |stop| (stop.blocks[0], stop.deoptimises)).ok()?;
        Some((FIRST_STOP + index as u32, &self.stops[index]))
    }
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
