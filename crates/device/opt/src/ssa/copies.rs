//! Unrolls the loops into which LLVM turns `memset` and `memcpy` of local variables. Their indices would keep the whole
//! frame in memory.

use ptxkit_ir::{Access, BasicBlockId, Function, Instruction, Op, Operation, Reg, Special, Terminator, Value, Width};

use super::Induction;
use crate::analysis::{Address, Area, Definitions, Loop, Loops, Term};
use crate::edit::{Builder, reorder};

const MOST_BYTES: u64 = 1024;

/// A loop of one block that fills or copies bytes from the lowest.
struct Copy {
    exit: BasicBlockId,
    counter: Reg,
    bytes: u64,
    target: Stretch,
    /// Or else the byte to fill with.
    source: Result<Stretch, u8>,
}

/// Bytes within a part of the frame.
#[derive(Clone, Copy)]
struct Stretch {
    access: Access,
    part: Reg,
    start: u64,
}

/// Tells whether it has found any, and then the form needs restoring.
pub fn unroll_copies(function: &mut Function) -> bool {
    let (definitions, mut reads) = (Definitions::of(function), function.registers.table(0));
    function.ops().flat_map(Op::reads).for_each(|reg| reads[reg] += 1);
    let find = |within: Loop| Some((within.head, Copy::of(function, within, &definitions, |reg| reads[reg] == 1)?));
    let found = Vec::from_iter(Loops::of(function).iter().filter_map(find));
    drop(definitions);
    for (head, copy) in &found {
        let (block, registers) = (&mut function.blocks[*head], &mut function.registers);
        let mut builder = Builder::new(registers, ptxkit_ir::OriginId(0));
        for Instruction { op, origin } in std::mem::take(&mut block.instructions) {
            builder.origin = origin;
            match op {
                Op::Load { .. } => {}
                Op::Store { .. } => copy.write(&mut builder),
                // What the loop computes is left as on its last trip.
                _ if op.writes() == [copy.counter] => builder.assign(copy.counter, Value::Const(copy.bytes - 1)),
                _ => builder.push(op),
            }
        }
        (block.instructions, block.terminator) = (builder.code, Terminator::Jump(copy.exit));
    }
    if !found.is_empty() {
        reorder(function);
    }
    !found.is_empty()
}

impl Copy {
    fn of(
        function: &Function,
        within: Loop,
        definitions: &Definitions<'_>,
        is_read_once: impl Fn(Reg) -> bool,
    ) -> Option<Self> {
        let ops = |id: BasicBlockId| function.blocks[id].instructions.iter().map(|it| &it.op);
        let Terminator::Branch { condition, then, otherwise } = function.blocks[within.head].terminator else {
            return None;
        };
        let only_goes_round = within.blocks().skip(1).all(|id| {
            matches!(function.blocks[id].terminator, Terminator::Jump(to) if within.contains(to))
                && ops(id).all(|op| matches!(op, Op::Compute { .. }))
        });
        let mut phis = ops(within.head).flat_map(Op::writes).filter(|&&reg| definitions.phi_sources(reg).is_some());
        let (&counter, None, true) = (phis.next()?, phis.next(), only_goes_round) else { return None };
        let width = function.registers[counter];
        let Induction { starts, step } = Induction::of(counter, width, within, definitions)?;
        if !(step.terms.is_empty() && step.constant == 1 && matches!(starts[..], [(_, Value::ZERO)])) {
            return None;
        }

        let (test @ Operation::IntCompare(..), [next, Value::Const(limit), _]) = definitions.computation(condition)?
        else {
            return None;
        };
        let next = Address::of_value(next, width, definitions);
        let own = Term { reg: counter, signed: false, scale: 1 };
        let leaves = |trip: &u64| {
            let holds = test.evaluate([trip.wrapping_add(next.constant) & width.mask(), limit, 0]) != 0;
            !within.contains(if holds { then } else { otherwise })
        };
        let bytes = (0..MOST_BYTES).find(leaves).filter(|_| next.terms[..] == [own])? + 1;
        let exit = [then, otherwise].into_iter().find(|&to| !within.contains(to))?;

        let stretch = |op: &Op| {
            let (access, address) = (*op.access()?, Address::of(op, definitions)?);
            let [Term { reg: part, scale: 1, .. }] = Vec::from_iter(address.terms.iter().filter(|it| **it != own))[..]
            else {
                return None;
            };
            let Op::Special { special: Special::FramePart { size, .. }, .. } = *definitions.op(*part)? else {
                return None;
            };
            let is_plain = access.size() == 1 && access.semantics.is_weak() && !access.is_async;
            let fits = address.constant.checked_add(bytes)? <= size.into();
            (is_plain && fits && address.area == Area::Local && address.terms.len() == 2).then_some(Stretch {
                access,
                part: *part,
                start: address.constant,
            })
        };
        let (target, source) = match Vec::from_iter(ops(within.head).filter(|op| !matches!(op, Op::Compute { .. })))[..]
        {
            [store @ Op::Store { values, .. }] => (stretch(store)?, Err(values[0].constant()? as u8)),
            [load @ Op::Load { dsts, .. }, store @ Op::Store { values, .. }]
                if values[0] == Value::Reg(dsts[0]) && is_read_once(dsts[0]) =>
            {
                (stretch(store)?, Ok(stretch(load)?))
            }
            _ => return None,
        };
        let overlaps = source.is_ok_and(|it| it.part == target.part && it.start.abs_diff(target.start) < bytes);
        (!overlaps).then_some(Self { exit, counter, bytes, target, source })
    }

    /// Moves the widest words that are aligned at both ends.
    fn write(&self, builder: &mut Builder<'_>) {
        let mut done = 0;
        while done < self.bytes {
            let starts = (self.target.start + done) | self.source.map_or(0, |it| it.start + done);
            let width = Width::holding(1 << starts.trailing_zeros().min((self.bytes - done).ilog2()).min(3));
            let at = |Stretch { access, part, start }: Stretch| {
                let offset = (start + done).wrapping_add(Area::Local.window(access.space)) as i64;
                Access { width, base: Value::Reg(part), base_width: Width::B64, offset, ..access }
            };
            let value = match self.source {
                Ok(source) => {
                    let dst = builder.registers.push(width);
                    builder.push(Op::Load { access: at(source), dsts: [dst].into_iter().collect() });
                    Value::Reg(dst)
                }
                Err(byte) => Value::Const(u64::from_ne_bytes([byte; 8]) & width.mask()),
            };
            builder.push(Op::Store { access: at(self.target), values: [value].into_iter().collect() });
            done += u64::from(width.bytes());
        }
    }
}
