//! Global value numbering, with constant folding, copy propagation and the [identities](super::identities).

use ptxkit_ir::{
    BasicBlockId, Function, IdVec, IntOp, Op, Operation, Reg, Special, Terminator, Value, Width, sign_extend,
};
use rustc_hash::FxHashMap;

use super::identities::{Computations, Simpler};
use crate::analysis::{Definitions, Dominators};
use crate::edit::{reorder, substitute_condition};

/// What makes two pure ops the same.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Compute(Operation, [Value; 3]),
    Special(Special),
    Parameter(u64, Width),
}

/// Leaves what it has replaced for [`super::remove_dead_values`]. Tells whether another round could find more.
pub fn number_values(function: &mut Function) -> bool {
    let (dominators, mut write_counts) = (Dominators::of(function), function.write_counts());
    function.results.iter().for_each(|&reg| write_counts[reg] = 2);
    let is_phi = |value: Value| value.reg().is_some_and(|reg| write_counts[reg] > 1);
    let mut replacements = trivial_phis(function);
    let mut computations = Computations(function.registers.table(None));
    let mut numbered: FxHashMap<Key, (Reg, BasicBlockId)> = FxHashMap::default();
    let mut has_folded_branch = false;
    for id in dominators.preorder() {
        let block = &mut function.blocks[id];
        for op in block.instructions.iter_mut().map(|instruction| &mut instruction.op) {
            op.substitute(|reg| resolve(&replacements, reg));
            fold_offset(op, &computations);
            let &[dst] = op.writes() else { continue };
            if is_phi(Value::Reg(dst)) || op.inputs().any(is_phi) {
                continue;
            }
            if let Op::Compute { operation, args, .. } = op {
                match computations.simplify(*operation, *args) {
                    Simpler::Value(value) => replacements[dst] = Some(value),
                    Simpler::Computation(new, operands) => (*operation, *args) = (new, operands),
                }
                computations.0[dst] = Some((*operation, *args));
            }
            if let Some(key) = key(op).filter(|_| replacements[dst].is_none()) {
                let known = numbered.entry(key).or_insert((dst, id));
                match *known {
                    (same, block) if same != dst && dominators.dominates(block, id) => {
                        replacements[dst] = Some(Value::Reg(same))
                    }
                    _ => *known = (dst, id),
                }
            }
        }
        has_folded_branch |= substitute_condition(&mut block.terminator, |reg| resolve(&replacements, reg));
        if let Terminator::Branch { condition, then, otherwise } = block.terminator
            && let Some(opposite) = computations.negated(Value::Reg(condition)).and_then(Value::reg)
        {
            block.terminator = Terminator::Branch { condition: opposite, then: otherwise, otherwise: then };
        }
    }
    if has_folded_branch {
        reorder(function);
    }
    has_folded_branch || trivial_phis(function).entries().any(|(reg, it)| it.is_some() && replacements[reg].is_none())
}

fn resolve(replacements: &IdVec<Reg, Option<Value>>, reg: Reg) -> Value {
    let next = |value: &Value| replacements[value.reg()?];
    std::iter::successors(Some(Value::Reg(reg)), next).last().unwrap_or(Value::Reg(reg))
}

/// For each phi that has only one source besides itself, that source.
fn trivial_phis(function: &Function) -> IdVec<Reg, Option<Value>> {
    let (definitions, mut found) = (Definitions::of(function), function.registers.table(None));
    for &reg in function.ops().flat_map(Op::writes) {
        let Some(sources) = definitions.phi_sources(reg) else { continue };
        let resolved = sources.map(|(_, value)| value.reg().map_or(value, |source| resolve(&found, source)));
        let mut others = resolved.filter(|&value| value != Value::Reg(reg));
        found[reg] = others.next().filter(|&first| others.all(|other| other == first));
    }
    found
}

fn key(op: &Op) -> Option<Key> {
    match *op {
        Op::Compute { operation, args, .. } => Some(Key::Compute(operation, args)),
        Op::Special { special, .. } => special.is_fixed().then_some(Key::Special(special)),
        Op::Load { access, .. } if op.effects().is_pure => {
            Some(Key::Parameter(access.base.constant()?.wrapping_add_signed(access.offset), access.width))
        }
        _ => None,
    }
}

/// Moves a constant that was added to an address into the offset of its access.
fn fold_offset(op: &mut Op, computations: &Computations) {
    if let Some(access) = op.access_mut()
        && let Some((Operation::Int(IntOp::Add, width), [base, Value::Const(added), _])) = computations.of(access.base)
    {
        (access.base, access.offset) = (base, access.offset.wrapping_add(sign_extend(added, width)));
    }
}
