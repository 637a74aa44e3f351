//! What the checker works out about a kernel before it runs.

mod authors;
mod branch_inputs;
pub mod flow;
mod reading;
mod roots;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ptxkit_ir::{
    Access, AtomicOp, BasicBlockId, Callee, FunctionId, Id, IdVec, Instruction, Op, OriginId, Program, Reg, SiteId,
    Space, SystemCall, Width, alloca_red_zone,
};
use ptxkit_ptx::quirks;
use ptxkit_schedule::Kernel;
use rustc_hash::FxHashMap;

pub use self::authors::{Author, Line};
pub use self::reading::Reading;
use crate::place::Place;
use crate::synchrony::{Reach, Strength, Synchrony};
use crate::work::Act;

/// A kernel, with all that reports say of it.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    kernel: &'a Kernel,
}

pub struct Analysis {
    pub(crate) lines: IdVec<OriginId, Line>,
    /// Each memory instruction, by its site. `None` for those in code that cannot be reached.
    sites: Vec<Option<Site>>,
    /// The registers on which a function's branches depend.
    pub(crate) branch_inputs: IdVec<FunctionId, IdVec<Reg, bool>>,
    /// GCC has the lanes of a warp run the same code on the same data.
    pub(crate) is_in_lock_step: bool,
    pub(crate) has_narrow_scopes: bool,
    /// Whether its blocks cannot wait for or synchronise with each other, and leave the set of objects as it is.
    pub(crate) has_independent_blocks: bool,
    /// What one of each `alloca` takes, if there is any.
    alloca_bytes: Option<u64>,
    /// What has been worked out for reports, which may come after the module has gone.
    name: OnceLock<Arc<str>>,
    places: Mutex<FxHashMap<OriginId, Arc<Place>>>,
}

/// A memory instruction.
#[derive(Clone)]
pub(crate) struct Site {
    pub origin: OriginId,
    pub function: FunctionId,
    pub block: BasicBlockId,
    pub author: Author,
    pub synchrony: Synchrony,
    pub size: u32,
    pub element_size: u32,
    pub reads: bool,
    pub writes: bool,
    /// What it is to the work in other streams.
    pub act: Act,
    /// See [`ptxkit_ir::Access::is_async`].
    pub is_async: bool,
    pub reading: Reading,
    /// Registers that may hold the pointer from which its address is worked out.
    pub roots: Vec<Reg>,
    /// Its only root is what an `alloca` gave.
    pub is_rooted_in_stack: bool,
    /// It is in a loop that does nothing but wait.
    pub spins: bool,
    pub swaps: bool,
    /// It has a line of its own in the user's source.
    pub is_users_line: bool,
    /// A weak load with none of the cases below, whose context is the site itself.
    pub is_plain_read: bool,
    /// A store to the place that its thread has just read, as in `x[i] += 1`.
    pub updates: bool,
    /// It may be the first guess of a compare-and-swap, which is allowed to be stale.
    pub guesses: bool,
    /// Its word may end beyond the data: C libraries scan strings so, and an atomic on a byte works on a word.
    pub may_overhang: bool,
}

impl Analysis {
    pub fn new(program: &Program) -> Self {
        let semantics = |op: &Op| match op {
            Op::Fence { semantics, .. } => Some(*semantics),
            _ => op.access().filter(|access| access.space != Space::Shared).map(|access| access.semantics),
        };
        let mut synchronies = program.functions.iter().flat_map(|it| it.ops()).filter_map(semantics).map(Synchrony::of);
        let mut analysis = Self {
            lines: authors::lines(program),
            sites: vec![None; program.site_count as usize],
            branch_inputs: program.functions.iter().map(branch_inputs::registers).collect(),
            is_in_lock_step: program.shared_variables.iter().any(|it| quirks::marks_gcc_uniform_simt(&it.name)),
            has_narrow_scopes: synchronies.any(|synchrony| synchrony.scope == Reach::Block),
            has_independent_blocks: has_independent_blocks(program),
            alloca_bytes: program
                .functions
                .iter()
                .flat_map(|it| it.ops())
                .filter_map(alloca_bytes)
                .reduce(|a, b| a + b),
            name: OnceLock::new(),
            places: Mutex::default(),
        };
        program.functions.ids().for_each(|function| analysis.add_sites(program, function));
        analysis
    }

    /// Makes the program faster, and leaves alone the registers that the checker looks at.
    pub fn reuse_registers(&self, program: &mut Program) {
        let mut pinned = self.branch_inputs.clone();
        for site in self.sites.iter().flatten() {
            site.roots.iter().for_each(|&root| pinned[site.function][root] = true);
        }
        for (function, pinned) in program.functions.iter_mut().zip(pinned.iter()) {
            ptxkit_opt::reuse_registers(function, pinned.ids().filter(|&reg| pinned[reg]));
        }
    }

    /// The stack that a thread needs in place of the program's `limit`, now that each array on it has red zones.
    pub fn stack_bytes(&self, limit: u32) -> u32 {
        let room = |bytes: u64| u64::from(limit) + (7 * u64::from(limit.max(16 << 10)) + bytes).min(256 << 20);
        self.alloca_bytes.map_or(limit, |bytes| room(bytes).min(1 << 31) as u32)
    }

    #[inline]
    pub(crate) fn site(&self, site: SiteId) -> &Site {
        self.sites[site.index()].as_ref().expect("a site that runs is in the program")
    }

    fn add_sites(&mut self, program: &Program, id: FunctionId) {
        let function = &program.functions[id];
        let (readings, roots) = (reading::Readings::of(function), roots::Roots::of(function, id));
        let spinning = flow::spinning_blocks(function);
        let arrays: Vec<_> =
            function.ops().filter(|op| alloca_bytes(op).is_some()).flat_map(Op::writes).copied().collect();
        let is_swap = |op: &Op| matches!(op, Op::Atomic { op: AtomicOp::CompareAndSwap, .. });
        let swapped: Vec<_> =
            function.ops().filter(|op| is_swap(op)).filter_map(Op::access).map(|it| it.size()).collect();
        for (block, code) in function.blocks.entries() {
            for (index, instruction) in code.instructions.iter().enumerate() {
                let (op, origin) = (&instruction.op, instruction.origin);
                let Some(access) = op.access() else { continue };
                let (line, is_load) = (self.lines[origin], matches!(op, Op::Load { .. }));
                let (swaps, guesses) = (is_swap(op), is_load && swapped.contains(&access.size()));
                let may_be_librarys =
                    line.author != Author::User || line.position.is_none() && id != FunctionId::KERNEL;
                let scans = is_load && access.width == Width::B64 && access.count == 1 && may_be_librarys;
                let roots = roots.of_address(access.base);
                let synchrony = Synchrony::of(access.semantics);
                let act = match (op, synchrony.strength > Strength::Weak || guesses) {
                    // The other bytes of its word may be another stream's.
                    (Op::Atomic { .. }, _) if access.is_widened => Act::Exchange,
                    (Op::Load { .. }, false) => Act::Read,
                    (Op::Load { .. }, true) => Act::Poll,
                    (Op::Store { .. }, false) => Act::Write,
                    _ if op.effects().reads_memory && readings.is_result_used(op) => Act::Exchange,
                    (Op::Atomic { op, .. }, _) if !matches!(op, AtomicOp::Exchange) => Act::Accumulate,
                    _ => Act::Signal,
                };
                let may_overhang = scans || access.is_widened || access.size() == 4 && (swaps || guesses);
                let is_special = may_overhang || access.is_async || line.is_in_libgomp || self.is_in_lock_step;
                let is_own_context = line.author != Author::Library || id == FunctionId::KERNEL;
                self.sites[access.site.index()] = Some(Site {
                    origin,
                    function: id,
                    block,
                    author: line.author,
                    synchrony,
                    size: access.size(),
                    element_size: access.width.bytes(),
                    reads: op.effects().reads_memory,
                    writes: op.effects().writes_memory,
                    act,
                    is_async: access.is_async,
                    reading: readings.of_instruction(program, code, block, index),
                    is_rooted_in_stack: matches!(roots[..], [root] if arrays.contains(&root)),
                    roots,
                    spins: spinning[block],
                    swaps,
                    guesses,
                    is_users_line: line.author == Author::User && program.origins[origin].has_own_line,
                    is_plain_read: act == Act::Read && !is_special && is_own_context,
                    updates: updates(op, &code.instructions[..index]),
                    may_overhang,
                });
            }
        }
    }
}

fn updates(op: &Op, earlier: &[Instruction]) -> bool {
    const NEARBY: usize = 16;
    let Op::Store { access, .. } = op else { return false };
    let place = |it: &Access| (it.space, it.base, it.offset, it.size());
    let since_base = earlier.iter().rev().take(NEARBY).map(|it| &it.op);
    let mut since_base = since_base.take_while(|op| access.base.reg().is_none_or(|base| !op.writes().contains(&base)));
    since_base.any(
        |op| matches!(op, Op::Load { access: read, .. } if place(read) == place(access) && read.semantics.is_weak()),
    )
}

fn has_independent_blocks(program: &Program) -> bool {
    let links_blocks = |op: &Op| match op {
        Op::Fence { semantics, .. } => Synchrony::of(*semantics).scope == Reach::Device,
        Op::Call(call) => matches!(call.callee, Callee::System(SystemCall::Malloc | SystemCall::Free)),
        _ => op.access().filter(|access| access.space != Space::Shared).is_some_and(|access| {
            let Synchrony { acquires, releases, scope, .. } = Synchrony::of(access.semantics);
            scope == Reach::Device && (acquires || releases)
        }),
    };
    program.functions.iter().all(|function| function.waiting_latches.is_empty() && !function.ops().any(links_blocks))
}

fn alloca_bytes(op: &Op) -> Option<u64> {
    let Op::Alloca { size, align, .. } = *op else { return None };
    Some(size.constant().unwrap_or(2 * alloca_red_zone(align)) + u64::from(align))
}

impl<'a> Code<'a> {
    /// `None` for a kernel that the checker has not analysed.
    pub fn of(kernel: &'a Kernel) -> Option<Self> {
        Some(Self { program: kernel.program(), analysis: kernel.attachment()?, kernel })
    }

    /// The same for all the kernels of one module.
    pub(crate) fn module_identity(&self) -> *const u8 {
        self.kernel.ptx().1.as_ptr()
    }

    /// The user's line, or else the library's, or else the line of PTX.
    pub(crate) fn place(&self, origin: OriginId) -> Place {
        let position = self.analysis.lines[origin].position;
        let in_source = position.and_then(|it| Some(Place::new(self.program.files.get(&it.file)?, it.line, it.column)));
        in_source.unwrap_or_else(|| {
            let (line, (name, text)) = (self.kernel.ptx_line(origin), self.kernel.ptx());
            let text = text.lines().nth(line as usize - 1).map(str::to_owned);
            Place { text, ..Place::new(name, line, 0) }
        })
    }

    /// As [`Self::place`], worked out once.
    pub(crate) fn shared_place(&self, origin: OriginId) -> Arc<Place> {
        Arc::clone(self.analysis.places.lock().entry(origin).or_insert_with(|| Arc::new(self.place(origin))))
    }

    pub(crate) fn is_target_region(&self) -> bool {
        quirks::place_of_region(&self.program.kernel().name).is_some()
    }

    pub(crate) fn kernel_name(&self) -> Arc<str> {
        let name = &self.program.kernel().name;
        let readable =
            || ptxkit_ptx::target_region(name).map_or_else(|| ptxkit_ptx::demangle(name), |it| format!("of {it}"));
        Arc::clone(self.analysis.name.get_or_init(|| readable().into()))
    }
}
