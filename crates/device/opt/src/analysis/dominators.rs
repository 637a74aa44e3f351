//! The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".

use ptxkit_ir::{BasicBlockId, Function, IdVec};
use smallvec::SmallVec;

pub type Edges = IdVec<BasicBlockId, SmallVec<[BasicBlockId; 2]>>;

/// Each block's predecessors, once each and in order.
pub fn predecessors(function: &Function) -> Edges {
    let mut all: Edges = function.blocks.table(SmallVec::new());
    for (id, block) in function.blocks.entries() {
        for successor in block.terminator.successors() {
            if all[successor].last() != Some(&id) {
                all[successor].push(id);
            }
        }
    }
    all
}

pub struct Dominators {
    /// The immediate dominators. The entry is its own, and a block that cannot be reached has none.
    parents: IdVec<BasicBlockId, Option<BasicBlockId>>,
    /// The numbers that a walk of the tree gives to a block and to those below it.
    spans: IdVec<BasicBlockId, std::ops::Range<u32>>,
}

impl Dominators {
    pub fn of(function: &Function) -> Self {
        Self::new(&predecessors(function))
    }

    /// Each block that can be reached has an earlier predecessor that can.
    pub fn new(predecessors: &Edges) -> Self {
        let mut parents = predecessors.table(None);
        parents[BasicBlockId::ENTRY] = Some(BasicBlockId::ENTRY);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for block in predecessors.ids().skip(1) {
                let reached = predecessors[block].iter().copied().filter(|&it| parents[it].is_some());
                // From the last, so that a block with many predecessors walks up the tree only once.
                let parent = reached.rev().reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later].unwrap_or(BasicBlockId::ENTRY);
                    }
                    a
                });
                has_changed |= std::mem::replace(&mut parents[block], parent) != parent;
            }
        }
        let edges = || predecessors.ids().filter_map(|it| Some((it, parents[it].filter(|&parent| parent != it)?)));
        let mut sizes = predecessors.table(1);
        edges().rev().for_each(|(block, parent)| sizes[parent] += sizes[block]);
        let (mut spans, mut next) = (predecessors.table(0..0), predecessors.table(1));
        spans[BasicBlockId::ENTRY] = 0..sizes[BasicBlockId::ENTRY];
        for (block, parent) in edges() {
            let start = next[parent];
            (spans[block], next[parent], next[block]) = (start..start + sizes[block], start + sizes[block], start + 1);
        }
        Self { parents, spans }
    }

    /// Whether every path to `block` goes through `other`. A block dominates itself.
    pub fn dominates(&self, other: BasicBlockId, block: BasicBlockId) -> bool {
        self.parents[block].is_some() && self.spans[other].contains(&self.spans[block].start)
    }

    /// The blocks in an order in which those that one dominates follow it directly.
    pub fn preorder(&self) -> Vec<BasicBlockId> {
        let mut blocks = Vec::from_iter(self.parents.ids().filter(|&block| self.parents[block].is_some()));
        blocks.sort_by_key(|&block| self.spans[block].start);
        blocks
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self, predecessors: &Edges) -> Edges {
        let mut frontiers: Edges = predecessors.table(SmallVec::new());
        for (join, sources) in predecessors.entries().filter(|(_, sources)| sources.len() > 1) {
            for &source in sources {
                let mut block = source;
                while Some(block) != self.parents[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parents[block].unwrap_or(block);
                }
            }
        }
        frontiers
    }
}
