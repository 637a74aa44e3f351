//! Orders a function's blocks so that lanes which diverge meet again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::{BasicBlock, BasicBlockId, Function, Id, IdVec, Terminator};

/// The most that a function's loops may have of blocks, each counted once for each loop that it is in.
pub const MOST_BLOCKS_IN_LOOPS: usize = 4_000_000;

/// The function is over [`MOST_BLOCKS_IN_LOOPS`], and is left half ordered.
#[derive(Debug)]
pub struct TooTangled;

/// Drops unreachable blocks and sorts the rest: each loop is contiguous and ends in a block that only jumps back to
/// its head, and every other edge goes forwards.
///
/// Both engines always run the earliest block at which some lanes stand. In this order, that makes lanes wait for
/// each other wherever their paths join. Irreducible loops need no special care.
pub fn order_blocks(function: &mut Function) -> Result<(), TooTangled> {
    let blocks = &mut function.blocks;
    skip_empty_blocks(blocks);
    let (mut order, mut budget) = (Vec::new(), MOST_BLOCKS_IN_LOOPS);
    // The groups of blocks still to place, the next one last.
    let mut groups = components(blocks, &reachable(blocks));
    while let Some(group) = groups.pop() {
        let head = group[0];
        if group.len() == 1 && blocks[head].terminator.successors().all(|successor| successor != head) {
            order.push(head);
            continue;
        }
        budget = budget.checked_sub(group.len()).ok_or(TooTangled)?;
        let latch = blocks.push(BasicBlock::empty(Terminator::Jump(head)));
        for &block in &group {
            blocks[block].terminator.retarget(|target| if target == head { latch } else { target });
        }
        groups.push(vec![latch]);
        groups.extend(components(blocks, &group));
    }

    let mut new_ids = blocks.table(BasicBlockId::ENTRY);
    for (index, &block) in order.iter().enumerate() {
        new_ids[block] = BasicBlockId::new(index);
    }
    let mut renumbered = |block: BasicBlockId| {
        let mut block = std::mem::replace(&mut blocks[block], BasicBlock::empty(Terminator::Exit));
        block.terminator.retarget(|target| new_ids[target]);
        block
    };
    function.blocks = order.into_iter().map(&mut renumbered).collect();
    Ok(())
}

fn skip_empty_blocks(blocks: &mut IdVec<BasicBlockId, BasicBlock>) {
    // Empty blocks can form an endless loop, which has to stay.
    const LONGEST_CHAIN: usize = 16;
    for block in blocks.ids() {
        let mut terminator = blocks[block].terminator;
        terminator.retarget(|mut target| {
            for _ in 0..LONGEST_CHAIN {
                match &blocks[target] {
                    BasicBlock { instructions, terminator: Terminator::Jump(next) } if instructions.is_empty() => {
                        target = *next
                    }
                    _ => break,
                }
            }
            target
        });
        // Compilers send every return to one block, which would hide that a path is a dead end.
        if let Terminator::Jump(target) = terminator
            && blocks[target].is_bare_end()
        {
            terminator = blocks[target].terminator;
        }
        blocks[block].terminator = terminator;
    }
}

/// In depth-first order, in which a loop's head comes before the rest of it.
fn reachable(blocks: &IdVec<BasicBlockId, BasicBlock>) -> Vec<BasicBlockId> {
    let (mut found, mut seen, mut stack) = (Vec::new(), blocks.table(false), vec![BasicBlockId::ENTRY]);
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut seen[block], true) {
            found.push(block);
            stack.extend(blocks[block].terminator.successors());
        }
    }
    found
}

/// The strongly connected components among `members`, the topologically first one last. Each keeps the order of
/// `members`.
fn components(blocks: &IdVec<BasicBlockId, BasicBlock>, members: &[BasicBlockId]) -> Vec<Vec<BasicBlockId>> {
    let mut graph = DiGraph::<BasicBlockId, ()>::new();
    let nodes: FxHashMap<BasicBlockId, NodeIndex> =
        members.iter().map(|&block| (block, graph.add_node(block))).collect();
    for block in members {
        for successor in blocks[*block].terminator.successors().filter_map(|successor| nodes.get(&successor)) {
            graph.add_edge(nodes[block], *successor, ());
        }
    }
    let mut components = kosaraju_scc(&graph);
    let mut component_of = vec![0; members.len()];
    for (index, component) in components.iter_mut().enumerate() {
        component.sort();
        component.iter().for_each(|node| component_of[node.index()] = index);
    }
    let mut unplaced_predecessors = vec![0; components.len()];
    for edge in graph.raw_edges() {
        let (from, to) = (component_of[edge.source().index()], component_of[edge.target().index()]);
        unplaced_predecessors[to] += usize::from(from != to);
    }

    // Dead ends go first, so that lanes which leave early are gone before the others reach a barrier.
    let rank = |index: usize| {
        let head = graph[components[index][0]];
        Reverse((blocks[head].terminator.successors().next().is_some(), head, index))
    };
    let mut ready: BinaryHeap<_> =
        (0..components.len()).filter(|&index| unplaced_predecessors[index] == 0).map(rank).collect();
    let mut sorted = Vec::new();
    while let Some(Reverse((.., index))) = ready.pop() {
        sorted.push(components[index].iter().map(|&node| graph[node]).collect());
        for successor in components[index].iter().flat_map(|&node| graph.neighbors(node)) {
            let next = component_of[successor.index()];
            if next != index {
                unplaced_predecessors[next] -= 1;
                if unplaced_predecessors[next] == 0 {
                    ready.push(rank(next));
                }
            }
        }
    }
    sorted.reverse();
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Instruction, Op, OriginId, Reg};

    /// Orders a graph given as successor lists, and names the blocks by their old numbers, with `^` for a latch.
    fn ordered(graph: &[&[u32]]) -> String {
        let block = |(index, successors): (usize, &&[u32])| BasicBlock {
            instructions: vec![Instruction { op: Op::Sleep, origin: OriginId::new(index) }],
            terminator: match **successors {
                [next] => Terminator::Jump(BasicBlockId(next)),
                [a, b] => Terminator::Branch { condition: Reg(0), then: BasicBlockId(a), otherwise: BasicBlockId(b) },
                _ => Terminator::Exit,
            },
        };
        let mut function = Function { blocks: graph.iter().enumerate().map(block).collect(), ..Function::default() };
        order_blocks(&mut function).unwrap();
        let name =
            |block: &BasicBlock| block.instructions.first().map_or("^".to_owned(), |first| first.origin.0.to_string());
        function.blocks.iter().map(name).collect()
    }

    #[test]
    fn a_join_follows_both_sides_and_unreachable_blocks_go() {
        assert_eq!(ordered(&[&[2, 3], &[], &[1], &[1], &[1]]), "0231");
    }

    #[test]
    fn loops_are_contiguous_and_end_in_their_latch() {
        assert_eq!(ordered(&[&[4], &[], &[2, 3], &[4], &[2, 1]]), "042^3^1");
    }

    #[test]
    fn a_loop_with_two_entries_gets_one_head() {
        assert_eq!(ordered(&[&[1, 2], &[2], &[1, 3], &[]]), "021^3");
    }
}
