//! Appends to a function, folding constants as it goes.

use ptxkit_ir::MOST_BLOCKS_IN_LOOPS;
use ptxkit_ir::{
    Access, BasicBlock, BasicBlockId, Call, Callee, FloatOp, Format, Function, Id, Instruction, IntCondition, IntOp,
    Op, Operation, OriginId, Reg, Rounding, Special, SystemCall, Terminator, Value, Width,
};

/// Liveness takes a bit for each.
const MOST_REGISTERS_TIMES_BLOCKS: u64 = 8_000_000_000;

pub struct Builder {
    pub function: Function,
    pub current: BasicBlockId,
    pub origin: OriginId,
}

/// A value that knows its width.
#[derive(Clone, Copy)]
pub struct Term {
    pub value: Value,
    pub width: Width,
}

/// A second operand: a term, or a number that takes the width of the first.
pub trait Operand: Copy {
    fn at(self, width: Width) -> Value;
}

impl Operand for Term {
    fn at(self, _: Width) -> Value {
        self.value
    }
}

impl Operand for u64 {
    fn at(self, width: Width) -> Value {
        Value::Const(self & width.mask())
    }
}

impl Term {
    pub fn constant(bits: u64, width: Width) -> Self {
        Self { value: bits.at(width), width }
    }

    pub fn float(number: f64, format: Format) -> Self {
        Self::constant(format.bits_of(number), format.width())
    }
}

macro_rules! integer_operations {
    ($($name:ident => $op:expr,)*) => {$(
        pub fn $name(&mut self, a: Term, b: impl Operand) -> Term {
            self.int($op, a, b)
        }
    )*};
}

impl Builder {
    pub fn new(name: &str, origin: OriginId) -> Self {
        let mut function = Function { name: name.to_owned(), ..Function::default() };
        let current = function.blocks.push(BasicBlock::empty(Terminator::Return));
        Self { function, current, origin }
    }

    pub fn register(&mut self, width: Width) -> Reg {
        self.function.registers.push(width)
    }

    pub fn term(&self, reg: Reg) -> Term {
        Term { value: Value::Reg(reg), width: self.function.registers[reg] }
    }

    /// A block that returns, until it is given another end.
    pub fn new_block(&mut self) -> BasicBlockId {
        self.function.blocks.push(BasicBlock::empty(Terminator::Return))
    }

    pub fn end_block(&mut self, terminator: Terminator, next: BasicBlockId) {
        self.function.blocks[self.current].terminator = terminator;
        self.current = next;
    }

    /// Goes to `target` if `condition` holds, and else on in a new block.
    pub fn branch(&mut self, condition: Term, target: BasicBlockId) {
        let otherwise = self.new_block();
        let terminator = match condition.value {
            Value::Reg(condition) => Terminator::Branch { condition, then: target, otherwise },
            Value::Const(bit) => Terminator::Jump(if bit != 0 { target } else { otherwise }),
        };
        self.end_block(terminator, otherwise);
    }

    pub fn push(&mut self, op: Op) {
        self.function.blocks[self.current].instructions.push(Instruction { op, origin: self.origin });
    }

    /// Appends an op that writes one new register.
    pub fn define(&mut self, width: Width, op: impl FnOnce(Reg) -> Op) -> Term {
        let dst = self.register(width);
        self.push(op(dst));
        self.term(dst)
    }

    pub fn assign(&mut self, dst: Reg, term: Term) {
        self.push(Op::moving(dst, term.value, term.width));
    }

    /// A term that keeps its value when the register that it came from is assigned.
    pub fn copy(&mut self, a: Term) -> Term {
        self.compute(Operation::Move(a.width), &[a.value])
    }

    pub fn special(&mut self, special: Special) -> Term {
        self.define(special.width(), |dst| Op::Special { special, dst })
    }

    pub fn load(&mut self, access: Access) -> smallvec::SmallVec<[Term; 4]> {
        let dsts: smallvec::SmallVec<_> = (0..access.count).map(|_| self.register(access.width)).collect();
        self.push(Op::Load { access, dsts: dsts.clone() });
        dsts.into_iter().map(|reg| self.term(reg)).collect()
    }

    pub fn store(&mut self, access: Access, elements: &[Term]) {
        self.push(Op::Store { access, values: elements.iter().map(|element| element.value).collect() });
    }

    /// Gives a result of each of these widths.
    pub fn system_call(&mut self, function: SystemCall, arguments: &[Term], widths: &[Width]) -> Vec<Term> {
        let results: Vec<_> = widths.iter().map(|&width| self.register(width)).collect();
        let terms = results.iter().map(|&reg| self.term(reg)).collect();
        let arguments = arguments.iter().map(|argument| argument.value).collect();
        self.push(Op::Call(Box::new(Call { callee: Callee::System(function), arguments, results })));
        terms
    }

    pub fn compute(&mut self, operation: Operation, arguments: &[Value]) -> Term {
        let args = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(Value::ZERO));
        match args {
            [Value::Const(a), Value::Const(b), Value::Const(c)] => {
                Term::constant(operation.evaluate([a, b, c]), operation.result_width())
            }
            _ => self.define(operation.result_width(), |dst| Op::Compute { operation, dst, args }),
        }
    }

    pub fn int(&mut self, op: IntOp, a: Term, b: impl Operand) -> Term {
        match (op, a.value, b.at(a.width)) {
            (IntOp::Add | IntOp::Or | IntOp::Xor | IntOp::Shl | IntOp::Shr { .. }, _, Value::ZERO) => a,
            (IntOp::Add | IntOp::Or | IntOp::Xor, Value::ZERO, value) => Term { value, ..a },
            (IntOp::And, _, Value::ZERO) => Term::constant(0, a.width),
            (_, first, second) => self.compute(Operation::Int(op, a.width), &[first, second]),
        }
    }

    integer_operations! {
        add => IntOp::Add,
        sub => IntOp::Sub,
        mul => IntOp::Mul,
        and => IntOp::And,
        or => IntOp::Or,
        xor => IntOp::Xor,
        shl => IntOp::Shl,
        shr => IntOp::Shr { signed: false },
        min_unsigned => IntOp::Min { signed: false },
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.xor(a, u64::MAX)
    }

    /// A word with its lowest `count` bits set.
    pub fn low_bits(&mut self, count: Term) -> Term {
        let high = self.shl(Term::constant(u64::MAX, count.width), count);
        self.not(high)
    }

    pub fn compare(&mut self, condition: IntCondition, a: Term, b: impl Operand) -> Term {
        self.compute(Operation::IntCompare(condition, a.width), &[a.value, b.at(a.width)])
    }

    pub fn equal(&mut self, a: Term, b: impl Operand) -> Term {
        self.compare(IntCondition::Equal, a, b)
    }

    pub fn is_nonzero(&mut self, a: Term) -> Term {
        self.compare(IntCondition::NotEqual, a, 0)
    }

    pub fn less(&mut self, signed: bool, a: Term, b: impl Operand) -> Term {
        self.compare(IntCondition::Less { signed }, a, b)
    }

    pub fn select(&mut self, condition: Term, a: Term, b: impl Operand) -> Term {
        match condition.value {
            Value::ZERO => Term { value: b.at(a.width), ..a },
            Value::Const(_) => a,
            Value::Reg(_) => self.compute(Operation::Select(a.width), &[condition.value, a.value, b.at(a.width)]),
        }
    }

    pub fn resize(&mut self, a: Term, to: Width, signed: bool) -> Term {
        if a.width == to {
            return a;
        }
        self.compute(Operation::Resize { from: a.width, to, signed: signed && to > a.width }, &[a.value])
    }

    /// The part of `a` that starts at this bit.
    pub fn extract(&mut self, a: Term, first_bit: u32, width: Width) -> Term {
        let shifted = self.shr(a, u64::from(first_bit));
        self.resize(shifted, width, false)
    }

    /// `a` moved up to this bit of an otherwise empty word.
    pub fn place(&mut self, a: Term, first_bit: u32, width: Width) -> Term {
        let wide = self.resize(a, width, false);
        self.shl(wide, u64::from(first_bit))
    }

    /// `word` with `part` in place of the bits that start at this one.
    pub fn insert(&mut self, word: Term, first_bit: u32, part: Term) -> Term {
        let placed = self.place(part, first_bit, word.width);
        let kept = self.and(word, !(part.width.mask() << first_bit));
        self.or(kept, placed)
    }

    /// Limits a signed number.
    pub fn clamp(&mut self, a: Term, min: i64, max: i64) -> Term {
        let at_least = self.int(IntOp::Max { signed: true }, a, min as u64);
        self.int(IntOp::Min { signed: true }, at_least, max as u64)
    }

    pub fn float(&mut self, op: FloatOp, format: Format, rounding: Rounding, arguments: &[Term]) -> Term {
        let values: smallvec::SmallVec<[Value; 3]> = arguments.iter().map(|argument| argument.value).collect();
        self.compute(Operation::Float(op, format, rounding), &values)
    }

    /// Applies a unary operation that does not round, if the instruction asks for it.
    pub fn float_if(&mut self, wanted: bool, op: FloatOp, format: Format, a: Term) -> Term {
        if wanted { self.float(op, format, Rounding::Nearest, &[a]) } else { a }
    }

    /// Fails with what the function has too much of.
    pub fn finish(mut self) -> Result<Function, String> {
        let (reads, writes) = (self.function.read_counts(), self.function.write_counts());
        // An op can write straight to the register into which its result was only going to be moved.
        for block in self.function.blocks.iter_mut() {
            block.instructions.dedup_by(|next, previous| {
                let Op::Compute { operation: Operation::Move(_), dst, args: [Value::Reg(source), ..] } = next.op else {
                    return false;
                };
                match previous.op.writes_mut() {
                    [written] if *written == source && reads[source] == 1 && writes[source] == 1 => *written = dst,
                    _ => return false,
                }
                true
            });
        }
        for op in self.function.ops_mut() {
            if let Op::Atomic { dst, .. } = op {
                // An atomic whose result nobody reads cannot be part of a wait.
                *dst = dst.filter(|&reg| reads[reg] > 0);
            }
        }
        ptxkit_ir::order_blocks(&mut self.function)
            .map_err(|_| format!("loops that hold over {MOST_BLOCKS_IN_LOOPS} blocks between them"))?;
        if self.function.blocks.len() as u64 * self.function.registers.len() as u64 > MOST_REGISTERS_TIMES_BLOCKS {
            return Err(format!("functions whose registers times their blocks are over {MOST_REGISTERS_TIMES_BLOCKS}"));
        }
        let unwritten = &ptxkit_ir::live_in(&self.function)[BasicBlockId::ENTRY];
        self.function.zeroed =
            unwritten.ones().map(Reg::new).filter(|reg| !self.function.parameters.contains(reg)).collect();
        self.function.waiting_latches = ptxkit_ir::waiting_latches(&self.function, |_| true);
        Ok(self.function)
    }
}
