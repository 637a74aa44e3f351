//! Gives each access a guard: a proof, or a check just before it.

use ptxkit_ir::{AtomicOp, BasicBlockId, Check, Function, Guard, Instruction, Op, Space, Special, Value, Width};
use rustc_hash::FxHashSet;

use crate::analysis::{Address, Area, Definitions, Intervals, Term};

/// How many bytes each area is sure to have.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub block_size: [u32; 3],
    pub shared: u32,
    /// Those of the kernel's own frame.
    pub local: u32,
    pub parameters: u32,
}

/// Whether the op is an access that compiled code makes itself.
pub fn is_plain_access(op: &Op) -> bool {
    op.access().is_some_and(|access| !access.is_indivisible_vector())
        && !op.effects().touches_copies
        && !matches!(op, Op::Atomic { op: AtomicOp::HalfAdd(_) | AtomicOp::Arrive { .. }, .. })
}

/// Only the blocks that are `worth_checking` get checks. An access with no guard has to test itself.
pub fn insert_checks(function: &mut Function, sizes: Sizes, worth_checking: impl Fn(BasicBlockId) -> bool) {
    let (definitions, intervals) = (Definitions::of(function), Intervals::of(function, sizes.block_size));
    let proofs = Vec::from_iter(
        function.ops().filter(|op| is_plain_access(op)).map(|op| proven_area(op, &definitions, &intervals, sizes)),
    );
    drop(definitions);
    let (mut proofs, Function { registers, blocks, .. }) = (proofs.into_iter(), function);
    for id in blocks.ids() {
        for Instruction { mut op, origin } in std::mem::take(&mut blocks[id].instructions) {
            if let Some((intent, access)) = op.intent().filter(|_| is_plain_access(&op)).zip(op.access_mut()) {
                if let Some((area, space)) = proofs.next().flatten() {
                    // Later passes may hide the window of a generic address, so the access names its space.
                    access.offset = access.offset.wrapping_sub_unsigned(area.window(access.space));
                    (access.space, access.guard) = (space, Guard::Proven);
                } else if worth_checking(id) {
                    let (dsts, size) = ([Width::Pred, Width::B64].map(|width| registers.push(width)), access.size());
                    let ptxkit_ir::Access { space, base, base_width, offset, .. } = *access;
                    let (reach, condition) = (Value::ZERO, Value::Const(1));
                    let check = Check {
                        space,
                        intent,
                        base,
                        base_width,
                        offset,
                        bytes: size,
                        align: size,
                        reach,
                        condition,
                        dsts,
                    };
                    blocks[id].instructions.push(Instruction { op: Op::Check(Box::new(check)), origin });
                    access.guard = Guard::If(dsts);
                }
            }
            blocks[id].instructions.push(Instruction { op, origin });
        }
    }
}

/// Leaves a function that only the interpreter runs with no guards. Each check counts as failed, as it would there.
///
/// `original` is the function before it got them. An access that was generic there is so again, since a site remembers
/// addresses of one space.
pub fn remove_checks(function: &mut Function, original: &Function) {
    let was_generic = original.ops().filter_map(Op::access).filter(|access| access.space == Space::Generic);
    let generic_sites = FxHashSet::from_iter(was_generic.map(|access| access.site));
    for access in function.ops_mut().filter_map(Op::access_mut).filter(|it| generic_sites.contains(&it.site)) {
        let area = match std::mem::replace(&mut access.space, Space::Generic) {
            Space::Shared => Area::Shared,
            Space::Local => Area::Local,
            Space::Param => Area::Param,
            Space::Generic | Space::Global => Area::Ranges,
        };
        access.offset = access.offset.wrapping_add_unsigned(area.window(Space::Generic));
    }
    for block in function.blocks.iter_mut() {
        for Instruction { mut op, origin } in std::mem::take(&mut block.instructions) {
            op.access_mut().into_iter().for_each(|access| access.guard = Guard::None);
            let failed = |(&dst, width)| Instruction { op: Op::moving(dst, Value::ZERO, width), origin };
            match op {
                Op::Check(check) => {
                    block.instructions.extend(check.dsts.iter().zip([Width::Pred, Width::B64]).map(failed))
                }
                op => block.instructions.push(Instruction { op, origin }),
            }
        }
    }
}

/// Takes its guard from each access that no longer seems to be in the area of its check, and so would misread the result.
pub fn drop_stray_guards(function: &mut Function) {
    let definitions = Definitions::of(function);
    let area = |op: &Op| Address::of(op, &definitions).map(|address| address.area);
    let is_stray = |op: &Op| {
        let guard = op.access().and_then(|access| access.guard.results());
        guard.is_some_and(|[passed, _]| definitions.op(passed).and_then(area) != area(op))
    };
    let strays = Vec::from_iter(function.ops().map(is_stray));
    drop(definitions);
    for (op, _) in function.ops_mut().zip(strays).filter(|(_, is_stray)| *is_stray) {
        op.access_mut().into_iter().for_each(|access| access.guard = Guard::None);
    }
}

/// Where an access is sure to be good, if anywhere.
fn proven_area(
    op: &Op,
    definitions: &Definitions<'_>,
    intervals: &Intervals<'_>,
    sizes: Sizes,
) -> Option<(Area, Space)> {
    let (mut address, access) = Address::of(op, definitions).zip(op.access())?;
    // A function tests that its frame fits the stack as it starts.
    let frame_part = |term: &Term| match definitions.op(term.reg) {
        Some(&Op::Special { special: Special::FramePart { size, .. }, .. }) if term.scale == 1 => Some(size),
        _ => None,
    };
    let (space, limit) = match address.area {
        Area::Shared => (Space::Shared, sizes.shared),
        Area::Param => (Space::Param, sizes.parameters),
        Area::Local => {
            match address.terms.iter().enumerate().find_map(|(index, term)| Some((index, frame_part(term)?))) {
                Some((index, size)) if access.size() <= ptxkit_ir::FRAME_ALIGN => {
                    address.terms.remove(index);
                    (Space::Local, size)
                }
                _ => (Space::Local, sizes.local),
            }
        }
        Area::Ranges => return None,
    };
    intervals.proves(&address, access.size(), limit).then_some((address.area, space))
}
