//! Builds pruned SSA form, after Cytron et al., "Efficiently Computing Static Single Assignment Form".

use ptxkit_ir::{BasicBlockId, Function, IdVec, Instruction, Op, Reg, Terminator, Value};
use smallvec::SmallVec;

use crate::analysis::{Dominators, predecessors};
use crate::edit::{origin_in, reorder, substitute_condition};

/// The blocks that write a register, and those that read it before they do.
#[derive(Clone, Default)]
struct Mentions {
    writers: SmallVec<[BasicBlockId; 2]>,
    readers: SmallVec<[BasicBlockId; 2]>,
    write_count: u32,
}

/// A phi for the old register `variable`.
#[derive(Clone, Copy)]
struct Phi {
    variable: Reg,
    register: Reg,
}

/// Takes any function, whose blocks need not be in order. A register that is read before any write is zero.
pub fn construct(function: &mut Function) {
    reorder(function);
    function.zeroed.clear();
    let variable_count = function.registers.len();
    detach_results(function);
    let (edges, mentions) = (predecessors(function), mentions(function, variable_count));
    let dominators = Dominators::new(&edges);
    let frontiers = dominators.frontiers(&edges);
    let mut phis = function.blocks.table(Vec::new());
    let mut is_variable = function.registers.table(false);
    // For each block, the last register that it was found to write, to have live, and to have been visited for.
    let [mut writes, mut is_live, mut was_visited] = [(); 3].map(|()| function.blocks.table(None));
    for (variable, Mentions { writers, readers, write_count }) in mentions.entries() {
        let is_below = |&reader: &BasicBlockId| reader != writers[0] && dominators.dominates(writers[0], reader);
        if *write_count == 1 && readers.iter().all(is_below) {
            continue;
        }
        is_variable[variable] = true;
        let mark = Some(variable);
        writers.iter().for_each(|&block| writes[block] = mark);
        let mut pending = readers.to_vec();
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut is_live[block], mark) != mark {
                pending.extend(edges[block].iter().filter(|&&source| writes[source] != mark));
            }
        }
        pending.extend_from_slice(writers);
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                if is_live[join] == mark && std::mem::replace(&mut was_visited[join], mark) != mark {
                    phis[join].push(Phi { variable, register: function.registers.push(function.registers[variable]) });
                    pending.push(join);
                }
            }
        }
    }
    rename(function, &dominators, &phis, &is_variable);
    reorder(function);
}

/// Gives the function new result registers, which are written just before each return and nowhere else.
fn detach_results(function: &mut Function) {
    for index in 0..function.results.len() {
        let (old, width) = (function.results[index], function.registers[function.results[index]]);
        function.results[index] = function.registers.push(width);
        for id in function.blocks.ids() {
            if function.blocks[id].terminator == Terminator::Return {
                let (op, origin) =
                    (Op::moving(function.results[index], Value::Reg(old), width), origin_in(function, id));
                function.blocks[id].instructions.push(Instruction { op, origin });
            }
        }
    }
}

/// Of the first `count` registers.
fn mentions(function: &Function, count: usize) -> IdVec<Reg, Mentions> {
    let mut all = function.registers.table(Mentions::default());
    let mut mention = |reg: Reg, block: BasicBlockId, is_write: bool| {
        let it = &mut all[reg];
        it.write_count += u32::from(is_write);
        if it.writers.last() != Some(&block) {
            let list = if is_write { &mut it.writers } else { &mut it.readers };
            list.extend((list.last() != Some(&block)).then_some(block));
        }
    };
    function.parameters.iter().for_each(|&reg| mention(reg, BasicBlockId::ENTRY, true));
    for (id, block) in function.blocks.entries() {
        for op in block.instructions.iter().map(|instruction| &instruction.op) {
            op.reads().for_each(|reg| mention(reg, id, false));
            op.writes().iter().for_each(|&reg| mention(reg, id, true));
        }
        block.terminator.condition().into_iter().for_each(|reg| mention(reg, id, false));
    }
    all.iter_mut().take(count).map(std::mem::take).collect()
}

/// Gives each write of a variable a register of its own, and adds the moves of the phis.
fn rename(
    function: &mut Function,
    dominators: &Dominators,
    phis: &IdVec<BasicBlockId, Vec<Phi>>,
    is_variable: &IdVec<Reg, bool>,
) {
    let is_variable = |reg: Reg| is_variable.get(reg.0 as usize) == Some(&true);
    let mut current = function.registers.table(Value::ZERO);
    function.parameters.iter().for_each(|&reg| current[reg] = Value::Reg(reg));
    // What the blocks above this one have replaced in `current`.
    let mut replaced: Vec<(BasicBlockId, Reg, Value)> = Vec::new();
    for id in dominators.preorder() {
        while let Some((_, variable, earlier)) = replaced.pop_if(|(block, ..)| !dominators.dominates(*block, id)) {
            current[variable] = earlier;
        }
        let origin = origin_in(function, id);
        let Function { registers, blocks, .. } = function;
        let moving = |dst, value, width| Instruction { op: Op::moving(dst, value, width), origin };
        let reads = phis[id].iter().map(|phi| moving(phi.variable, Value::Reg(phi.register), registers[phi.variable]));
        let block = &mut blocks[id];
        block.instructions.splice(0..0, reads);
        for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
            op.substitute(|reg| if is_variable(reg) { current[reg] } else { Value::Reg(reg) });
            for reg in op.writes_mut().iter_mut().filter(|reg| is_variable(**reg)) {
                let variable = std::mem::replace(reg, registers.push(registers[*reg]));
                replaced.push((id, variable, std::mem::replace(&mut current[variable], Value::Reg(*reg))));
            }
        }
        substitute_condition(
            &mut block.terminator,
            |reg| if is_variable(reg) { current[reg] } else { Value::Reg(reg) },
        );
        let outgoing = block.terminator.successors().flat_map(|successor| &phis[successor]);
        block
            .instructions
            .extend(outgoing.map(|phi| moving(phi.register, current[phi.variable], registers[phi.register])));
    }
}
