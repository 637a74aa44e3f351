//! Calls of the program's functions, and the threads' stacks.

use ptxkit_ir::{Call, Callee, FunctionId, Op, Value, Width};
use ptxkit_opt::shape::{Gang, Layout};

use super::Emitter;
use super::step::Argument;
use crate::llvm::{Type, Val};
use crate::manifest::{Action, Cell};
use crate::runtime::NO_CALL;

/// The widths of a call's arguments and results, and whether it ends in a flag that tells of a deoptimisation.
#[derive(Clone, Hash)]
struct Signature {
    arguments: Vec<Width>,
    results: Vec<Width>,
    has_flag: bool,
}

impl Emitter<'_, '_> {
    pub fn call(&mut self, op: &Op, call: &Call) -> Vec<Val> {
        let (registers, functions) = (&self.body.function.registers, &self.plan.program.functions);
        let width_of = |(index, value): (usize, &Value)| match (value, call.callee) {
            (&Value::Reg(reg), _) => registers[reg],
            (_, Callee::Direct(id)) => functions[id].registers[functions[id].parameters[index]],
            _ => Width::B64,
        };
        if let (Callee::Direct(id), Some(grid)) = (call.callee, &self.plan.grid)
            && id >= grid.first
        {
            self.go_to_region((id.0 - grid.first.0) as usize, &call.arguments);
            return Vec::new();
        }
        let signature = Signature {
            arguments: call.arguments.iter().enumerate().map(width_of).collect(),
            results: call.results.iter().map(|&reg| registers[reg]).collect(),
            has_flag: self.lanes > 1 && self.plan.calls.must_gather(op),
        };
        // The list of calls under way is for backtraces.
        let own = Type::POINTER.named("%calls");
        self.text.store(&Type::I32.constant(self.origin.0.into()), &own);
        let mut operands = vec![self.text.load(Type::I64, &self.variables.top), self.text.offset_by(&own, 4)];
        operands
            .extend(call.arguments.iter().zip(&signature.arguments).map(|(&value, &width)| self.varying(value, width)));
        let mut results = match call.callee {
            Callee::Direct(id) => self.call_function(id, &signature, &operands),
            Callee::Indirect(address) => {
                operands.push(self.varying(address, Width::B64));
                let types = self.returned_types(&signature);
                self.outlined(&signature, &types, &operands, |this, operands| this.call_each(&signature, operands))
            }
            Callee::System(_) => unreachable!("system calls run in place"),
        };
        self.text.store(&Type::I32.constant(NO_CALL.into()), &own);
        if let Some(is_deoptimised) = results.pop_if(|_| signature.has_flag) {
            let goes_on = self.text.binary_with("xor", &is_deoptimised, 1);
            self.unless(&goes_on, |this| {
                this.deoptimise_caller();
                let label = this.text.fresh("never");
                this.text.begin(&label);
            });
        }
        results
    }

    fn returned_types(&self, signature: &Signature) -> Vec<Type> {
        signature
            .results
            .iter()
            .map(|&width| self.varying_type(width))
            .chain(signature.has_flag.then_some(Type::BOOL))
            .collect()
    }

    /// `operands` are the top of the stack, the callee's place in the list of calls, and the arguments.
    fn call_function(&mut self, id: FunctionId, signature: &Signature, operands: &[Val]) -> Vec<Val> {
        if !self.plan.members.contains(&id) {
            return self.call_outside(Some(id), signature, operands);
        }
        let (callee, gang) = (&self.plan.program.functions[id], self.gang.clone());
        let widths =
            |registers: &'_ [ptxkit_ir::Reg]| Vec::from_iter(registers.iter().map(|&reg| callee.registers[reg]));
        let own = Signature {
            arguments: widths(&callee.parameters),
            results: widths(&callee.results),
            has_flag: self.output.has_flag(id, self.lanes),
        };
        let arguments = self.converted(&operands[2..], &signature.arguments, &own.arguments);
        let name = self.output.callee(self.text, id, Gang { layout: Layout::Linear, ..self.body.shapes.gang });
        let all = Vec::from_iter(
            [&gang.context, &gang.thread, &gang.active].into_iter().chain(&operands[..2]).chain(&arguments),
        );
        let returned = self.text.invoke_for_all(&name, &self.returned_types(&own), &all);
        let mut results = self.converted(&returned, &own.results, &signature.results);
        results.extend(
            signature.has_flag.then(|| returned.get(own.results.len()).cloned().unwrap_or(Type::BOOL.constant(0))),
        );
        results
    }

    /// An indirect call need not agree with its callee on the widths.
    fn converted(&mut self, values: &[Val], from: &[Width], to: &[Width]) -> Vec<Val> {
        let convert = |((value, &from), &to): ((&Val, &Width), &Width)| {
            let value =
                if from != to && from == Width::Pred && self.lanes > 1 { self.lanes_of(value) } else { value.clone() };
            let resized = if from == to { value } else { self.text.resize(&value, to.bits(), false) };
            if resized.ty == self.varying_type(to) { resized } else { self.mask_of(&resized) }
        };
        values.iter().zip(from).zip(to).map(convert).collect()
    }

    /// Has the scheduler run a function that is not in the unit. With no `id`, the last operand is its address.
    fn call_outside(&mut self, id: Option<FunctionId>, signature: &Signature, operands: &[Val]) -> Vec<Val> {
        let place = self.text.cast("ptrtoint", &operands[1], Type::I64);
        let widths = [Width::B64; 2].into_iter().chain(signature.arguments.iter().copied()).chain([Width::B64]);
        let values = [operands[0].clone(), place].into_iter().chain(operands[2..].iter().cloned());
        let arguments = Vec::from_iter(values.zip(widths).map(|(value, width)| Argument { value, width }));
        let outputs = Vec::from_iter(signature.results.iter().map(|&width| Cell { width, is_scalar: true }));
        self.step(Action::Call { function: id.map(|id| id.0) }, &arguments, &outputs).1
    }

    /// Calls each function that some lane names, for those lanes. The last operand has the addresses.
    fn call_each(&mut self, signature: &Signature, operands: &[Val]) -> Vec<Val> {
        let (addresses, others) = operands.split_last().expect("there is an address");
        if self.lanes == 1 {
            return self.call_at(addresses, signature, others);
        }
        let types = self.returned_types(signature);
        let (places, left) =
            (Vec::from_iter(types.iter().map(|&ty| self.text.variable(ty))), self.text.variable(self.gang.active.ty));
        types.iter().zip(&places).for_each(|(ty, place)| self.text.store(&ty.zero(), place));
        self.text.store(&self.gang.active, &left);
        let [again, done] = ["callee", "called"].map(|stem| self.text.fresh(stem));
        self.text.jump(&again);
        self.text.begin(&again);
        let lanes = self.text.load(self.gang.active.ty, &left);
        let first = self.text.lowest_bit(&lanes);
        let address = self.text.extract(addresses, &first);
        let differing = self.differing(addresses, &address);
        let rest = self.text.binary("and", &lanes, &differing);
        (self.gang.active, self.gang.is_full) = (self.text.binary("xor", &lanes, &rest), false);
        for (index, result) in self.call_at(&address, signature, others).iter().enumerate() {
            let old = self.text.load(result.ty, &places[index]);
            let new = if index < signature.results.len() {
                self.blend(&self.gang.active.clone(), result, &old)
            } else {
                result.clone()
            };
            self.text.store(&new, &places[index]);
        }
        self.text.store(&rest, &left);
        let has_more = self.text.compare_with("ne", &rest, 0);
        self.text.branch(&has_more, &again, &done);
        self.text.begin(&done);
        types.iter().zip(&places).map(|(&ty, place)| self.text.load(ty, place)).collect()
    }

    /// Calls the function at a scalar address.
    fn call_at(&mut self, address: &Val, signature: &Signature, operands: &[Val]) -> Vec<Val> {
        let program = &self.plan.program;
        let fits = |id: FunctionId| {
            let callee = &program.functions[id];
            callee.parameters.len() == signature.arguments.len() && callee.results.len() >= signature.results.len()
        };
        let mut callees =
            Vec::from_iter(program.callable.iter().filter(|&(_, &id)| fits(id) && self.plan.members.contains(&id)));
        callees.sort();
        let (stem, mut paths) = (self.text.fresh("case"), Vec::new());
        let cases =
            String::from_iter(callees.iter().map(|(address, _)| format!(" i64 {address}, label %{stem}.{address}")));
        self.text.line(format_args!("switch {address}, label %{stem}.other [{cases} ]"));
        for callee in callees.into_iter().map(Some).chain([None]) {
            let label = callee.map_or(format!("{stem}.other"), |(address, _)| format!("{stem}.{address}"));
            paths.push(self.side(&label, &stem, |this| match callee {
                Some((_, &id)) => this.call_function(id, signature, operands),
                None if this.lanes == 1 && this.plan.grid.is_none() => {
                    this.call_outside(None, signature, &[operands, std::slice::from_ref(address)].concat())
                }
                None => {
                    this.origin = ptxkit_ir::OriginId(NO_CALL);
                    this.text.store(&Type::I32.constant(NO_CALL.into()), &operands[1]);
                    this.fail(Action::InvalidCall, &[Argument { value: address.clone(), width: Width::B64 }]);
                    this.returned_types(signature).into_iter().map(Type::zero).collect()
                }
            }));
        }
        self.text.begin(&stem);
        (0..paths[0].0.len())
            .map(|index| self.text.phi(paths.iter().map(|(values, label)| (label.as_str(), &values[index]))))
            .collect()
    }

    /// Only scalar code does this itself.
    pub fn alloca(&mut self, size: Value, align: u32) -> Val {
        let (size, top, limit) =
            (self.held(size, Width::B64), self.text.load(Type::I64, &self.variables.top), self.stack_bytes());
        let top = self.text.call("umin", &[&top, &limit]);
        let start = self.aligned(&top, align);
        let end = self.text.call("uadd.sat", &[&start, &size]);
        let fits = self.fits_stack(&end);
        self.unless(&fits, |this| this.fail(Action::StackOverflow, &[]));
        self.text.store(&end, &self.variables.top);
        start
    }
}
