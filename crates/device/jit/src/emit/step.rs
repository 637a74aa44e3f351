//! Calls back to Rust. The operands go through the scratch area, and the [`Step`] says what to do with them.

use ptxkit_ir::{Id, Instruction, Op, Reg, Value, Width};

use super::{Emitter, context};
use crate::llvm::{Head, Type, Val, joined, parameters_like};
use crate::manifest::{Action, Cell, Coverage, Input, OpText, Step};
use crate::runtime::Refill;

/// A value on its way to Rust.
pub struct Argument {
    pub value: Val,
    pub width: Width,
}

impl Emitter<'_, '_> {
    /// How a value of this type travels. A mask is as wide as a vector's lanes are many.
    pub fn cell(&self, ty: Type, width: Width) -> Cell {
        Cell { width, is_scalar: ty == Type::of(width) }
    }

    /// Lists a step, and gives its number.
    pub fn add_step(&mut self, inputs: Vec<Input>, outputs: Vec<(u32, Cell)>, action: Action) -> Val {
        let bytes = inputs.len().max(outputs.len()) as u32 * Cell::bytes(self.lanes);
        self.output.header.scratch_bytes = self.output.header.scratch_bytes.max(bytes);
        self.output.steps.push(Step { origin: self.origin.0, lanes: self.lanes, inputs, outputs, action });
        Type::I32.constant(self.output.steps.len() as u64 - 1)
    }

    /// Lists a step whose inputs are the first registers, in order.
    pub fn add_plain_step(&mut self, arguments: &[Argument], outputs: &[Cell], action: Action) -> Val {
        let inputs = (0..).zip(arguments).map(|(register, it)| Input {
            cell: self.cell(it.value.ty, it.width),
            register,
            term: None,
        });
        let outputs = (arguments.len() as u32..).zip(outputs.iter().copied());
        self.add_step(inputs.collect(), outputs.collect(), action)
    }

    /// Gives the step's answer, and its outputs.
    pub fn take_step(&mut self, step: &Val, inputs: &[&Val], outputs: &[Cell]) -> (Val, Vec<Val>) {
        let (scratch, size) = (self.scratch(), u64::from(Cell::bytes(self.lanes)));
        for (index, input) in (0..).zip(inputs) {
            let (place, wide) = (
                self.text.offset_by(&scratch, index * size),
                input.ty.lanes.is_none().then(|| self.text.resize(input, 64, false)),
            );
            self.text.store(wide.as_ref().unwrap_or(input), &place);
        }
        let (function, active) =
            (context!(self.text, &self.gang.context, Type::POINTER, take_step), self.active_word());
        let answer =
            self.text.invoke(&function.name, Some(Type::I32), &[&self.gang.context, step, &self.gang.thread, &active]);
        let read = |(index, cell): (u64, &Cell)| {
            let place = self.text.offset_by(&scratch, index * size);
            let ty = if cell.is_scalar { Type::of(cell.width) } else { self.varying_type(cell.width) };
            let value = self.text.load(if ty.lanes.is_some() { ty } else { Type::I64 }, &place);
            self.text.resize(&value, ty.bits(), false)
        };
        (answer, (0..).zip(outputs).map(read).collect())
    }

    pub fn step(&mut self, action: Action, arguments: &[Argument], outputs: &[Cell]) -> (Val, Vec<Val>) {
        let step = self.add_plain_step(arguments, outputs, action);
        self.take_step(&step, &Vec::from_iter(arguments.iter().map(|it| &it.value)), outputs)
    }

    /// Takes a step that does not return.
    pub fn fail(&mut self, action: Action, arguments: &[Argument]) {
        self.step(action, arguments, &[]);
        self.text.line(format_args!("unreachable"));
        let label = self.text.fresh("never");
        self.text.begin(&label);
    }

    /// Calls a function of the context that takes that and these arguments, and gives a number.
    ///
    /// It is for misses, so it goes through a function that keeps the caller's registers.
    pub fn call_on_miss(&mut self, name: &str, offset: usize, arguments: &[&Val]) -> Val {
        let (name, arguments) = (format!("@{name}"), [&[&self.gang.context], arguments].concat());
        if self.text.claims(&name) {
            let (outer, own) = (self.text.start_function(), parameters_like(&arguments));
            let (function, parameters) =
                (self.text.load_invariant(Type::POINTER, &own[0], offset as u64), joined(own.iter()));
            let answer = self.text.value(Type::I64, format_args!("call i64 {}({parameters})", function.name));
            self.text.line(format_args!("ret {answer}"));
            self.text.end_function(
                Head {
                    before: "internal preserve_mostcc i64",
                    name: &name,
                    parameters: &parameters,
                    after: "noinline cold",
                },
                outer,
            );
        }
        self.text.value(Type::I64, format_args!("call preserve_mostcc i64 {name}({})", joined(arguments.iter())))
    }

    /// The op with its registers numbered as a step has them, its arguments, and how its results come back.
    pub fn operands_of(&mut self, op: &Op) -> (Op, Vec<Argument>, Vec<Cell>) {
        let (mut op, mut arguments, mut outputs) = (op.clone(), Vec::new(), Vec::new());
        op.rename_reads(|reg| {
            let width = self.body.function.registers[reg];
            arguments.push(Argument { value: self.operand(Value::Reg(reg), width), width });
            Reg::new(arguments.len() - 1)
        });
        for reg in op.writes_mut() {
            outputs.push(Cell {
                width: self.body.function.registers[*reg],
                is_scalar: self.shape(Value::Reg(*reg)).linear().is_some(),
            });
            *reg = Reg::new(arguments.len() + outputs.len() - 1);
        }
        (op, arguments, outputs)
    }

    /// Has Rust carry out the instruction, and gives its results.
    pub fn execute(&mut self, instruction: &Instruction) -> Vec<Val> {
        if !matches!(instruction.op, Op::Trap) {
            self.output.header.coverage = self.output.header.coverage.max(Coverage::CallsBack);
        }
        let (op, arguments, outputs) = self.operands_of(&instruction.op);
        self.step(
            Action::Execute { ops: vec![OpText(Instruction { op, origin: instruction.origin })], refill: Refill::NONE },
            &arguments,
            &outputs,
        )
        .1
    }
}
