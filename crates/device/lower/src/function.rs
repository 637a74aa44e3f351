//! Lowers a function's signature, declarations and control flow.

use std::rc::Rc;

use ptxkit_ir::{BasicBlockId, FRAME_ALIGN, Function, FunctionId, Op, Parameter, Reg, Terminator, Width};
use ptxkit_ptx::ast::{self, Operand, StateSpace, Statement};
use ptxkit_target::{IsaVersion, limits};
use rustc_hash::FxHashMap;

use crate::builder::{Builder, Term};
use crate::instruction::Instruction;
use crate::location::Locations;
use crate::program::{ProgramState, reserve, too_much};
use crate::scope::{Binding, Cells, Scopes};
use crate::symbols::{layout, undefined};
use crate::table::Spelling;
use crate::{Error, Result};

/// Each takes 256 bytes in each warp.
const MOST_REGISTERS: usize = 1_000_000;

pub struct Lowerer<'a, 'p> {
    pub program: &'p mut ProgramState<'a>,
    pub b: Builder,
    pub scopes: Scopes<'a>,
    pub is_kernel: bool,
    /// What is being lowered, for errors.
    pub span: ast::Span,
    /// The carry flag of the extended-precision instructions.
    pub carry: Option<Reg>,
    /// Where in the frame the parameters whose address is taken have been copied, by their first cell.
    pub spilled: FxHashMap<Reg, u32>,
    id: FunctionId,
    locations: Locations,
}

pub fn lower<'a>(program: &mut ProgramState<'a>, id: FunctionId, source: &'a ast::Function) -> Result<Function> {
    let body = source.body.as_ref().ok_or_else(|| undefined(&source.name, source.span))?;
    let locations = Locations::default();
    let origin = program.output.origins.push(locations.origin(id, source.span));
    let mut lowerer = Lowerer {
        program,
        b: Builder::new(&source.name, origin),
        scopes: Scopes::default(),
        is_kernel: source.is_kernel,
        span: source.span,
        carry: None,
        spilled: FxHashMap::default(),
        id,
        locations,
    };
    // The entry block is kept for a prologue, which no branch leads back to.
    lowerer.start_block();
    lowerer.scopes.enter();
    lowerer.signature(&source.signature)?;
    lowerer.statements(body)?;
    let mut function = lowerer.b.finish().map_err(|excess| Error::unsupported(excess, source.span))?;
    function.frame.size = function.frame.size.next_multiple_of(FRAME_ALIGN);
    Ok(function)
}

impl<'a> Lowerer<'a, '_> {
    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(message, self.span)
    }

    pub fn unsupported(&self, feature: impl std::fmt::Display) -> Error {
        Error::unsupported(feature, self.span)
    }

    pub fn find(&mut self, name: &'a str) -> Result<Option<Binding<'a>>> {
        let (builder, span) = (&mut self.b, self.span);
        self.scopes.find(name, |family| match family.space {
            StateSpace::Reg => registers(builder, family, span),
            StateSpace::Param => cells(builder, family).map(Binding::Cells),
            _ => Err(Error::unsupported("numbered names for anything but registers and arguments", span)),
        })
    }

    pub fn reserve_in_frame(&mut self, (size, align): (u64, u32)) -> Result<u32> {
        let frame = &mut self.b.function.frame;
        frame.align = frame.align.max(align);
        reserve(&mut frame.size, (size, align), limits::LOCAL_MEMORY_PER_THREAD)
            .ok_or_else(|| too_much("local memory", limits::LOCAL_MEMORY_PER_THREAD, self.span))
    }

    /// Ends the block with something that does not fall through.
    pub fn leave_block(&mut self, terminator: Terminator) {
        let unreachable = self.b.new_block();
        self.b.end_block(terminator, unreachable);
    }

    /// PTX ISA, "ret".
    pub fn ret(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.take("uni");
        self.leave_block(Terminator::Return);
        Ok(())
    }

    /// PTX ISA, "exit".
    pub fn exit(&mut self) -> Result<()> {
        self.leave_block(Terminator::Exit);
        Ok(())
    }

    /// PTX ISA, "trap".
    pub fn trap(&mut self) -> Result<()> {
        self.b.push(Op::Trap);
        self.exit()
    }

    /// PTX ISA, "bra".
    pub fn bra(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.take("uni");
        let [label] = inst.operands()?;
        let target = self.label(self.name(label)?)?;
        self.leave_block(Terminator::Jump(target));
        Ok(())
    }

    /// PTX ISA, "brx.idx". An index beyond the table traps.
    pub fn brx(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        inst.require("idx")?;
        inst.take("uni");
        let [index, table] = inst.operands()?;
        let index = self.read_bits(index, Width::B32)?;
        let Some(Binding::BranchTargets(labels)) = self.find(self.name(table)?)? else {
            return Err(self.invalid("expected the label of a `.branchtargets` list"));
        };
        for (number, label) in (0u64..).zip(labels) {
            let (is_chosen, target) = (self.b.equal(index, number), self.label(label)?);
            self.b.branch(is_chosen, target);
        }
        self.trap()
    }

    fn label(&mut self, name: &'a str) -> Result<BasicBlockId> {
        match self.find(name)? {
            Some(Binding::Label(block)) => Ok(block),
            _ => Err(self.invalid(format!("`{name}` is not a label of this function"))),
        }
    }

    pub fn name(&self, operand: &'a Operand) -> Result<&'a str> {
        match operand {
            Operand::Name(name) => Ok(name),
            _ => Err(self.invalid("expected a name")),
        }
    }

    fn start_block(&mut self) {
        let block = self.b.new_block();
        self.b.end_block(Terminator::Jump(block), block);
    }

    fn bind(&mut self, name: &'a str, binding: Binding<'a>) -> Result<()> {
        if self.scopes.bind(name, binding) { Ok(()) } else { Err(self.invalid(format!("`{name}` is declared twice"))) }
    }

    fn signature(&mut self, signature: &'a ast::Signature) -> Result<()> {
        if self.is_kernel {
            return signature.parameters.iter().try_for_each(|parameter| self.kernel_parameter(parameter));
        }
        for (variables, are_results) in [(&signature.parameters, false), (&signature.results, true)] {
            for variable in variables {
                self.span = variable.span;
                let cells = cells(&mut self.b, variable)?;
                let function = &mut self.b.function;
                let list = if are_results { &mut function.results } else { &mut function.parameters };
                list.extend(&cells.registers);
                let binding = match variable.space {
                    StateSpace::Reg => Binding::Registers(cells.registers.into_iter().collect(), variable.ty),
                    _ if has_open_length(variable) && are_results => {
                        return Err(self.invalid("a result needs a length"));
                    }
                    _ if has_open_length(variable) => Binding::OpenParameter { address: cells.registers[0] },
                    _ => Binding::Cells(cells),
                };
                self.bind(&variable.name, binding)?;
            }
        }
        Ok(())
    }

    fn kernel_parameter(&mut self, variable: &'a ast::Variable) -> Result<()> {
        self.span = variable.span;
        let (size, align) = layout(variable)?;
        let info = &mut self.program.output.info;
        let offset = reserve(&mut info.parameter_bytes, (size, align), limits::PARAMETER_BYTES)
            .ok_or_else(|| too_much("parameters", limits::PARAMETER_BYTES, variable.span))?;
        info.parameters.push(Parameter { offset, size: size as u32 });
        if info.parameter_bytes > limits::SMALL_PARAMETER_BYTES {
            let feature = format_args!("a kernel with over {} bytes of parameters", limits::SMALL_PARAMETER_BYTES);
            self.require_since(IsaVersion::new(8, 1), 70, feature)?;
        }
        self.bind(&variable.name, Binding::KernelParameter { offset })
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<()> {
        self.scopes.enter();
        for statement in statements {
            match statement {
                Statement::Label(name, span) => {
                    self.span = *span;
                    let block = self.b.new_block();
                    self.bind(name, Binding::Label(block))
                }
                Statement::BranchTargets { label, targets } => self.bind(label, Binding::BranchTargets(targets)),
                Statement::CallTargets { label, targets } => self.bind(label, Binding::CallTargets(targets)),
                Statement::CallPrototype { label, signature } => self.bind(label, Binding::Prototype(signature)),
                _ => Ok(()),
            }?;
        }
        for statement in statements {
            match statement {
                Statement::Instruction(instruction) => self.guarded(instruction)?,
                Statement::Label(name, _) => {
                    let block = self.label(name)?;
                    self.b.end_block(Terminator::Jump(block), block);
                }
                Statement::Variable(variable) => self.declare(variable)?,
                Statement::Block(inner) => self.statements(inner)?,
                Statement::Location(directive) => self.locations.follow(directive, self.program),
                _ => {}
            }
            require_few_registers(&self.b, self.span)?;
        }
        self.scopes.leave();
        Ok(())
    }

    fn declare(&mut self, variable: &'a ast::Variable) -> Result<()> {
        self.span = variable.span;
        match variable.ty {
            ast::Type::F16x2 => self.require_since(IsaVersion::new(4, 2), 53, "`.f16x2`")?,
            ast::Type::B128 => self.require_since(IsaVersion::new(8, 3), 70, "`.b128`")?,
            _ => {}
        }
        if variable.count.is_some() {
            let is_new = self.scopes.bind_family(variable);
            return if is_new { Ok(()) } else { Err(self.invalid(format!("`{}` is declared twice", variable.name))) };
        }
        let binding = match variable.space {
            StateSpace::Reg => registers(&mut self.b, variable, variable.span)?,
            StateSpace::Local => Binding::Local { offset: self.reserve_in_frame(layout(variable)?)? },
            StateSpace::Shared => Binding::Shared(variable),
            StateSpace::Param if has_open_length(variable) => return Err(self.invalid("an argument needs a length")),
            StateSpace::Param => Binding::Cells(cells(&mut self.b, variable)?),
            StateSpace::Global | StateSpace::Const | StateSpace::Tex => {
                match self.program.symbols.variable_declared_at(variable.span) {
                    Some(id) => Binding::Variable(id),
                    None => return Err(self.unsupported("this declaration inside a function")),
                }
            }
        };
        self.bind(&variable.name, binding)
    }

    fn guarded(&mut self, source: &'a ast::Instruction) -> Result<()> {
        self.span = source.span;
        self.b.origin = self.program.output.origins.push(self.locations.origin(self.id, source.span));
        let Some(guard) = &source.guard else { return self.instruction(source) };
        let Term { value, .. } = self.read_name(&guard.predicate, Width::Pred)?;
        let condition = value.reg().ok_or_else(|| self.invalid("a guard must be a predicate register"))?;
        let (body, after) = (self.b.new_block(), self.b.new_block());
        let (then, otherwise) = if guard.negated { (after, body) } else { (body, after) };
        self.b.end_block(Terminator::Branch { condition, then, otherwise }, body);
        self.instruction(source)?;
        self.b.end_block(Terminator::Jump(after), after);
        Ok(())
    }

    /// Lowers an instruction by its row of the table, and holds it to all that the row says. The lowering comes first,
    /// since only it can tell an unsupported form from one that does not exist.
    fn instruction(&mut self, source: &'a ast::Instruction) -> Result<()> {
        let (opcode, count, inst) = (&source.opcode, source.operands.len(), &mut Instruction::new(source));
        let ast::Module { version, target, .. } = self.program.symbols.module();
        let resolve = || Spelling::new(opcode, count, target.arch, *version).resolve().map(Rc::new);
        let Some(resolved) = self.program.opcodes.entry((opcode, count)).or_insert_with(resolve).clone() else {
            return Err(self.invalid(format!("`{}` is not a PTX instruction", inst.mnemonic)));
        };
        let lower = resolved.row.lowering(resolved.is_allowed).ok_or_else(|| inst.unsupported())?;
        let expected = resolved.operands.as_deref();
        let excuse = |this: &mut Self, error| this.excuse(error, &source.operands, expected.unwrap_or_default());
        lower(self, inst).map_err(|error| excuse(self, error))?;
        if !inst.is_decoded() {
            return Err(inst.unsupported());
        }
        if !resolved.is_allowed {
            return Err(self.invalid(format!("PTX has no `{opcode}` in version {version} for {}", target.arch)));
        }
        self.require_since(resolved.oldest_version, resolved.oldest_arch, format_args!("`{opcode}`"))?;
        let expected = expected.ok_or_else(|| inst.wrong_operand_count())?;
        self.check_operands(opcode, &source.operands, expected).map_err(|error| excuse(self, error))
    }

    /// Fails if the module's `.version` or `.target` is older than a feature.
    pub fn require_since(&self, version: IsaVersion, arch: u16, feature: impl std::fmt::Display) -> Result<()> {
        let module = self.program.symbols.module();
        if module.target.arch.number() < arch {
            return Err(self.invalid(format!("{feature} needs a `.target` of sm_{arch} or later")));
        }
        if module.version < version {
            return Err(self.invalid(format!("{feature} needs a `.version` of {version} or later")));
        }
        Ok(())
    }
}

/// The registers in which an argument or a result travels.
pub fn cell_widths(variable: &ast::Variable) -> Result<Vec<Width>> {
    if variable.space == StateSpace::Reg {
        return Ok(vec![register_width(variable, variable.span)?; variable.vector.into()]);
    }
    if has_open_length(variable) {
        return Ok(vec![Width::B64]);
    }
    let (size, _) = layout(variable)?;
    if size > limits::LOCAL_MEMORY_PER_THREAD.into() {
        return Err(too_much("local memory", limits::LOCAL_MEMORY_PER_THREAD, variable.span));
    }
    Ok((0..size).step_by(8).map(|start| Width::holding((size - start) as u32)).collect())
}

pub fn has_open_length(variable: &ast::Variable) -> bool {
    variable.dimensions.contains(&None)
}

fn require_few_registers(builder: &Builder, span: ast::Span) -> Result<()> {
    match builder.function.registers.len() {
        ..=MOST_REGISTERS => Ok(()),
        _ => Err(Error::unsupported(format_args!("functions that use over {MOST_REGISTERS} registers"), span)),
    }
}

fn cells(builder: &mut Builder, variable: &ast::Variable) -> Result<Cells> {
    require_few_registers(builder, variable.span)?;
    let registers = cell_widths(variable)?.into_iter().map(|width| builder.register(width)).collect();
    Ok(Cells { registers, align: layout(variable).map_or(1, |(_, align)| align) })
}

fn registers<'a>(builder: &mut Builder, variable: &ast::Variable, span: ast::Span) -> Result<Binding<'a>> {
    let is_pair = variable.ty == ast::Type::B128 && variable.vector == 1 && variable.dimensions.is_empty();
    let (width, count) = if is_pair { (Width::B64, 2) } else { (register_width(variable, span)?, variable.vector) };
    Ok(Binding::Registers((0..count).map(|_| builder.register(width)).collect(), variable.ty))
}

fn register_width(variable: &ast::Variable, span: ast::Span) -> Result<Width> {
    match variable.ty.size() {
        _ if !variable.dimensions.is_empty() => Err(Error::invalid("a register cannot be an array", span)),
        None if variable.ty == ast::Type::Pred => Ok(Width::Pred),
        Some(size @ ..=8) => Ok(Width::holding(size)),
        _ => Err(Error::unsupported(format_args!("`.{}` registers", variable.ty.name()), span)),
    }
}
