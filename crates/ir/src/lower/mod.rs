//! Lowers one kernel and the functions that it can reach. The rest of the module is not looked at.

mod approximate;
mod bits;
mod builder;
mod call;
mod compare;
mod convert;
mod float;
mod forms;
mod function;
mod instruction;
mod integer;
mod memory;
mod operand;
mod scope;
mod special;
mod sync;

use ptxkit_ptx::ast::{self, FunctionDirective, Linkage};
use ptxkit_target::limits;
use rustc_hash::FxHashMap;

pub(crate) use instruction::ScalarType;

use crate::symbols::layout;
use crate::{
    Callee, Error, FRAME_ALIGN, Function, FunctionId, Id, IdVec, KernelInfo, Op, Origin, OriginId, Program, Result,
    Special, Symbols, Value, Width,
};

pub fn lower_kernel(symbols: &Symbols, kernel: &ast::Function) -> Result<Program> {
    let mut state = ProgramState::new(symbols, kernel);
    let mut functions = IdVec::default();
    while let Some(&source) = state.sources.get(functions.len()) {
        functions.push(function::lower(&mut state, source)?);
    }
    state.finish(functions, kernel)
}

/// What the functions of a program share while they are lowered.
struct ProgramState<'a> {
    symbols: &'a Symbols,
    sources: IdVec<FunctionId, &'a ast::Function>,
    /// By the index of the module's item.
    function_ids: FxHashMap<usize, FunctionId>,
    callable: FxHashMap<u64, FunctionId>,
    /// By where each variable is declared.
    shared_addresses: FxHashMap<ast::Span, u32>,
    dynamic_shared_align: u32,
    origins: IdVec<OriginId, Origin>,
    site_count: u32,
    info: KernelInfo,
}

impl<'a> ProgramState<'a> {
    fn new(symbols: &'a Symbols, kernel: &'a ast::Function) -> Self {
        Self {
            symbols,
            sources: [kernel].into_iter().collect(),
            function_ids: FxHashMap::default(),
            callable: FxHashMap::default(),
            shared_addresses: FxHashMap::default(),
            dynamic_shared_align: 1,
            origins: IdVec::default(),
            site_count: 0,
            info: KernelInfo::default(),
        }
    }

    /// Queues a function to be lowered, unless it has been.
    fn require(&mut self, item: usize, source: &'a ast::Function) -> FunctionId {
        *self.function_ids.entry(item).or_insert_with(|| self.sources.push(source))
    }

    fn require_indirect_callees(&mut self) {
        if self.callable.is_empty() {
            for (item, source) in self.symbols.address_taken() {
                let id = self.require(item, source);
                self.callable.insert(self.symbols.function_address(item), id);
            }
        }
    }

    /// Gives the variable its place on first use. `None` for dynamic shared memory, which follows all the others.
    fn shared_address(&mut self, variable: &ast::Variable) -> Result<Option<u32>> {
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
        self.shared_addresses.insert(variable.span, address);
        Ok(Some(address))
    }

    fn finish(self, mut functions: IdVec<FunctionId, Function>, kernel: &ast::Function) -> Result<Program> {
        let Self { callable, origins, site_count, mut info, dynamic_shared_align, .. } = self;
        info.static_shared_bytes = info.static_shared_bytes.next_multiple_of(dynamic_shared_align);
        for op in functions.iter_mut().flat_map(Function::ops_mut) {
            if let Op::Special { special: Special::DynamicSharedAddress, dst } = *op {
                *op = Op::moving(dst, Value::Const(info.static_shared_bytes.into()), Width::B64);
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
        let (stack, is_dynamic) = stack_need(&functions);
        if stack > limits::LOCAL_MEMORY_PER_THREAD.into() {
            return Err(too_much("local memory", limits::LOCAL_MEMORY_PER_THREAD, kernel.span));
        }
        (info.local_bytes, info.has_dynamic_stack) = (stack as u32, is_dynamic);
        Ok(Program { functions, callable, origins, site_count, info })
    }
}

/// Places a variable with this size and alignment at or after `end`, and moves `end` past it.
fn reserve(end: &mut u32, (size, align): (u64, u32), limit: u32) -> Option<u32> {
    let start = end.checked_next_multiple_of(align)?;
    *end = u32::try_from(size.checked_add(start.into())?).ok().filter(|&end| end <= limit)?;
    Some(start)
}

fn too_much(what: &str, limit: u32, span: ast::Span) -> Error {
    Error::invalid(format!("the kernel needs more than the {limit} bytes of {what} that a GPU allows"), span)
}

/// The bytes of stack that the deepest chain of direct calls takes, and whether the kernel may need more.
fn stack_need(functions: &IdVec<FunctionId, Function>) -> (u64, bool) {
    let mut calls = petgraph::Graph::<(), ()>::new();
    let nodes: Vec<_> = functions.iter().map(|_| calls.add_node(())).collect();
    let mut is_dynamic = false;
    for (caller, function) in functions.entries() {
        for op in function.ops() {
            match op {
                Op::Call(call) => match call.callee {
                    Callee::Direct(callee) => {
                        is_dynamic |= callee == caller;
                        calls.update_edge(nodes[caller.index()], nodes[callee.index()], ());
                    }
                    Callee::Indirect(_) => is_dynamic = true,
                    Callee::System(_) => {}
                },
                Op::Alloca { .. } => is_dynamic = true,
                _ => {}
            }
        }
    }
    // Callees come first. The bound allows each frame its worst padding.
    let mut below = vec![0; functions.len()];
    let mut need = vec![0; functions.len()];
    for cycle in petgraph::algo::kosaraju_scc(&calls) {
        is_dynamic |= cycle.len() > 1;
        for node in cycle {
            let (index, frame) = (node.index(), functions[FunctionId::new(node.index())].frame);
            below[index] = calls.neighbors(node).map(|callee| need[callee.index()]).max().unwrap_or(0);
            need[index] = u64::from(frame.size) + u64::from(frame.align + FRAME_ALIGN) + below[index];
        }
    }
    // An indirect call can enter any function.
    let deepest = if is_dynamic { need[1..].iter().copied().max().unwrap_or(0) } else { 0 };
    (u64::from(functions[FunctionId::KERNEL].frame.size) + below[0] + deepest, is_dynamic)
}
