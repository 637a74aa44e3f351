//! Calls, and the `.param` variables that carry their arguments. PTX ISA, "call".
//!
//! Such a variable is not memory but a list of registers, its cells. A call then needs no stack, and once it is
//! inlined nothing is left of it but moves. The exception is a last parameter of open length: the caller copies that
//! to its frame, and passes the address.

use ptxkit_ir::{BasicBlockId, Call, Callee, Op, Order, Reg, Scope, Semantics, Space, SystemCall, Value, Width};
use ptxkit_ptx::ast::{self, Operand};
use ptxkit_ptx::quirks;
use ptxkit_target::system_calls;

use crate::Result;
use crate::builder::Term;
use crate::function::{Lowerer, cell_widths, has_open_length};
use crate::instruction::{Instruction, ScalarType};
use crate::memory::Form;
use crate::scope::{Binding, Cells};
use crate::symbols::{Symbol, undefined};

impl<'a> Lowerer<'a, '_> {
    pub fn call(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.take("uni");
        let (results, rest) = leading_list(inst.all_operands());
        let (target, rest) = rest.split_first().ok_or_else(|| inst.wrong_operand_count())?;
        let (arguments, rest) = leading_list(rest);
        if let (Operand::Name(name), [], []) = (target, results, rest)
            && *name == system_calls::SET_CONDITIONAL
            && let (_, function @ ast::Function { body: None, .. }) = self.function_named(name)?
        {
            return self.set_conditional(arguments, &function.signature);
        }
        let (callee, signature) = match rest {
            [] => self.direct_callee(self.name(target)?)?,
            [prototype] => {
                let signature = self.prototype(self.name(prototype)?)?;
                self.program.require_indirect_callees(signature);
                (Callee::Indirect(self.read_bits(target, Width::B64)?.value), signature)
            }
            _ => return Err(inst.wrong_operand_count()),
        };
        let mut arguments = self.pass(arguments, &signature.parameters)?;
        let results = self.pass(results, &signature.results)?.into_iter().map(Value::reg).collect::<Option<_>>();
        let results = results.ok_or_else(|| self.invalid("a result must go to a variable"))?;
        // The buffer for a launch's parameters is a block of the heap, aligned to more than any asks for. The launch frees it.
        if let (Callee::System(SystemCall::Malloc), [_align, size]) = (&callee, &arguments[..]) {
            arguments = vec![*size];
        }
        let buffer = arguments.get(1).copied().filter(|_| matches!(callee, Callee::System(SystemCall::Launch)));
        self.b.push(Op::Call(Box::new(Call { callee, arguments, results })));
        if let Some(buffer) = buffer {
            let free = Call { callee: Callee::System(SystemCall::Free), arguments: vec![buffer], results: Vec::new() };
            self.b.push(Op::Call(Box::new(free)));
        }
        Ok(())
    }

    /// The cells that a `ld.param` or `st.param` names, if it names some.
    pub fn cells_at(&mut self, address: &'a ast::Address, form: Form) -> Result<Option<Cells>> {
        Ok(match (&address.base, form.space) {
            (Some(name), Space::Param) => match self.find(name)? {
                Some(Binding::Cells(cells)) => Some(cells),
                _ => None,
            },
            _ => None,
        })
    }

    /// Reads element `index` of those that start at `offset`.
    pub fn read_cell(&mut self, cells: &Cells, offset: i64, index: u8, width: Width) -> Result<Term> {
        let (cell, first_bit) = self.cell_holding(cells, offset, index, width)?;
        Ok(self.b.extract(self.b.term(cell), first_bit, width))
    }

    pub fn write_cell(&mut self, cells: &Cells, offset: i64, index: u8, element: Term) -> Result<()> {
        let (cell, first_bit) = self.cell_holding(cells, offset, index, element.width)?;
        let new = self.b.insert(self.b.term(cell), first_bit, element);
        self.b.assign(cell, new);
        Ok(())
    }

    /// Has the prologue copy a parameter to the frame, and says where.
    pub fn spill_parameter(&mut self, cells: &Cells) -> Result<u32> {
        let first = cells.registers.first().filter(|first| self.b.function.parameters.contains(first));
        let &first = first.ok_or_else(|| self.unsupported("the address of a call's argument or result"))?;
        if let Some(&offset) = self.spilled.get(&first) {
            return Ok(offset);
        }
        let resume = std::mem::replace(&mut self.b.current, BasicBlockId::ENTRY);
        let offset = self.copy_to_frame(cells)?;
        self.b.current = resume;
        self.spilled.insert(first, offset);
        Ok(offset)
    }

    fn copy_to_frame(&mut self, cells: &Cells) -> Result<u32> {
        let offset = self.reserve_in_frame((8 * cells.registers.len() as u64, cells.align.max(8)))?;
        let start = self.in_frame(offset).address;
        for (index, &cell) in (0..).zip(&cells.registers) {
            let Term { value, width } = self.b.term(cell);
            let form = Form::plain(Space::Local, width);
            let access = self.access_at(start, 8 * index, form);
            self.b.push(Op::Store { access, values: smallvec::smallvec![value] });
        }
        Ok(offset)
    }

    fn cell_holding(&self, cells: &Cells, offset: i64, index: u8, width: Width) -> Result<(Reg, u32)> {
        let byte = (offset as u64).wrapping_add(u64::from(index) * u64::from(width.bytes()));
        let first_bit = 8 * (byte % 8) as u32;
        match cells.registers.get((byte / 8) as usize) {
            Some(&cell) if first_bit + width.bits() <= self.b.term(cell).width.bits() => Ok((cell, first_bit)),
            _ => Err(self.invalid("the access is misaligned, or outside the parameter")),
        }
    }

    /// A conditional node's handle is the address of its value.
    fn set_conditional(&mut self, arguments: &'a [Operand], signature: &ast::Signature) -> Result<()> {
        let widths = signature.parameters.iter().map(cell_widths).collect::<Result<Vec<_>>>()?.concat();
        let (&[handle, value], [Width::B64, Width::B32]) =
            (&self.pass(arguments, &signature.parameters)?[..], &widths[..])
        else {
            return Err(self.invalid(format!("`{}` takes a handle and a value", system_calls::SET_CONDITIONAL)));
        };
        let semantics = Semantics { order: Order::Relaxed, scope: Scope::Device };
        let form = Form { semantics, ..Form::plain(Space::Global, Width::B32) };
        let access = self.access_at(Term { value: handle, width: Width::B64 }, 0, form);
        self.b.push(Op::Store { access, values: smallvec::smallvec![value] });
        Ok(())
    }

    fn direct_callee(&mut self, name: &'a str) -> Result<(Callee, &'a ast::Signature)> {
        let (item, function) = self.function_named(name)?;
        let callee = match name {
            _ if function.is_kernel => return Err(self.invalid("a kernel cannot be called")),
            _ if function.body.is_some() => Callee::Direct(self.program.require(item, function)),
            system_calls::VPRINTF => Callee::System(SystemCall::Vprintf),
            system_calls::ASSERT_FAIL => Callee::System(SystemCall::AssertFail),
            system_calls::MALLOC | system_calls::GET_PARAMETER_BUFFER => Callee::System(SystemCall::Malloc),
            system_calls::FREE => Callee::System(SystemCall::Free),
            system_calls::LAUNCH_DEVICE => Callee::System(SystemCall::Launch),
            system_calls::GET_LAST_ERROR => Callee::System(SystemCall::LastError { clears: true }),
            system_calls::PEEK_AT_LAST_ERROR => Callee::System(SystemCall::LastError { clears: false }),
            _ if quirks::is_device_runtime_function(name) => {
                return Err(self.unsupported(format_args!("the device runtime's `{name}`")));
            }
            _ => return Err(undefined(name, self.span)),
        };
        Ok((callee, &function.signature))
    }

    fn function_named(&self, name: &str) -> Result<(usize, &'a ast::Function)> {
        match self.program.symbols.resolve(name, self.span)? {
            Symbol::Function(item, function) => Ok((item, function)),
            _ => Err(self.invalid(format!("`{name}` is not a function"))),
        }
    }

    /// An indirect call names a prototype, a list of targets or a table of them.
    fn prototype(&mut self, label: &'a str) -> Result<&'a ast::Signature> {
        let first_target = match self.find(label)? {
            Some(Binding::Prototype(signature)) => return Ok(signature),
            Some(Binding::CallTargets([first, ..])) => Some(first),
            _ => self.program.symbols.variable(label).and_then(|table| {
                match &self.program.symbols.variables()[table].declaration.initializer {
                    Some(ast::Initializer::List(entries)) => match entries.first() {
                        Some(ast::Initializer::Address(first)) => Some(&first.name),
                        _ => None,
                    },
                    _ => None,
                }
            }),
        };
        let first_target =
            first_target.ok_or_else(|| self.invalid(format!("`{label}` is not a prototype or a list of targets")))?;
        Ok(&self.function_named(first_target)?.1.signature)
    }

    /// The cells of the actual arguments or results, checked against the formal ones.
    fn pass(&mut self, actuals: &'a [Operand], formals: &[ast::Variable]) -> Result<Vec<Value>> {
        let omits_last = actuals.len() + 1 == formals.len() && formals.last().is_some_and(has_open_length);
        if actuals.len() != formals.len() && !omits_last {
            return Err(self.invalid(format!("the callee has {} in this list, not {}", formals.len(), actuals.len())));
        }
        let mut values = Vec::new();
        for (actual, formal) in actuals.iter().zip(formals) {
            let widths = cell_widths(formal)?;
            let binding = if let Operand::Name(name) = actual { self.find(name)? } else { None };
            let terms = match (binding, ScalarType::of(formal.ty)) {
                (Some(Binding::Cells(cells)), _) if has_open_length(formal) => {
                    self.copy_to_frame(&cells).map(|offset| smallvec::smallvec![self.in_frame(offset).address])?
                }
                _ if has_open_length(formal) => {
                    return Err(self.invalid("expected a `.param` array as the last argument"));
                }
                (Some(Binding::Cells(cells)), _) => cells.registers.iter().map(|&cell| self.b.term(cell)).collect(),
                (_, Some(ty)) => self.read_vector(actual, formal.vector.into(), ty)?,
                (_, None) => return Err(self.unsupported(format_args!("`.{}` arguments", formal.ty.name()))),
            };
            if !terms.iter().map(|term: &Term| term.width).eq(widths) {
                return Err(
                    self.invalid(format!("the size of `{}` differs between the call and the callee", formal.name))
                );
            }
            values.extend(terms.iter().map(|term| term.value));
        }
        // An address beyond every stack, so that to read what was left out is a fault.
        values.extend(omits_last.then_some(Value::Const(1 << 31)));
        Ok(values)
    }
}

fn leading_list(operands: &[Operand]) -> (&[Operand], &[Operand]) {
    match operands {
        [Operand::List(list), rest @ ..] => (list, rest),
        _ => (&[], operands),
    }
}
