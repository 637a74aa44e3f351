//! Lowers one kernel and the functions that it can reach. The rest of the module is not looked at.

use std::mem::take;

use petgraph::graph::NodeIndex;
use ptxkit_ir::{
    Callee, FRAME_ALIGN, Function, FunctionId, Id, IdVec, KernelInfo, Op, Origin, OriginId, Program, Special, Value,
    Width,
};
use ptxkit_ir::{InstructionNote, Notes, SHARED_GAP, SharedVariable};
use ptxkit_ptx::ast::{self, FunctionDirective, Linkage};
use ptxkit_target::limits;
use rustc_hash::FxHashMap;

use crate::function::{self, cell_widths};
use crate::symbols::layout;
use crate::{Error, Result, Symbols};

pub fn lower_kernel(symbols: &Symbols, kernel: &ast::Function) -> Result<Program> {
    ProgramState::new(symbols, kernel).lower(kernel)
}

/// Leaves gaps around shared variables and around what `alloca` gives, so that an overrun meets nothing.
pub fn lower_kernel_for_checking(symbols: &Symbols, kernel: &ast::Function) -> Result<(Program, Notes)> {
    let mut state = ProgramState { notes: Some(Notes::default()), ..ProgramState::new(symbols, kernel) };
    state.info.shared_padding = SHARED_GAP;
    Ok((state.lower(kernel)?, state.notes.unwrap_or_default()))
}

/// What the functions of a program share while they are lowered.
pub struct ProgramState<'a> {
    pub symbols: &'a Symbols,
    pub sources: IdVec<FunctionId, &'a ast::Function>,
    /// By the index of the module's item.
    pub function_ids: FxHashMap<usize, FunctionId>,
    pub callable: FxHashMap<u64, FunctionId>,
    /// By where each variable is declared.
    pub shared_addresses: FxHashMap<ast::Span, u32>,
    pub dynamic_shared_align: u32,
    /// Whether PTX has each opcode that has been met.
    pub allowed_opcodes: FxHashMap<&'a str, bool>,
    pub origins: IdVec<OriginId, Origin>,
    pub site_count: u32,
    pub info: KernelInfo,
    /// `None` unless the kernel is lowered for checking.
    pub notes: Option<Notes>,
}

impl<'a> ProgramState<'a> {
    fn new(symbols: &'a Symbols, kernel: &'a ast::Function) -> Self {
        Self {
            symbols,
            sources: [kernel].into_iter().collect(),
            function_ids: FxHashMap::default(),
            callable: FxHashMap::default(),
            allowed_opcodes: FxHashMap::default(),
            shared_addresses: FxHashMap::default(),
            dynamic_shared_align: 1,
            origins: IdVec::default(),
            site_count: 0,
            info: KernelInfo::default(),
            notes: None,
        }
    }

    fn lower(&mut self, kernel: &ast::Function) -> Result<Program> {
        let mut functions = IdVec::default();
        while let Some(&source) = self.sources.get(functions.len()) {
            functions.push(function::lower(self, source)?);
        }
        self.finish(functions, kernel)
    }

    pub fn add_origin(&mut self, origin: Origin, note: impl FnOnce() -> InstructionNote) -> OriginId {
        if let Some(notes) = &mut self.notes {
            notes.instructions.push(note());
        }
        self.origins.push(origin)
    }

    /// Queues a function to be lowered, unless it has been.
    pub fn require(&mut self, item: usize, source: &'a ast::Function) -> FunctionId {
        *self.function_ids.entry(item).or_insert_with(|| self.sources.push(source))
    }

    /// Queues every function that a call with these parameters could reach.
    pub fn require_indirect_callees(&mut self, signature: &ast::Signature) {
        let cells =
            |signature: &ast::Signature| signature.parameters.iter().map(cell_widths).collect::<Result<Vec<_>>>().ok();
        let wanted = cells(signature);
        for (item, source) in self.symbols.address_taken() {
            if !is_outlined_region(source) && cells(&source.signature) == wanted {
                self.require_callable(item, source);
            }
        }
    }

    /// The address of a function, which the kernel's own code takes.
    pub fn take_address(&mut self, item: usize, source: &'a ast::Function) -> u64 {
        if is_outlined_region(source) {
            self.require_callable(item, source);
        }
        self.symbols.function_address(item)
    }

    fn require_callable(&mut self, item: usize, source: &'a ast::Function) {
        let id = self.require(item, source);
        self.callable.insert(self.symbols.function_address(item), id);
    }

    /// Gives the variable its place on first use. `None` for dynamic shared memory, which follows all the others.
    pub fn shared_address(&mut self, variable: &ast::Variable) -> Result<Option<u32>> {
        let (size, align) = layout(variable)?;
        if variable.linkage == Linkage::Extern {
            // CUDA programs cast dynamic shared memory to any type, whatever they declare.
            self.dynamic_shared_align = self.dynamic_shared_align.max(align).max(16);
            self.info.uses_dynamic_shared = true;
            return Ok(None);
        }
        if let Some(&address) = self.shared_addresses.get(&variable.span) {
            return Ok(Some(address));
        }
        let address = reserve(&mut self.info.static_shared_bytes, (size, align), limits::SHARED_MEMORY_PER_BLOCK)
            .ok_or_else(|| too_much("static shared memory", limits::SHARED_MEMORY_PER_BLOCK, variable.span))?;
        let address = address + self.info.shared_padding;
        if let Some(notes) = &mut self.notes {
            notes.shared_variables.push(SharedVariable { name: variable.name.to_string(), address, size: size as u32 });
            // Even one byte to each variable must leave the addresses within 32 bits.
            self.info.shared_padding += if notes.shared_variables.len() < 4096 { SHARED_GAP } else { 0 };
        }
        self.shared_addresses.insert(variable.span, address);
        Ok(Some(address))
    }

    fn finish(&mut self, mut functions: IdVec<FunctionId, Function>, kernel: &ast::Function) -> Result<Program> {
        let (callable, origins, mut info) = (take(&mut self.callable), take(&mut self.origins), take(&mut self.info));
        info.static_shared_bytes = info.static_shared_bytes.next_multiple_of(self.dynamic_shared_align);
        for op in functions.iter_mut().flat_map(Function::ops_mut) {
            if let Op::Special { special: Special::DynamicSharedAddress, dst } = *op {
                *op = Op::moving(dst, Value::Const(info.dynamic_shared_address().into()), Width::B64);
            }
        }
        for directive in &kernel.signature.directives {
            let FunctionDirective::Tuning { name, values } = directive else { continue };
            let block: [u32; 3] = std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(1));
            match name.as_str() {
                "maxntid" => info.max_threads = Some(block.into_iter().fold(1, u32::saturating_mul)),
                "reqntid" => info.required_block = Some(block),
                "explicitcluster" | "reqnctapercluster" => return Err(Error::unsupported("clusters", kernel.span)),
                _ => {}
            }
        }
        let (stack, is_dynamic) = stack_need(&functions, &callable);
        if stack > limits::LOCAL_MEMORY_PER_THREAD.into() {
            return Err(too_much("local memory", limits::LOCAL_MEMORY_PER_THREAD, kernel.span));
        }
        (info.local_bytes, info.has_dynamic_stack) = (stack as u32, is_dynamic);
        Ok(Program { functions, callable, origins, site_count: self.site_count, info })
    }
}

/// Whether GCC made this function of an OpenMP region. Only a kernel that takes its address can call it, and to lower
/// every region for every kernel would take quadratic time.
fn is_outlined_region(function: &ast::Function) -> bool {
    function.body.is_some() && !function.is_kernel && function.name.contains("$_omp_fn$")
}

/// Places a variable with this size and alignment at or after `end`, and moves `end` past it.
pub fn reserve(end: &mut u32, (size, align): (u64, u32), limit: u32) -> Option<u32> {
    let start = end.checked_next_multiple_of(align)?;
    *end = u32::try_from(size.checked_add(start.into())?).ok().filter(|&end| end <= limit)?;
    Some(start)
}

pub fn too_much(what: &str, limit: u32, span: ast::Span) -> Error {
    Error::invalid(format!("the kernel needs more than the {limit} bytes of {what} that a GPU allows"), span)
}

/// The bytes of stack that the deepest chain of direct calls takes, and whether the kernel may need more.
fn stack_need(functions: &IdVec<FunctionId, Function>, callable: &FxHashMap<u64, FunctionId>) -> (u64, bool) {
    let mut calls = petgraph::Graph::<(), ()>::new();
    let nodes: Vec<_> = functions.iter().map(|_| calls.add_node(())).collect();
    let (mut is_dynamic, mut calls_indirectly) = (false, false);
    for (caller, function) in functions.entries() {
        for op in function.ops() {
            match op {
                Op::Call(call) => match call.callee {
                    Callee::Direct(callee) => {
                        is_dynamic |= callee == caller;
                        calls.update_edge(nodes[caller.index()], nodes[callee.index()], ());
                    }
                    Callee::Indirect(_) => calls_indirectly = true,
                    Callee::System(_) => {}
                },
                Op::Alloca { .. } => is_dynamic = true,
                _ => {}
            }
        }
    }
    // Callees come first. A cycle counts as one trip round all its members, each with its worst padding.
    let padded = |node: &NodeIndex| {
        let frame = functions[FunctionId::new(node.index())].frame;
        u64::from(frame.size) + if node.index() == 0 { 0 } else { u64::from(frame.align) + u64::from(FRAME_ALIGN) }
    };
    let mut need = vec![0; functions.len()];
    for cycle in petgraph::algo::kosaraju_scc(&calls) {
        is_dynamic |= cycle.len() > 1;
        let below = cycle.iter().flat_map(|&node| calls.neighbors(node)).map(|callee| need[callee.index()]).max();
        let total = cycle.iter().map(padded).sum::<u64>() + below.unwrap_or(0);
        cycle.iter().for_each(|node| need[node.index()] = total);
    }
    let indirect = callable.values().map(|id| need[id.index()]).max().filter(|_| calls_indirectly);
    (need[0] + indirect.unwrap_or(0), is_dynamic || calls_indirectly)
}
