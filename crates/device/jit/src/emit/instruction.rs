//! Picks the inline code for an instruction, or else calls Rust for it.

use ptxkit_ir::matrix::MatrixProduct;
use ptxkit_ir::{Call, Callee, Collective, Instruction, Op, Operation, Reg, SystemCall, Value, Width};

use super::Emitter;
use crate::llvm::{Type, Val, is_inline, is_inline_product};
use crate::plan::Role;

impl Emitter<'_, '_> {
    /// Writes the instruction with this index in the current block. Tells how many it has taken with it, counting itself.
    pub fn instruction(&mut self, index: usize) -> usize {
        let body = self.body;
        let instruction @ Instruction { op, origin } = &body.function.blocks[self.block].instructions[index];
        if op.effects().is_pure && !op.writes().iter().any(|&reg| body.is_needed[reg]) {
            return 1;
        }
        self.origin = *origin;
        self.locate_in_source(Some(*origin));
        let inline = match (op, &body.places[self.block][index]) {
            (Op::Check(check), Some(place)) => Some(self.check(check, place, index)),
            (_, Some(place)) => return self.access(index, place),
            (&Op::Compute { operation, dst, args }, _) if is_inline(operation) => {
                Some(vec![self.compute(operation, dst, args)])
            }
            (&Op::Special { special, dst }, _) => self.special(special, dst).map(|value| vec![value]),
            (&Op::FirstLane { dst, value }, _) => Some(vec![self.of_first_active(value, body.function.registers[dst])]),
            (&Op::LeadingLanes { predicate, is_sure, .. }, _) => Some(vec![self.leading_lanes(predicate, is_sure)]),
            (Op::Call(call), _) if op.enters_function() => Some(self.call(op, call)),
            (Op::Call(call), _) if let Callee::System(SystemCall::MultiplyMatrices(product)) = &call.callee => {
                (is_inline_product(product) && self.lanes > 1)
                    .then(|| self.multiply_matrices(instruction, product, call))
            }
            (&Op::Collective { kind, members, args, .. }, _) if self.lanes > 1 => match kind {
                Collective::Ballot => Some(vec![self.ballot(members, args[0])]),
                Collective::Shuffle => Some(vec![self.shuffle(args[0], args[1])]),
                Collective::Reduce(op) => self.reduce(op, members, args[0]).map(|value| vec![value]),
                Collective::Match(_) => None,
            },
            (Op::Barrier { .. }, _) if matches!(body.role, Role::Region(_)) => Some(Vec::new()),
            (Op::Barrier { .. }, _) => Some(self.barrier(op)),
            (&Op::Alloca { size, align, .. }, _) => Some(vec![self.alloca(size, align)]),
            (&Op::RestoreStack { top }, _) => {
                let top = self.held(top, Width::B64);
                self.text.store(&top, &self.variables.top);
                Some(Vec::new())
            }
            (Op::Fence { .. }, _) => {
                self.text.line(format_args!("fence seq_cst"));
                Some(Vec::new())
            }
            _ => None,
        };
        let results = inline.unwrap_or_else(|| self.execute(instruction));
        self.finish(op, results);
        1
    }

    /// Gives an op's registers their results.
    pub fn finish(&mut self, op: &Op, results: Vec<Val>) {
        if op.effects().polls {
            self.observe(&results);
        }
        op.writes().iter().zip(results).for_each(|(&dst, result)| self.write(dst, result));
    }

    fn compute(&mut self, operation: Operation, dst: Reg, args: [Value; 3]) -> Val {
        let (shows_nan, operands) = (
            self.body.shows_nan[dst],
            (0..operation.arity()).map(|index| (args[index], operation.argument_width(index))),
        );
        if self.shape(Value::Reg(dst)).linear().is_some() || args.iter().all(|&arg| self.shape(arg).is_uniform()) {
            let scalars = Vec::from_iter(operands.map(|(value, width)| self.held(value, width)));
            return self.text.operation(operation, &scalars, shows_nan);
        }
        if let Some(mask) = self.mask_of_result(operation, args) {
            return mask;
        }
        let is_scalar = |index: usize| {
            index == 0 && matches!(operation, Operation::Select(_)) && self.body.shapes.is_uniform(args[0])
        };
        let operands = Vec::from_iter(operands.enumerate().map(|(index, operand)| (is_scalar(index), operand)));
        let read =
            |(is_scalar, (value, width))| if is_scalar { self.held(value, width) } else { self.vector(value, width) };
        let vectors = Vec::from_iter(operands.into_iter().map(read));
        self.text.operation(operation, &vectors, shows_nan)
    }

    fn multiply_matrices(&mut self, instruction: &Instruction, product: &MatrixProduct, call: &Call) -> Vec<Val> {
        let (width, is_whole) = (product.d.element.register_width(), self.are_all_active());
        // Rust reports the fault.
        self.unless(&is_whole, |this| {
            let coverage = this.output.header.coverage;
            this.execute(instruction);
            this.output.header.coverage = coverage;
        });
        let arguments = Vec::from_iter(call.arguments.iter().map(|&value| self.vector(value, width)));
        let results = vec![Type::of(width).times(self.lanes); product.d.registers() as usize];
        self.outlined(product, &results, &arguments, |this, registers| this.text.product(product, registers))
    }
}
