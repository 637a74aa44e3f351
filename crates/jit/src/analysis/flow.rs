//! Where lanes may be waiting while a block runs.
//!
//! A warp always goes on to the earliest block at which lanes might stand, and skips it if none do. The blocks that
//! are passed over meanwhile are known at compile time, so that this takes no scheduler, only jumps and one mask for
//! each such block. Where nothing waits and the condition is uniform, a branch stays a branch. The idea is that of
//! Moll and Hack, "Partial Control-Flow Linearization", PLDI 2018.

use std::collections::BTreeSet;

use ptxkit_ir::{BlockId, Function, IdVec, Terminator};

use super::{Analysis, Gate, Shape};
use crate::rows::LANES;

#[derive(Default)]
pub struct Flow {
    /// `None` for a block that generated code never comes to.
    pub entries: IdVec<BlockId, Option<Entry>>,
}

/// What may hold when a warp comes to a block.
#[derive(Clone, Default, PartialEq)]
pub struct Entry {
    /// Later blocks, all of them.
    pub waiting: BTreeSet<BlockId>,
    pub may_be_empty: bool,
    /// Whether some of the warp's lanes have exited, or never existed.
    pub may_lack_lanes: bool,
}

/// Where a warp goes once lanes have been sent to some blocks.
pub struct Route {
    pub next: BlockId,
    pub waiting: BTreeSet<BlockId>,
}

static NOWHERE: BTreeSet<BlockId> = BTreeSet::new();

/// Lanes that are sent to such a block are simply dropped.
pub fn is_exit(kernel: &Function, block: BlockId) -> bool {
    let block = &kernel.blocks[block];
    block.instructions.is_empty() && block.terminator.successors().next().is_none()
}

impl Route {
    /// `None` if no lane is left anywhere.
    pub fn new(waiting: &BTreeSet<BlockId>, targets: impl Iterator<Item = BlockId>) -> Option<Self> {
        let mut waiting: BTreeSet<_> = waiting.iter().copied().chain(targets).collect();
        Some(Self { next: waiting.pop_first()?, waiting })
    }
}

impl Flow {
    pub fn of(kernel: &Function, analysis: &Analysis) -> Self {
        let mut flow = Self { entries: kernel.blocks.table(None) };
        let may_lack_lanes = !analysis.rows.threads().is_multiple_of(LANES);
        flow.entries[BlockId::ENTRY] = Some(Entry { may_lack_lanes, ..Entry::default() });
        let mut changed = BTreeSet::from([BlockId::ENTRY]);
        while let Some(block) = changed.pop_first() {
            for (next, arrival) in flow.departures(block, kernel, analysis) {
                let before = flow.entries[next].clone();
                let entry = flow.entries[next].get_or_insert_default();
                entry.waiting.extend(arrival.waiting);
                entry.may_be_empty |= arrival.may_be_empty;
                entry.may_lack_lanes |= arrival.may_lack_lanes;
                changed.extend((flow.entries[next] != before).then_some(next));
            }
        }
        flow
    }

    /// Where lanes may wait once the block's gate has been passed.
    pub fn waiting_during(&self, block: BlockId, gates: &IdVec<BlockId, Gate>) -> &BTreeSet<BlockId> {
        self.entries[block].as_ref().filter(|_| !gates[block].gathers_all()).map_or(&NOWHERE, |entry| &entry.waiting)
    }

    /// Each block that can come next, with what holds on the way there.
    fn departures(&self, block: BlockId, kernel: &Function, analysis: &Analysis) -> Vec<(BlockId, Entry)> {
        let Some(entry) = &self.entries[block] else { return Vec::new() };
        let mut departures = Vec::new();
        let mut depart = |waiting, targets: &[BlockId], may_lose_lanes: bool| {
            let kept: Vec<_> = targets.iter().copied().filter(|&target| !is_exit(kernel, target)).collect();
            if let Some(Route { next, waiting }) = Route::new(waiting, kept.iter().copied()) {
                let may_lack_lanes = entry.may_lack_lanes || may_lose_lanes || kept.len() < targets.len();
                departures.push((next, Entry { waiting, may_be_empty: targets != [next], may_lack_lanes }));
            }
        };
        if entry.may_be_empty {
            depart(&entry.waiting, &[], false);
        }
        let waiting = self.waiting_during(block, &analysis.gates);
        match kernel.blocks[block].terminator {
            _ if analysis.gates[block] == Gate::HandOver => {}
            Terminator::Jump(target) => depart(waiting, &[target], false),
            Terminator::Branch { condition, then, otherwise } => match analysis.shapes[condition] {
                shape if shape == Shape::Unknown || shape.is_uniform() => {
                    [then, otherwise].iter().for_each(|&target| depart(waiting, &[target], false))
                }
                _ => depart(waiting, &[then, otherwise], false),
            },
            Terminator::Return | Terminator::Exit => depart(waiting, &[], true),
        }
        departures
    }
}
