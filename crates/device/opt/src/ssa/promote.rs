//! Turns stack slots into registers.
//!
//! PTX does not say where one local variable ends and the next starts. So the unit is a part of the frame, which is a
//! function's own or an inlined callee's. A part is promoted if each access to it is at a known offset, even one
//! through a pointer that was itself kept in such a slot, as in unoptimised code.

use std::collections::BTreeMap;

use ptxkit_ir::{
    Access, BasicBlockId, FRAME_ALIGN, Function, IdVec, Instruction, IntOp, Op, Operation, Reg, Space, Special, Value,
    Width, window,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{Builder, origin_in};

/// What a slot holds before its first write. The stacks in memory start with the same bytes.
const JUNK: u64 = u64::from_ne_bytes([0x7f; 8]);

/// What a register or a 64-bit slot may hold.
#[derive(Clone, Copy, Default, PartialEq)]
enum Pointer {
    #[default]
    Unwritten,
    Null,
    /// `part` is the register that has the part's address.
    Into {
        part: Reg,
        offset: u64,
        /// It may also be what the same steps have made of a null pointer, and so lie in no stack.
        may_be_null: bool,
    },
    Other,
}

struct Escapes {
    registers: IdVec<Reg, Pointer>,
    words: FxHashMap<(Reg, u32), Pointer>,
    /// The size of each part that has not escaped.
    parts: IdVec<Reg, Option<u32>>,
    has_changed: bool,
    /// Until then, an access is put off while nothing is known of its address.
    is_last_round: bool,
}

/// Makes the function's frame one part, whose address is read once. The function need not be in SSA form.
pub fn name_frame(function: &mut Function) {
    let (dst, origin) = (function.registers.push(Width::B64), origin_in(function, BasicBlockId::ENTRY));
    for op in function.ops_mut() {
        if let Op::Special { special: Special::FrameAddress, dst: copy } = *op {
            *op = Op::moving(copy, Value::Reg(dst), Width::B64);
        }
    }
    crate::edit::reorder(function);
    let op = Op::Special { special: Special::FramePart { offset: 0, size: function.frame.size }, dst };
    function.blocks[BasicBlockId::ENTRY].instructions.insert(0, Instruction { op, origin });
}

/// Shrinks the frame to the parts that are still in use. A kernel's is at the bottom, so its addresses become constants.
pub fn settle_frame(function: &mut Function, is_kernel: bool) {
    let mut end = 0;
    for op in function.ops_mut() {
        let Op::Special { special, dst } = *op else { continue };
        if let Special::FramePart { offset, size } = special {
            end = end.max(offset + size);
        }
        if let Some(offset) = special.frame_offset().filter(|_| is_kernel) {
            *op = Op::moving(dst, Value::Const(offset), Width::B64);
        }
    }
    function.frame.size = end;
}

/// Tells whether it has promoted any, and then the form needs restoring.
pub fn promote_slots(function: &mut Function) -> bool {
    let escapes = Escapes::of(function);
    let Function { registers, blocks, .. } = function;
    let kept =
        escapes.kept_in_memory(blocks.iter().flat_map(|block| &block.instructions).filter_map(|it| it.op.access()));
    let place = |access: &Access| escapes.place(access).filter(|start| !kept.contains(start));
    let mut elements: BTreeMap<(Reg, u32), u32> = BTreeMap::new();
    for access in blocks.iter().flat_map(|block| &block.instructions).filter_map(|it| it.op.access()) {
        let Some((part, start)) = place(access) else { continue };
        for offset in access.element_offsets() {
            let bytes = elements.entry((part, start + offset as u32)).or_default();
            *bytes |= access.width.bytes();
        }
    }
    let mut slots = BTreeMap::new();
    for (&(part, start), sizes) in &elements {
        cut(&elements, (part, start), 1 << sizes.ilog2(), &mut |start, bytes| {
            slots.entry((part, start)).or_insert_with(|| registers.push(Width::holding(bytes)));
        });
    }
    for block in blocks.iter_mut().filter(|_| !slots.is_empty()) {
        let mut builder = Builder::new(registers, ptxkit_ir::OriginId(0));
        for Instruction { op, origin } in std::mem::take(&mut block.instructions) {
            builder.origin = origin;
            match (&op, op.access().and_then(|access| Some((access, place(access)?)))) {
                (_, Some((access, (part, start)))) => {
                    for (index, offset) in access.element_offsets().enumerate() {
                        let first = start + offset as u32;
                        let pieces = slots.range((part, first)..(part, first + access.width.bytes()));
                        let pieces =
                            pieces.map(|(&(_, start), &slot)| (slot, Value::Const((8 * (start - first)).into())));
                        match &op {
                            Op::Store { values, .. } => builder.unpack(values[index], access.width, pieces),
                            _ => builder.pack(op.writes()[index], access.width, pieces),
                        }
                    }
                }
                (&Op::Special { special: Special::FramePart { .. }, dst }, _) => {
                    for (_, &slot) in slots.range((dst, 0)..=(dst, u32::MAX)) {
                        builder.assign(slot, Value::Const(JUNK & builder.registers[slot].mask()));
                    }
                    builder.push(op);
                }
                _ => builder.push(op),
            }
        }
        block.instructions = builder.code;
    }
    !slots.is_empty()
}

/// Halves an element until no narrower access lies within it. `elements` has a bit for each size at each offset.
fn cut(elements: &BTreeMap<(Reg, u32), u32>, (part, start): (Reg, u32), bytes: u32, found: &mut dyn FnMut(u32, u32)) {
    if elements.range((part, start)..(part, start + bytes)).all(|(_, sizes)| sizes & (bytes - 1) == 0) {
        return found(start, bytes);
    }
    [start, start + bytes / 2].into_iter().for_each(|half| cut(elements, (part, half), bytes / 2, found));
}

impl Builder<'_> {
    /// `pieces` are the slots of an element, each with its first bit.
    fn pack(&mut self, dst: Reg, width: Width, pieces: impl Iterator<Item = (Reg, Value)>) {
        let packed = pieces.fold(Value::ZERO, |so_far, (slot, shift)| {
            let extended = self.resize(Value::Reg(slot), self.registers[slot], width, false);
            let placed = self.int(IntOp::Shl, width, extended, shift);
            self.int(IntOp::Or, width, so_far, placed)
        });
        self.assign(dst, packed);
    }

    fn unpack(&mut self, value: Value, width: Width, pieces: impl Iterator<Item = (Reg, Value)>) {
        for (slot, shift) in pieces {
            let lowered = self.int(IntOp::Shr { signed: false }, width, value, shift);
            let piece = self.resize(lowered, width, self.registers[slot], false);
            self.assign(slot, piece);
        }
    }
}

impl Escapes {
    fn of(function: &Function) -> Self {
        let (registers, parts) = (function.registers.table(Pointer::Unwritten), function.registers.table(None));
        let mut escapes =
            Self { registers, words: FxHashMap::default(), parts, has_changed: false, is_last_round: false };
        function.parameters.iter().for_each(|&reg| escapes.registers[reg] = Pointer::Other);
        for op in function.ops() {
            if let Op::Special { special: Special::FramePart { size, .. }, dst } = *op {
                (escapes.parts[dst], escapes.has_changed) = (Some(size), true);
            }
        }
        while std::mem::take(&mut escapes.has_changed) {
            function.ops().for_each(|op| escapes.follow(op));
            function.results.iter().for_each(|&reg| escapes.escape(escapes.registers[reg]));
            if !escapes.has_changed && !std::mem::replace(&mut escapes.is_last_round, true) {
                escapes.has_changed = true;
            }
        }
        escapes
    }

    fn read(&self, value: Value) -> Pointer {
        value.reg().map_or(if value == Value::ZERO { Pointer::Null } else { Pointer::Other }, |reg| self.registers[reg])
    }

    /// The bytes that cannot be promoted yet, since an access that may fault overlaps them. Once its pointer has been
    /// promoted, that often turns out never to be null.
    fn kept_in_memory<'a>(&self, accesses: impl Iterator<Item = &'a Access> + Clone) -> FxHashSet<(Reg, u32)> {
        let bytes = |access: &Access| {
            let (place, size) = (self.place(access), access.size());
            place.into_iter().flat_map(move |(part, start)| (start..start + size).map(move |byte| (part, byte)))
        };
        let may_fault = |access: &&Access| matches!(self.read(access.base), Pointer::Into { may_be_null: true, .. });
        let (mut kept, mut count) = (FxHashSet::from_iter(accesses.clone().filter(may_fault).flat_map(bytes)), 0);
        while std::mem::replace(&mut count, kept.len()) < kept.len() {
            for access in accesses.clone() {
                if bytes(access).any(|byte| kept.contains(&byte)) {
                    kept.extend(bytes(access));
                }
            }
        }
        kept
    }

    /// The part and the offset of an access that stays within a part that has not escaped.
    fn place(&self, access: &Access) -> Option<(Reg, u32)> {
        let Pointer::Into { part, offset, .. } = self.read(access.base) else { return None };
        let window = match access.space {
            Space::Local => 0,
            Space::Generic => window::LOCAL,
            _ => return None,
        };
        let start = u32::try_from(offset.wrapping_add_signed(access.offset).wrapping_sub(window)).ok()?;
        let is_plain = access.size() <= FRAME_ALIGN && start.is_multiple_of(access.size()) && !access.is_async;
        (is_plain && start.checked_add(access.size())? <= self.parts[part]?).then_some((part, start))
    }

    fn escape(&mut self, pointer: Pointer) {
        if let Pointer::Into { part, .. } = pointer {
            self.has_changed |= self.parts[part].take().is_some();
        }
    }

    fn join(&mut self, old: Pointer, new: Pointer) -> Pointer {
        let joined = match (old, new) {
            (Pointer::Unwritten, it) | (it, Pointer::Unwritten) => it,
            _ if old == new => old,
            (Pointer::Into { part, offset, .. }, other) | (other, Pointer::Into { part, offset, .. })
                if other == Pointer::Null && window::holding(offset) == window::LOCAL
                    || matches!(other, Pointer::Into { part: own, offset: same, .. } if (own, same) == (part, offset)) =>
            {
                Pointer::Into { part, offset, may_be_null: true }
            }
            _ => {
                [old, new].into_iter().for_each(|pointer| self.escape(pointer));
                Pointer::Other
            }
        };
        self.has_changed |= joined != old;
        joined
    }

    fn write(&mut self, reg: Reg, pointer: Pointer) {
        self.registers[reg] = self.join(self.registers[reg], pointer);
    }

    fn follow(&mut self, op: &Op) {
        match *op {
            Op::Special { special: Special::FramePart { .. }, dst } => {
                self.write(dst, Pointer::Into { part: dst, offset: 0, may_be_null: false })
            }
            Op::Compute { operation: Operation::Move(_), dst, args: [a, ..] } => self.write(dst, self.read(a)),
            Op::Compute { operation: Operation::Select(_), dst, args: [_, a, b] } => {
                [a, b].into_iter().for_each(|side| self.write(dst, self.read(side)));
            }
            Op::Compute { operation: Operation::IntCompare(..), dst, .. } => self.write(dst, Pointer::Other),
            Op::Compute {
                operation: Operation::Int(op @ (IntOp::Add | IntOp::Or), _),
                dst,
                args: [a, Value::Const(added), _],
            } => {
                let moved = match self.read(a) {
                    // An `or` adds to an address whose bits there are known to be clear.
                    it @ Pointer::Into { offset, .. }
                        if op == IntOp::Or && (added % window::SIZE >= FRAME_ALIGN.into() || offset & added != 0) =>
                    {
                        self.escape(it);
                        Pointer::Other
                    }
                    Pointer::Into { part, offset, may_be_null } => {
                        Pointer::Into { part, offset: offset.wrapping_add(added), may_be_null }
                    }
                    Pointer::Null => Pointer::Other,
                    other => other,
                };
                self.write(dst, moved);
            }
            Op::Load { access, .. } | Op::Store { access, .. }
                if self.read(access.base) == Pointer::Unwritten && !self.is_last_round => {}
            Op::Load { access, .. } | Op::Store { access, .. } if let Some((part, start)) = self.place(&access) => {
                for (index, offset) in access.element_offsets().enumerate() {
                    let (word, is_whole) = ((part, (start + offset as u32) / 8), access.width == Width::B64);
                    let held = self.words.get(&word).copied().unwrap_or_default();
                    if let Op::Store { values, .. } = op {
                        let stored = if is_whole { self.read(values[index]) } else { Pointer::Other };
                        let joined = self.join(held, stored);
                        self.words.insert(word, joined);
                    } else if is_whole {
                        self.write(op.writes()[index], held);
                    } else {
                        self.escape(held);
                        self.write(op.writes()[index], Pointer::Other);
                    }
                }
            }
            _ => {
                op.inputs().for_each(|input| self.escape(self.read(input)));
                op.writes().iter().for_each(|&reg| self.write(reg, Pointer::Other));
            }
        }
    }
}
