//! The shape of an operation's result.
//!
//! Whenever the result is linear, its base is the operation applied to the arguments' bases. So the rules here are
//! all that there is to scalar code.

use ptxkit_ir::{IntCondition, IntOp, Operation, Width, sign_extend};

use super::shape::{Linear, Shape, Wrap};
use crate::rows::Rows;

#[derive(Clone, Copy)]
pub struct Argument {
    pub shape: Shape,
    pub constant: Option<u64>,
}

impl Argument {
    pub fn constant(bits: u64) -> Self {
        Self { shape: Shape::Linear(Linear { zeros: bits.trailing_zeros(), ..Linear::UNIFORM }), constant: Some(bits) }
    }
}

pub fn result_shape(operation: Operation, arguments: [Argument; 3], rows: Rows) -> Shape {
    let shapes = arguments.map(|argument| argument.shape);
    let [Shape::Linear(a), Shape::Linear(b), Shape::Linear(c)] = shapes else {
        return if shapes.contains(&Shape::Varying) { Shape::Varying } else { Shape::Unknown };
    };
    let rule = Rule { rows, constants: [arguments[0].constant, arguments[1].constant] };
    let result = match operation {
        _ if operation.is_rare() => None,
        Operation::Move(_) => Some(a),
        Operation::Select(_) if a.is_flat() && b.wrap.is_none() && c.wrap.is_none() => {
            shapes[1].join(shapes[2]).linear()
        }
        Operation::Resize { from, to, signed } => rule.resize(a, from, to, signed),
        Operation::Int(op, width) => rule.int(op, width, a, b),
        _ if a.is_flat() && b.is_flat() && c.is_flat() => Some(Linear::UNIFORM),
        Operation::IntCompare(condition, width) => {
            rule.is_same_along_row(condition, width, a, b).then_some(Linear::UNIFORM)
        }
        _ => None,
    };
    result.map_or(Shape::Varying, |result| {
        let width = operation.result_width();
        let (stride, zeros) = (sign_extend(result.stride as u64, width), result.zeros.min(width.bits()));
        Shape::Linear(Linear { per_row: a.per_row || b.per_row || c.per_row, stride, zeros, ..result })
    })
}

struct Rule {
    rows: Rows,
    constants: [Option<u64>; 2],
}

impl Rule {
    fn resize(&self, a: Linear, from: Width, to: Width, signed: bool) -> Option<Linear> {
        if to < from {
            return a.wrap.is_none_or(|wrap| to <= wrap.width).then_some(Linear { wrap: None, ..a });
        }
        if a.is_flat() || self.lane_bits(a, from).is_some() {
            return Some(a);
        }
        let span = a.stride.unsigned_abs() * u64::from(self.rows.length);
        let wrap = Wrap { width: from, signed, stride: a.stride, scale: 1 };
        (a.wrap.is_none() && span < from.mask()).then_some(Linear { wrap: Some(wrap), ..a })
    }

    fn int(&self, op: IntOp, width: Width, a: Linear, b: Linear) -> Option<Linear> {
        let are_flat = a.is_flat() && b.is_flat();
        match (op, self.constants) {
            (IntOp::Add, _) => sum(a, b),
            (IntOp::Sub, _) => sum(a, scaled(b, -1)),
            (IntOp::Mul, [_, Some(factor)]) => Some(scaled(a, factor as i64)),
            (IntOp::Mul, [Some(factor), _]) => Some(scaled(b, factor as i64)),
            (IntOp::Mul, _) => are_flat.then_some(Linear { zeros: a.zeros + b.zeros, ..a }),
            (IntOp::Shl, [_, Some(amount)]) if amount < width.bits().into() => Some(scaled(a, 1 << amount)),
            (IntOp::Shr { .. }, [_, Some(amount)]) if amount < width.bits().into() => {
                self.shifted_down(a, amount as u32, width)
            }
            (IntOp::And | IntOp::Or | IntOp::Xor, [_, constant]) if b.is_flat() => {
                self.bitwise(op, width, a, b, constant)
            }
            (IntOp::And | IntOp::Or | IntOp::Xor, [constant, _]) if a.is_flat() => {
                self.bitwise(op, width, b, a, constant)
            }
            _ => are_flat.then_some(Linear::UNIFORM),
        }
    }

    fn shifted_down(&self, a: Linear, amount: u32, width: Width) -> Option<Linear> {
        let (lane_bits, zeros) = (self.lane_bits(a, width)?, a.zeros.saturating_sub(amount));
        let stride = a.stride >> amount;
        match () {
            _ if lane_bits >> amount == 0 => Some(Linear { zeros, ..Linear::UNIFORM }),
            _ if stride << amount == a.stride => Some(Linear { stride, zeros, ..a }),
            _ => None,
        }
    }

    /// `flat` has to treat all the bits that change along a row alike.
    fn bitwise(&self, op: IntOp, width: Width, a: Linear, flat: Linear, constant: Option<u64>) -> Option<Linear> {
        let lane_bits = self.lane_bits(a, width)?;
        let misses_them = constant.map_or(flat.zeros >= bit_length(lane_bits), |bits| bits & lane_bits == 0);
        let covers_them = constant.is_some_and(|bits| bits & lane_bits == lane_bits);
        match op {
            IntOp::And if misses_them => Some(Linear { zeros: a.zeros.max(flat.zeros), ..Linear::UNIFORM }),
            IntOp::And if covers_them => Some(Linear { zeros: a.zeros.max(flat.zeros), ..a }),
            IntOp::Or | IntOp::Xor if misses_them => Some(Linear { zeros: a.zeros.min(flat.zeros), ..a }),
            _ => None,
        }
    }

    /// As in `%tid.x < 32`: a bound between two aligned rows leaves each row whole.
    fn is_same_along_row(&self, condition: IntCondition, width: Width, a: Linear, b: Linear) -> bool {
        let is_at_row_start = |counter, bound: Linear| {
            bound.is_flat() && self.lane_bits(counter, width).is_some_and(|bits| bound.zeros >= bit_length(bits))
        };
        let is_at_row_end = |counter, bound: Option<u64>| {
            bound
                .zip(self.lane_bits(counter, width))
                .is_some_and(|(bound, bits)| bound.trailing_ones() >= bit_length(bits))
        };
        match condition {
            IntCondition::Less { .. } => is_at_row_start(a, b) || is_at_row_end(b, self.constants[0]),
            IntCondition::LessOrEqual { .. } => is_at_row_start(b, a) || is_at_row_end(a, self.constants[1]),
            IntCondition::Equal | IntCondition::NotEqual => a.stride == b.stride && a.wrap.or(b.wrap).is_none(),
        }
    }

    /// The bits that change along a row, if they lie below the sign and the base has none there, so nothing carries.
    fn lane_bits(&self, a: Linear, width: Width) -> Option<u64> {
        let stride = u64::try_from(a.stride).ok().filter(|_| a.wrap.is_none())?;
        let length = bit_length(stride.checked_mul((self.rows.length - 1).into())?);
        let below = |bit: u32| (1u64 << bit) - 1;
        (length <= a.zeros && length < width.bits())
            .then(|| below(length) & !below(stride.trailing_zeros().min(length)))
    }
}

fn sum(a: Linear, b: Linear) -> Option<Linear> {
    let wrap = a.wrap.or(b.wrap);
    let linear = Linear { stride: a.stride.wrapping_add(b.stride), zeros: a.zeros.min(b.zeros), wrap, ..a };
    (wrap.is_none() || a.is_flat() || b.is_flat()).then_some(linear)
}

fn scaled(a: Linear, factor: i64) -> Linear {
    let wrap = a.wrap.map(|wrap| Wrap { scale: wrap.scale.wrapping_mul(factor), ..wrap });
    Linear { stride: a.stride.wrapping_mul(factor), zeros: a.zeros + factor.trailing_zeros(), wrap, ..a }
}

fn bit_length(bits: u64) -> u32 {
    u64::BITS - bits.leading_zeros()
}
