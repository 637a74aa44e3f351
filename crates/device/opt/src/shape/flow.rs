//! Where lanes may be waiting while a block runs.
//!
//! A gang always goes on to the earliest block at which lanes might stand, and skips it if none do. The blocks that
//! are passed over meanwhile are known at compile time, so that this takes no scheduler, only jumps and one mask for
//! each such block. Where nothing waits and the condition is uniform, a branch stays a branch. The idea is that of
//! Moll and Hack, "Partial Control-Flow Linearization", PLDI 2018.

use std::collections::BTreeSet;

use ptxkit_ir::{BasicBlockId, Function, IdVec, Terminator};

use super::{Safepoint, Shape, Shapes};

pub struct Flow {
    /// `None` for a block that generated code never comes to.
    pub entries: IdVec<BasicBlockId, Option<Entry>>,
}

/// What may hold when a gang comes to a block.
#[derive(Clone, Default, PartialEq)]
pub struct Entry {
    /// Later blocks, all of them.
    pub waiting: BTreeSet<BasicBlockId>,
    pub may_be_empty: bool,
    /// Whether some of the gang's lanes have exited, or never existed.
    pub may_lack_lanes: bool,
}

/// Where a gang goes once lanes have been sent to some blocks.
pub struct Route {
    pub next: BasicBlockId,
    pub waiting: BTreeSet<BasicBlockId>,
}

static NOWHERE: BTreeSet<BasicBlockId> = BTreeSet::new();

impl Route {
    /// `None` if no lane is left anywhere.
    pub fn new(waiting: &BTreeSet<BasicBlockId>, targets: impl Iterator<Item = BasicBlockId>) -> Option<Self> {
        let mut waiting: BTreeSet<_> = waiting.iter().copied().chain(targets).collect();
        Some(Self { next: waiting.pop_first()?, waiting })
    }
}

impl Flow {
    pub fn at_start(function: &Function, may_lack_lanes: bool) -> Self {
        let mut entries = function.blocks.table(None);
        entries[BasicBlockId::ENTRY] = Some(Entry { may_lack_lanes, ..Entry::default() });
        Self { entries }
    }

    /// Adds one more way to come to a block, and says whether that is news.
    pub fn arrive(&mut self, block: BasicBlockId, arrival: Entry) -> bool {
        let before = self.entries[block].clone();
        let entry = self.entries[block].get_or_insert_default();
        entry.waiting.extend(arrival.waiting);
        entry.may_be_empty |= arrival.may_be_empty;
        entry.may_lack_lanes |= arrival.may_lack_lanes;
        self.entries[block] != before
    }

    /// Where lanes may wait once the block's safepoint has been passed.
    pub fn waiting_during(
        &self,
        block: BasicBlockId,
        safepoints: &IdVec<BasicBlockId, Safepoint>,
    ) -> &BTreeSet<BasicBlockId> {
        self.entries[block]
            .as_ref()
            .filter(|_| !safepoints[block].gathers_all())
            .map_or(&NOWHERE, |entry| &entry.waiting)
    }

    /// Each block that can come next, with what holds on the way there. Lanes sent to a bare end are dropped.
    pub fn departures(&self, block: BasicBlockId, function: &Function, shapes: &Shapes) -> Vec<(BasicBlockId, Entry)> {
        let Some(entry) = &self.entries[block] else { return Vec::new() };
        let mut departures = Vec::new();
        let mut depart = |waiting, targets: &[BasicBlockId], may_lose_lanes: bool| {
            let kept: Vec<_> = targets.iter().copied().filter(|&target| !shapes.drops(function, target)).collect();
            if let Some(Route { next, waiting }) = Route::new(waiting, kept.iter().copied()) {
                let may_lack_lanes = entry.may_lack_lanes || may_lose_lanes || kept.len() < targets.len();
                departures.push((next, Entry { waiting, may_be_empty: targets != [next], may_lack_lanes }));
            }
        };
        if entry.may_be_empty {
            depart(&entry.waiting, &[], false);
        }
        let waiting = self.waiting_during(block, &shapes.safepoints);
        match function.blocks[block].terminator {
            _ if shapes.safepoints[block] == Safepoint::Deoptimise => {}
            Terminator::Jump(target) => depart(waiting, &[target], false),
            Terminator::Branch { condition, then, otherwise } => match shapes.of_reg(condition) {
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
