//! Lowers one kernel and the functions that it can reach. The rest of the module is not looked at.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use petgraph::graph::NodeIndex;
use ptxkit_ir::{
    CallSiteId, Callee, FRAME_ALIGN, Function, FunctionId, Id, IdVec, Location, Op, Program, SharedVariable, Special,
    Value, Width,
};
use ptxkit_ptx::ast::{self, FunctionDirective, Linkage};
use ptxkit_ptx::quirks;
use ptxkit_target::limits;
use rustc_hash::FxHashMap;

use crate::function::{self, cell_widths};
use crate::symbols::layout;
use crate::table::Resolved;
use crate::{Error, Result, Symbols};

/// The red zone before each shared variable, and before dynamic shared memory.
const SHARED_RED_ZONE: u32 = 256 << 10;

/// Whether to leave gaps around shared variables and around what `alloca` gives, so that an overrun meets nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedZones {
    Off,
    On,
}

pub fn lower_kernel(symbols: &Symbols, kernel: &ast::Function, red_zones: RedZones) -> Result<Program> {
    let mut state = ProgramState {
        symbols,
        red_zones,
        output: Program::new(symbols.module().target.arch),
        opcodes: FxHashMap::default(),
        sources: [kernel].into_iter().collect(),
        function_ids: FxHashMap::default(),
        call_site_ids: FxHashMap::default(),
        shared_addresses: FxHashMap::default(),
        dynamic_shared_align: 1,
    };
    state.output.info.shared_padding = if red_zones == RedZones::On { SHARED_RED_ZONE } else { 0 };
    while let Some(&source) = state.sources.get(state.output.functions.len()) {
        let id = FunctionId::new(state.output.functions.len());
        let function = function::lower(&mut state, id, source)?;
        state.output.functions.push(function);
    }
    state.finish(kernel).inspect(|program| ptxkit_ir::verify_after("lowering", program))
}

/// What the functions of a program share while they are lowered.
pub struct ProgramState<'a> {
    pub symbols: &'a Symbols,
    pub red_zones: RedZones,
    pub output: Program,
    /// What the table says of each opcode that has been met, by its number of operands.
    pub opcodes: FxHashMap<(&'a str, usize), Option<Rc<Resolved>>>,
    sources: IdVec<FunctionId, &'a ast::Function>,
    /// By the index of the module's item.
    function_ids: FxHashMap<usize, FunctionId>,
    call_site_ids: FxHashMap<Location, CallSiteId>,
    /// By where each variable is declared.
    shared_addresses: FxHashMap<ast::Span, u32>,
    dynamic_shared_align: u32,
}

impl<'a> ProgramState<'a> {
    /// Equal call sites get one id, so that locations can be compared.
    pub fn call_site(&mut self, call: Location) -> CallSiteId {
        *self.call_site_ids.entry(call).or_insert_with(|| self.output.call_sites.push(call))
    }

    /// Copies the path of a `.file` into the program, if the module has that one.
    pub fn require_file(&mut self, index: u32) {
        if let (Entry::Vacant(entry), Some(path)) = (self.output.files.entry(index), self.symbols.source_file(index)) {
            entry.insert(path.to_owned());
        }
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
        self.output.callable.insert(self.symbols.function_address(item), id);
    }

    /// Gives the variable its place on first use. `None` for dynamic shared memory, which follows all the others.
    pub fn shared_address(&mut self, variable: &ast::Variable) -> Result<Option<u32>> {
        let (size, align) = layout(variable)?;
        if variable.linkage == Linkage::Extern {
            // CUDA programs cast dynamic shared memory to any type, whatever they declare.
            self.dynamic_shared_align = self.dynamic_shared_align.max(align).max(16);
            self.output.info.uses_dynamic_shared = true;
            return Ok(None);
        }
        if let Some(&address) = self.shared_addresses.get(&variable.span) {
            return Ok(Some(address));
        }
        let address =
            reserve(&mut self.output.info.static_shared_bytes, (size, align), limits::SHARED_MEMORY_PER_BLOCK)
                .ok_or_else(|| too_much("static shared memory", limits::SHARED_MEMORY_PER_BLOCK, variable.span))?;
        let address = address + self.output.info.shared_padding;
        let variables = &mut self.output.shared_variables;
        variables.push(SharedVariable { name: variable.name.to_string(), address, size: size as u32 });
        // Even one byte to each variable must leave the addresses within 32 bits.
        if self.red_zones == RedZones::On && variables.len() < 4096 {
            self.output.info.shared_padding += SHARED_RED_ZONE;
        }
        self.shared_addresses.insert(variable.span, address);
        Ok(Some(address))
    }

    fn finish(mut self, kernel: &ast::Function) -> Result<Program> {
        let Program { functions, callable, info, .. } = &mut self.output;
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
        let (stack, is_dynamic) = stack_need(functions, callable);
        if stack > limits::LOCAL_MEMORY_PER_THREAD.into() {
            return Err(too_much("local memory", limits::LOCAL_MEMORY_PER_THREAD, kernel.span));
        }
        (info.local_bytes, info.has_dynamic_stack) = (stack as u32, is_dynamic);
        Ok(self.output)
    }
}

/// Whether GCC made this function of an OpenMP region. Only a kernel that takes its address can call it, and to lower
/// every region for every kernel would take quadratic time.
fn is_outlined_region(function: &ast::Function) -> bool {
    function.body.is_some() && !function.is_kernel && quirks::is_gcc_outlined_region(&function.name)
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
