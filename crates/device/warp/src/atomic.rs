//! PTX ISA, "atom".

use ptxkit_ir::{
    Access, AtomicOp, FloatOp, Format, Id, IntOp, Operation, Reg, Rounding, SmallFloat, Value, Width, mbarrier,
};

use crate::access::{Cell, translate, with_cell};
use crate::fault::LaneResult;
use crate::translate::{AddressSpaces, Request};
use crate::{LaneMask, Lanes};

impl AddressSpaces<'_> {
    #[inline(always)]
    pub fn update(
        &mut self,
        (op, access, dst, args): (AtomicOp, &Access, Option<Reg>, &[Value; 2]),
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> LaneResult<()> {
        let host =
            translate(self, access, Request { is_atomic: true, ..Request::of(access, true) }, warp, active, registers)?;
        let (width, [operand, replacement]) = (access.width, args.map(|value| Lanes::of(value, registers)));
        let turns = Turns { spaces: self, host: &host, width, active };
        let old = match op {
            AtomicOp::Int(IntOp::Add) => turns.combined(|a, b| a.wrapping_add(b) & width.mask(), &operand),
            AtomicOp::Int(op) => turns.combined(|a, b| Operation::Int(op, width).evaluate([a, b, 0]), &operand),
            AtomicOp::FloatAdd => {
                turns.take(|old, lane| add_floats(old, operand[lane], width, self.is_shared(host[lane])))
            }
            AtomicOp::HalfAdd(format) => turns.combined(|a, b| add_halves(a, b, format) & width.mask(), &operand),
            AtomicOp::Arrive { drops } => turns.combined(|old, count| mbarrier::arrive(old, count, drops), &operand),
            AtomicOp::Increment => turns.take(|old, lane| if old >= operand[lane] { 0 } else { old + 1 }),
            AtomicOp::Decrement => turns.take(|old, lane| old.wrapping_sub(1).min(operand[lane])),
            AtomicOp::Exchange => turns.take(|_, lane| operand[lane]),
            AtomicOp::CompareAndSwap => {
                turns.take(|old, lane| if old == operand[lane] { replacement[lane] } else { old })
            }
        };
        if let Some(dst) = dst {
            registers[dst.index()].assign(active, &old);
        }
        Ok(())
    }
}

/// The lanes of a warp, each about to update the cell at its host address.
struct Turns<'a> {
    spaces: &'a AddressSpaces<'a>,
    host: &'a Lanes,
    width: Width,
    active: LaneMask,
}

impl Turns<'_> {
    fn combined(&self, combine: impl Fn(u64, u64) -> u64, operand: &Lanes) -> Lanes {
        self.take(|old, lane| combine(old, operand[lane]))
    }

    /// Gives what each lane found. `new` is the value that a lane leaves in place of an old one.
    #[inline(always)]
    fn take(&self, new: impl Fn(u64, usize) -> u64) -> Lanes {
        let (mut found, first) = (Lanes::default(), self.host[self.active.lowest()]);
        let is_one_cell = self.active.iter().all(|lane| self.host[lane] == first);
        with_cell!(self.width, C => {
            // SAFETY: the addresses of the active lanes are fresh from `host_addresses`.
            let cell = |lane: usize| unsafe { C::at(self.host[lane]) };
            if is_one_cell {
                // Counters and sums are common, and one locked instruction can serve the whole warp.
                let mut old = cell(self.active.lowest()).modify(|old| self.active.iter().fold(old, &new));
                for lane in self.active.iter() {
                    (found[lane], old) = (old, new(old, lane));
                }
                return found;
            }
            for lane in self.active.iter() {
                if self.spaces.is_shared(self.host[lane]) {
                    found[lane] = cell(lane).get();
                    cell(lane).set(new(found[lane], lane));
                } else {
                    found[lane] = cell(lane).modify(|old| new(old, lane));
                }
            }
        });
        found
    }
}

/// Single precision flushes subnormals, except in shared memory.
#[inline(always)]
fn add_floats(a: u64, b: u64, width: Width, is_shared: bool) -> u64 {
    if width == Width::B64 {
        return Operation::Float(FloatOp::Add, Format::F64, Rounding::Nearest).evaluate([a, b, 0]);
    }
    let apply = |op, a, b| Operation::Float(op, Format::F32, Rounding::Nearest).evaluate([a, b, 0]);
    let flush = |bits| if is_shared { bits } else { apply(FloatOp::Flush, bits, 0) };
    flush(apply(FloatOp::Add, flush(a), flush(b)))
}

fn add_halves(a: u64, b: u64, format: SmallFloat) -> u64 {
    let sum = |shift: u32| format.narrow(format.widen(a >> shift) + format.widen(b >> shift), Rounding::Nearest);
    sum(0) | sum(16) << 16
}
