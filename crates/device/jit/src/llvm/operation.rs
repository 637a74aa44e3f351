//! Each [`Operation`] in LLVM IR, on scalars and vectors alike. Values are integers between operations.
//!
//! Idle lanes hold anything, so nothing here may trap or give poison, whatever its arguments.

use ptxkit_ir::{BitOp, FloatCondition, FloatOp, Format, IntCondition, IntOp, Operation, Rounding, SmallFloat, Width};

use super::text::Text;
use super::value::{Element, Type, Val};

/// Without F16C, LLVM converts halves by calling a library that generated code is not linked with.
pub fn is_inline(operation: Operation) -> bool {
    #[cfg(target_arch = "x86_64")]
    if matches!(operation, Operation::Widen(SmallFloat::F16) | Operation::Narrow(SmallFloat::F16, _))
        && !is_x86_feature_detected!("f16c")
    {
        return false;
    }
    !operation.is_rare()
}

impl Text {
    /// The operation is not a rare one. Without `shows_nan`, any NaN may stand for the canonical one.
    pub fn operation(&mut self, operation: Operation, args: &[Val], shows_nan: bool) -> Val {
        let (a, b) = (&args[0], &args[args.len().min(2) - 1]);
        let (result, format) = match operation {
            Operation::Move(_) => return a.clone(),
            Operation::Select(_) => return self.select(a, b, &args[2]),
            Operation::Resize { to, signed, .. } => return self.resize(a, to.bits(), signed),
            Operation::Int(op, _) => return self.int(op, a, b),
            Operation::Bits(BitOp::CountOnes, _) => return self.call("ctpop", &[a]),
            Operation::Bits(BitOp::LeadingZeros, _) => return self.count_zeros("ctlz", a),
            Operation::Bits(BitOp::Reverse, _) => return self.call("bitreverse", &[a]),
            Operation::IntCompare(condition, _) => return self.compare(&int_predicate(condition), a, b),
            Operation::FloatCompare(condition, format) => {
                let (a, b) = (self.as_float(a, format), self.as_float(b, format));
                return self.compare(float_predicate(condition), &a, &b);
            }
            Operation::FloatToInt { from, to, signed } => return self.float_to_int(a, from, to, signed),
            Operation::IntToFloat { signed, to, .. } => {
                let number = self.cast(if signed { "sitofp" } else { "uitofp" }, a, a.ty.with(Element::Float(to)));
                return self.as_bits(&number);
            }
            Operation::FloatToFloat { from, to, .. } => {
                let number = self.as_float(a, from);
                (
                    self.cast(
                        if to == Format::F64 { "fpext" } else { "fptrunc" },
                        &number,
                        a.ty.with(Element::Float(to)),
                    ),
                    to,
                )
            }
            Operation::Float(op, format, rounding) => {
                let numbers: Vec<Val> = args.iter().map(|arg| self.as_float(arg, format)).collect();
                if let Some(exact) = (shows_nan && format == Format::F64).then(|| self.in_order(op, &numbers)).flatten()
                {
                    return self.as_bits(&exact);
                }
                (self.float(op, format, rounding, &numbers), format)
            }
            Operation::Widen(from) => (self.widen(from, a), Format::F32),
            Operation::Narrow(to, _) => return self.narrow(to, a),
            Operation::FindNthSet => unreachable!("{operation:?} is rare"),
        };
        let bits = self.as_bits(&result);
        if !shows_nan || matches!(operation, Operation::Float(FloatOp::Neg | FloatOp::Abs | FloatOp::Saturate, ..)) {
            return bits;
        }
        let is_nan = self.compare("uno", &result, &result);
        if let Operation::FloatToFloat { .. } | Operation::Float(FloatOp::Min | FloatOp::Max, Format::F64, _) =
            operation
        {
            // These have the right payload. The NaN may still signal, since LLVM may drop a pair of conversions.
            let quiet = self.binary_with("or", &bits, format.quiet_bit());
            return self.select(&is_nan, &quiet, &bits);
        }
        if operation.keeps_payload() {
            return self.with_payload(&bits, &is_nan, args);
        }
        self.select(&is_nan, &bits.ty.constant(format.nan()), &bits)
    }

    /// `name` is `ctlz` or `cttz`. Zero gives the width.
    pub fn count_zeros(&mut self, name: &str, a: &Val) -> Val {
        self.call(name, &[a, &Type::BOOL.constant(0)])
    }

    /// The number of the lowest set bit of a mask that has one.
    pub fn lowest_bit(&mut self, mask: &Val) -> Val {
        self.call("cttz", &[mask, &Type::BOOL.constant(1)])
    }

    /// Likewise of the highest.
    pub fn highest_bit(&mut self, mask: &Val) -> Val {
        let zeros = self.count_zeros("ctlz", mask);
        self.binary_with("xor", &zeros, (mask.ty.bits() - 1).into())
    }

    fn int(&mut self, op: IntOp, a: &Val, b: &Val) -> Val {
        let bits = a.ty.bits();
        match op {
            IntOp::Add => self.binary("add", a, b),
            IntOp::Sub => self.binary("sub", a, b),
            IntOp::Mul => self.binary("mul", a, b),
            IntOp::And => self.binary("and", a, b),
            IntOp::Or => self.binary("or", a, b),
            IntOp::Xor => self.binary("xor", a, b),
            IntOp::Min { signed } => self.call(&with_sign(signed, "min"), &[a, b]),
            IntOp::Max { signed } => self.call(&with_sign(signed, "max"), &[a, b]),
            IntOp::Shr { signed: true } => {
                let amount = self.call("umin", &[b, &b.ty.constant((bits - 1).into())]);
                self.binary("ashr", a, &amount)
            }
            IntOp::Shl | IntOp::Shr { signed: false } => {
                let (is_in_range, shifted) = (
                    self.compare_with("ult", b, bits.into()),
                    self.binary(if op == IntOp::Shl { "shl" } else { "lshr" }, a, b),
                );
                self.select(&is_in_range, &shifted, &a.ty.zero())
            }
            IntOp::MulHigh { signed } => {
                let (a, b) = (self.resize(a, 2 * bits, signed), self.resize(b, 2 * bits, signed));
                let product = self.binary("mul", &a, &b);
                let high = self.binary_with("lshr", &product, bits.into());
                self.resize(&high, bits, false)
            }
            IntOp::Div { signed } => {
                let (quotient, is_by_zero) = (self.quotient(a, b, signed), self.compare_with("eq", b, 0));
                self.select(&is_by_zero, &a.ty.constant(u64::MAX), &quotient)
            }
            IntOp::Rem { signed } => {
                let quotient = self.quotient(a, b, signed);
                let multiple = self.binary("mul", &quotient, b);
                let (remainder, is_by_zero) = (self.binary("sub", a, &multiple), self.compare_with("eq", b, 0));
                self.select(&is_by_zero, &a.ty.constant(u64::MAX), &remainder)
            }
        }
    }

    /// Divides `a` by `b`. A lane whose divisor is zero gets an unspecified value.
    fn quotient(&mut self, a: &Val, b: &Val, signed: bool) -> Val {
        if a.ty.lanes.is_some() && a.ty.bits() <= 32 && !b.is_constant() {
            return self.quotient_by_reciprocal(a, b, signed);
        }
        let mut would_trap = self.compare_with("eq", b, 0);
        if signed {
            let (is_min, is_minus_one) =
                (self.compare_with("eq", a, 1 << (a.ty.bits() - 1)), self.compare_with("eq", b, u64::MAX));
            let overflows = self.binary("and", &is_min, &is_minus_one);
            would_trap = self.binary("or", &would_trap, &overflows);
        }
        let divisor = self.select(&would_trap, &b.ty.constant(1), b);
        self.binary(&with_sign(signed, "div"), a, &divisor)
    }

    /// No host divides vectors of integers, but a double holds such a quotient exactly enough to truncate it.
    fn quotient_by_reciprocal(&mut self, a: &Val, b: &Val, signed: bool) -> Val {
        let is_zero = self.compare_with("eq", b, 0);
        let divisor = self.select(&is_zero, &b.ty.constant(1), b);
        let [a_exact, b_exact] = [a, &divisor]
            .map(|side| self.cast(&with_sign(signed, "itofp"), side, a.ty.with(Element::Float(Format::F64))));
        // Going by the reciprocal lets the division leave a loop, or be done once for all lanes. It is too large by one
        // part in 2^40, so that rounding cannot take a whole quotient below itself, nor any other up to the next.
        let over_one = a.ty.with(Element::Int(64)).constant((1.0 + 0.5f64.powi(40)).to_bits());
        let over_one = self.as_float(&over_one, Format::F64);
        let reciprocal = self.binary("fdiv", &over_one, &b_exact);
        let quotient = self.binary("fmul", &a_exact, &reciprocal);
        let quotient = self.cast(if signed { "fptosi" } else { "fptoui" }, &quotient, a.ty);
        if !signed {
            return quotient;
        }
        // The least number over -1 does not fit. Mending that afterwards keeps the reciprocal independent of `a`.
        let (is_minus_one, negated) = (self.compare_with("eq", b, u64::MAX), self.binary("sub", &a.ty.zero(), a));
        self.select(&is_minus_one, &negated, &quotient)
    }

    fn float(&mut self, op: FloatOp, format: Format, rounding: Rounding, args: &[Val]) -> Val {
        let (a, b) = (&args[0], &args[args.len().min(2) - 1]);
        match op {
            FloatOp::Add => self.binary("fadd", a, b),
            FloatOp::Sub => self.binary("fsub", a, b),
            FloatOp::Mul => self.binary("fmul", a, b),
            FloatOp::Div => self.binary("fdiv", a, b),
            FloatOp::Fma => self.call("fma", &[a, b, &args[2]]),
            FloatOp::Sqrt => self.call("sqrt", &[a]),
            FloatOp::Abs => self.call("fabs", &[a]),
            FloatOp::Neg => self.value(a.ty, format_args!("fneg {a}")),
            FloatOp::RoundToIntegral => match rounding {
                Rounding::Nearest => self.call("roundeven", &[a]),
                Rounding::Zero => self.call("trunc", &[a]),
                Rounding::Down => self.call("floor", &[a]),
                Rounding::Up => self.call("ceil", &[a]),
            },
            FloatOp::Min | FloatOp::Max => {
                let (beats, tie_break) = if op == FloatOp::Min { ("olt", "or") } else { ("ogt", "and") };
                let (is_better, is_alone) = (self.compare(beats, a, b), self.compare("uno", b, b));
                let first_wins = self.binary("or", &is_better, &is_alone);
                let (a_bits, b_bits) = (self.as_bits(a), self.as_bits(b));
                let (winner, tie) =
                    (self.select(&first_wins, &a_bits, &b_bits), self.binary(tie_break, &a_bits, &b_bits));
                let is_tie = self.compare("oeq", a, b);
                let result = self.select(&is_tie, &tie, &winner);
                self.as_float(&result, format)
            }
            FloatOp::Flush => {
                let bits = self.as_bits(a);
                let (exponent, sign) = (
                    self.binary_with("and", &bits, format.bits_of(f64::INFINITY)),
                    self.binary_with("and", &bits, format.width().sign_bit()),
                );
                let is_tiny = self.compare_with("eq", &exponent, 0);
                let result = self.select(&is_tiny, &sign, &bits);
                self.as_float(&result, format)
            }
            FloatOp::Saturate => {
                let one = self.number(a, format, 1.0);
                let (is_positive, is_below_one) = (self.compare("ogt", a, &a.ty.zero()), self.compare("olt", a, &one));
                let at_most_one = self.select(&is_below_one, a, &one);
                self.select(&is_positive, &at_most_one, &a.ty.zero())
            }
        }
    }

    fn widen(&mut self, from: SmallFloat, a: &Val) -> Val {
        if from == SmallFloat::F16 {
            let half = self.cast("bitcast", a, a.ty.with(Element::Half));
            return self.cast("fpext", &half, a.ty.with(Element::Float(Format::F32)));
        }
        let word = self.resize(a, 32, false);
        let bits = self.binary_with("shl", &word, 16);
        self.as_float(&bits, Format::F32)
    }

    /// Rounds to nearest. For `bfloat` LLVM would call a function, or use an instruction that flushes subnormals.
    fn narrow(&mut self, to: SmallFloat, a: &Val) -> Val {
        let number = self.as_float(a, Format::F32);
        let bits = if to == SmallFloat::F16 {
            let half = self.cast("fptrunc", &number, a.ty.with(Element::Half));
            self.as_bits(&half)
        } else {
            let kept = self.binary_with("lshr", a, 16);
            let (last_digit, raised) = (self.binary_with("and", &kept, 1), self.binary_with("add", a, 0x7fff));
            let rounded = self.binary("add", &raised, &last_digit);
            let upper = self.binary_with("lshr", &rounded, 16);
            self.resize(&upper, 16, false)
        };
        let is_nan = self.compare("uno", &number, &number);
        self.select(&is_nan, &bits.ty.constant(to.nan()), &bits)
    }

    /// LLVM's saturating conversions would be done lane by lane.
    fn float_to_int(&mut self, a: &Val, from: Format, to: Width, signed: bool) -> Val {
        let (ty, number) = (a.ty.with(Element::Int(to.bits())), self.as_float(a, from));
        let limit = 2f64.powi(to.bits() as i32 - i32::from(signed));
        let (lowest, highest) = (self.number(a, from, if signed { -limit } else { 0.0 }), self.number(a, from, limit));
        let converted = self.cast(if signed { "fptosi" } else { "fptoui" }, &number, ty);
        let (is_high, is_above_lowest) =
            (self.compare("oge", &number, &highest), self.compare("ogt", &number, &lowest));
        let is_low = self.compare("ole", &number, &lowest);
        let low_or_nan = self.select(&is_low, &ty.constant(if signed { to.sign_bit() } else { 0 }), &ty.zero());
        let result = self.select(&is_above_lowest, &converted, &low_or_nan);
        self.select(&is_high, &ty.constant(to.mask() >> u32::from(signed)), &result)
    }

    /// A constant with as many elements as `like`.
    fn number(&mut self, like: &Val, format: Format, number: f64) -> Val {
        self.as_float(&like.ty.with(Element::Int(format.width().bits())).constant(format.bits_of(number)), format)
    }

    pub fn as_float(&mut self, bits: &Val, format: Format) -> Val {
        let known = self.floats.get(&bits.name).cloned();
        known.unwrap_or_else(|| self.cast("bitcast", bits, bits.ty.with(Element::Float(format))))
    }

    pub fn as_bits(&mut self, number: &Val) -> Val {
        if let Element::Int(_) = number.ty.element {
            return number.clone();
        }
        let bits = self.cast("bitcast", number, number.ty.with(Element::Int(number.ty.bits())));
        self.floats.insert(bits.name.clone(), number.clone());
        bits
    }
}

fn with_sign(signed: bool, stem: &str) -> String {
    format!("{}{stem}", if signed { 's' } else { 'u' })
}

fn int_predicate(condition: IntCondition) -> String {
    match condition {
        IntCondition::Equal => "eq".to_owned(),
        IntCondition::NotEqual => "ne".to_owned(),
        IntCondition::Less { signed } => with_sign(signed, "lt"),
        IntCondition::LessOrEqual { signed } => with_sign(signed, "le"),
    }
}

fn float_predicate(FloatCondition { less, equal, greater, unordered }: FloatCondition) -> &'static str {
    const ORDERED: [&str; 8] = ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"];
    const UNORDERED: [&str; 8] = ["uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];
    (if unordered { UNORDERED } else { ORDERED })
        [usize::from(less) << 2 | usize::from(greater) << 1 | usize::from(equal)]
}
