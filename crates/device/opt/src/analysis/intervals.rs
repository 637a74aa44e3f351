//! The numbers that a register can hold in any thread, which prove most accesses to shared memory good.

use ptxkit_ir::{Function, IdVec, IntOp, Op, Operation, Reg, Special, Value, Width, sign_extend};

use super::Address;

/// The register holds the low bits of a number from `min` to `max`, which has at least `zeros` trailing zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub min: i128,
    pub max: i128,
    pub zeros: u32,
}

pub struct Intervals<'a> {
    widths: &'a IdVec<Reg, Width>,
    /// `None` until the last write has been seen, so nothing is known of what goes round a loop.
    known: IdVec<Reg, Option<Interval>>,
}

impl Interval {
    fn constant(bits: u64, width: Width) -> Self {
        let number = if width == Width::Pred { bits.into() } else { sign_extend(bits, width).into() };
        Self { min: number, max: number, zeros: bits.trailing_zeros() }
    }

    fn all(width: Width, signed: bool) -> Self {
        let min = if signed { -i128::from(width.sign_bit()) } else { 0 };
        Self { min, max: min + i128::from(width.mask()), zeros: 0 }
    }

    /// The numbers that the bits stand for.
    fn read_as(self, width: Width, signed: bool) -> Self {
        let all = Self::all(width, signed);
        if all.min <= self.min && self.max <= all.max {
            self
        } else {
            Self { zeros: self.zeros.min(width.bits()), ..all }
        }
    }

    fn plus(self, other: Self) -> Self {
        let (min, max) = (self.min.saturating_add(other.min), self.max.saturating_add(other.max));
        Self { min, max, zeros: self.zeros.min(other.zeros) }
    }

    fn times(self, other: Self) -> Self {
        let [a, b, c, d] = [(self.min, other.min), (self.min, other.max), (self.max, other.min), (self.max, other.max)]
            .map(|(a, b)| a.saturating_mul(b));
        Self { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d), zeros: (self.zeros + other.zeros).min(64) }
    }

    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), zeros: self.zeros.min(other.zeros) }
    }

    /// Keeps the bounds small enough that no operation on two intervals saturates without showing it.
    fn limited(self, width: Width) -> Self {
        if self.min.unsigned_abs().max(self.max.unsigned_abs()) >> 65 == 0 { self } else { self.read_as(width, false) }
    }
}

impl<'a> Intervals<'a> {
    pub fn of(function: &'a Function, block_size: [u32; 3]) -> Self {
        let mut intervals = Self { widths: &function.registers, known: function.registers.table(None) };
        let (mut writes_left, mut so_far) = (function.write_counts(), function.registers.table(None::<Interval>));
        for op in function.ops() {
            for &reg in op.writes() {
                let width = function.registers[reg];
                let written =
                    intervals.result(op, block_size).map_or(Interval::all(width, false), |it| it.limited(width));
                so_far[reg] = Some(so_far[reg].map_or(written, |earlier| earlier.join(written)));
                writes_left[reg] -= 1;
                intervals.known[reg] = so_far[reg].filter(|_| writes_left[reg] == 0);
            }
        }
        intervals
    }

    /// Whether `size` bytes at the address are aligned, and among the first `limit` of its area.
    pub fn proves(&self, address: &Address, size: u32, limit: u32) -> bool {
        let scaled = address.terms.iter().map(|term| {
            let width = self.widths[term.reg];
            let bits = self.of_value(Value::Reg(term.reg), width);
            let number = if width < address.width { bits.read_as(width, term.signed) } else { bits };
            number.times(Interval::constant(term.scale, address.width)).limited(address.width)
        });
        let sum = scaled.fold(Interval::constant(address.constant, address.width), Interval::plus);
        sum.min >= 0 && sum.max + i128::from(size) <= limit.into() && sum.zeros >= size.trailing_zeros()
    }

    fn of_value(&self, value: Value, width: Width) -> Interval {
        match value {
            Value::Const(bits) => Interval::constant(bits, width),
            Value::Reg(reg) => self.known[reg].unwrap_or(Interval::all(width, false)),
        }
    }

    fn result(&self, op: &Op, block_size: [u32; 3]) -> Option<Interval> {
        let below = |end: u32| Some(Interval { min: 0, max: (end - 1).into(), zeros: 0 });
        let (operation, args) = match *op {
            Op::Compute { operation, args, .. } => (operation, args),
            Op::Special { special: Special::ThreadIndex(axis), .. } => return below(block_size[usize::from(axis)]),
            Op::Special { special: Special::Lane, .. } => return below(32),
            Op::Special { special: Special::Warp, .. } => {
                return below(block_size.iter().product::<u32>().div_ceil(32));
            }
            _ => return None,
        };
        let [a, b, c] = [0, 1, 2].map(|index| self.of_value(args[index], operation.argument_width(index)));
        let (op, width) = match operation {
            Operation::Move(_) => return Some(a),
            Operation::Select(_) => return Some(b.join(c)),
            Operation::Resize { from, to, signed } => return Some(if from < to { a.read_as(from, signed) } else { a }),
            Operation::Int(op, width) if width > Width::Pred => (op, width),
            _ => return None,
        };
        let [x, y] = [a, b].map(|side| side.read_as(width, false));
        let shift = args[1].constant().filter(|&amount| amount < width.bits().into()).map(|amount| amount as u32);
        Some(match op {
            IntOp::Add => a.plus(b),
            IntOp::Sub => a.plus(b.times(Interval::constant(u64::MAX, Width::B64))),
            IntOp::Mul => a.times(b),
            IntOp::Shl => a.times(Interval { min: 1 << shift?, max: 1 << shift?, zeros: shift? }),
            IntOp::Shr { signed } => {
                let a = a.read_as(width, signed);
                Interval { min: a.min >> shift?, max: a.max >> shift?, zeros: a.zeros.saturating_sub(shift?) }
            }
            IntOp::And => Interval { min: 0, max: x.max.min(y.max), zeros: a.zeros.max(b.zeros) },
            IntOp::Or | IntOp::Xor => {
                let filled = (x.max.max(y.max) as u128 + 1).next_power_of_two() as i128 - 1;
                let zeros = a.zeros.min(b.zeros);
                Interval { min: 0, max: (filled >> zeros << zeros).min(x.max + y.max), zeros }
            }
            IntOp::Min { signed } | IntOp::Max { signed } => {
                let pick = if matches!(op, IntOp::Min { .. }) { i128::min } else { i128::max };
                let [a, b] = [a, b].map(|side| side.read_as(width, signed));
                Interval { min: pick(a.min, b.min), max: pick(a.max, b.max), zeros: a.zeros.min(b.zeros) }
            }
            IntOp::Rem { signed: false } if y.min > 0 => Interval { min: 0, max: y.max - 1, zeros: 0 },
            IntOp::Div { signed: false } if y.min > 0 => Interval { min: 0, max: x.max / y.min, zeros: 0 },
            _ => return None,
        })
    }
}
