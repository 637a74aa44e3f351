//! The loop tree. In the order of the blocks, each loop is the stretch from its head to its latch.

use ptxkit_ir::{BasicBlockId, Function, IdVec, Terminator};

use super::dominators::Edges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub head: BasicBlockId,
    pub latch: BasicBlockId,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_innermost: bool,
    parent: Option<usize>,
}

pub struct Loops {
    /// Each comes before those inside it.
    all: Vec<Loop>,
    innermost: IdVec<BasicBlockId, Option<usize>>,
}

impl Loops {
    pub fn of(function: &Function) -> Self {
        let (mut all, mut innermost, mut current) = (Vec::<Loop>::new(), function.blocks.table(None), None::<usize>);
        for (id, block) in function.blocks.entries().rev() {
            while let Some(left) = current.map(|index| all[index]).filter(|it| it.head > id) {
                current = left.parent;
            }
            if let Terminator::Jump(head) = block.terminator
                && head <= id
            {
                let depth = current.map_or(1, |parent| all[parent].depth + 1);
                current.into_iter().for_each(|parent| all[parent].is_innermost = false);
                all.push(Loop { head, latch: id, depth, is_innermost: true, parent: current });
                current = Some(all.len() - 1);
            }
            innermost[id] = current;
        }
        Self { all, innermost }
    }

    pub fn iter(&self) -> impl Iterator<Item = Loop> {
        self.all.iter().copied()
    }

    /// The loops that a block is in, innermost first.
    pub fn around(&self, block: BasicBlockId) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&index| self.all[index].parent).map(|index| self.all[index])
    }

    pub fn depth(&self, block: BasicBlockId) -> u32 {
        self.around(block).next().map_or(0, |it| it.depth)
    }
}

impl Loop {
    pub fn contains(self, block: BasicBlockId) -> bool {
        (self.head..=self.latch).contains(&block)
    }

    pub fn blocks(self) -> impl DoubleEndedIterator<Item = BasicBlockId> + Clone {
        (self.head.0..=self.latch.0).map(BasicBlockId)
    }

    /// Whether it can be entered only at its head.
    pub fn is_reducible(self, predecessors: &Edges) -> bool {
        self.blocks().skip(1).all(|block| predecessors[block].iter().all(|&source| self.contains(source)))
    }
}
