//! Finds the accesses that go by the same pointer. They share one remembered range, and so one set of bounds.
//!
//! A wrong guess would only cost time, since every access is still checked.

use std::mem::discriminant;

use ptxkit_ir::{Function, IdVec, IntOp, Op, Operation, Reg, SiteId, Space, Special, Value, Width};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Unwritten,
    /// Something that is added to a pointer.
    Distance,
    /// By its offset.
    Parameter(u64),
    Variable(u32),
    Unknown,
}

/// For each access with a known origin, the first one that has the same and wants the same of its range.
pub fn range_holders(kernel: &Function) -> FxHashMap<SiteId, SiteId> {
    let (origins, mut first, mut holders) = (origins(kernel), FxHashMap::default(), FxHashMap::default());
    for op in kernel.ops() {
        if let Some(access) = op.access()
            && let Some(origin @ (Origin::Parameter(_) | Origin::Variable(_))) = access.base.reg().map(|it| origins[it])
        {
            let kind = (
                origin,
                discriminant(op),
                discriminant(&access.space),
                access.width.bits(),
                access.count,
                access.is_widened,
            );
            holders.insert(access.site, *first.entry(kind).or_insert(access.site));
        }
    }
    holders
}

fn origins(kernel: &Function) -> IdVec<Reg, Origin> {
    let (mut origins, mut has_changed) = (kernel.registers.table(Origin::Unwritten), true);
    while std::mem::take(&mut has_changed) {
        for op in kernel.ops() {
            for (index, &reg) in (0..).zip(op.writes()).filter(|&(_, &reg)| kernel.registers[reg] == Width::B64) {
                let joined = match (origins[reg], written(op, index, &origins)) {
                    (Origin::Unwritten, origin) | (origin, Origin::Unwritten) => origin,
                    (old, new) if old == new => old,
                    _ => Origin::Unknown,
                };
                has_changed |= std::mem::replace(&mut origins[reg], joined) != joined;
            }
        }
    }
    origins
}

/// Of the op's result with this index.
fn written(op: &Op, index: u64, origins: &IdVec<Reg, Origin>) -> Origin {
    let of = |value: Value| value.reg().map_or(Origin::Distance, |reg| origins[reg]);
    match *op {
        Op::Load { ref access, .. } if access.space == Space::Param => {
            access.parameter_offset(u64::MAX).map_or(Origin::Unknown, |offset| Origin::Parameter(offset + 8 * index))
        }
        Op::Special { special: Special::Address(variable), .. } => Origin::Variable(variable.0),
        Op::Compute { operation, args: [a, b, _], .. } => match operation {
            Operation::Move(_) => of(a),
            Operation::Resize { .. } | Operation::Int(IntOp::Mul | IntOp::Shl, _) => Origin::Distance,
            Operation::Int(op @ (IntOp::Add | IntOp::Sub), _) => match (of(a), of(b)) {
                (Origin::Unwritten, _) | (_, Origin::Unwritten) => Origin::Unwritten,
                (origin, Origin::Distance) => origin,
                (Origin::Distance, origin) if op == IntOp::Add => origin,
                _ => Origin::Unknown,
            },
            _ => Origin::Unknown,
        },
        _ => Origin::Unknown,
    }
}
