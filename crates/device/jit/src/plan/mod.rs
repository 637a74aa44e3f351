//! Decides all that there is to decide about a unit, so that [`crate::emit`] only has to print it.

mod anchor;
mod body;
mod cost;
mod demand;
mod mapping;
mod place;

use ptxkit_ir::{Function, FunctionId, Id, Op, Program, Space, Value, verify_after, window};
use ptxkit_opt::analysis::{Address, Area, CallGraph, Definitions};
use ptxkit_opt::checks::is_plain_access;
use ptxkit_opt::shape::{Gang, Layout, WARP_LANES};
use ptxkit_opt::ssa::{Regions, split_regions};
use ptxkit_opt::{Goal, Passes, Start, Unit, is_enabled, size, split_at_stops};

pub use self::body::{Body, Role, Way};
pub use self::mapping::Mapping;
pub use self::place::{Part, Place, Spread};
use crate::{Declined, Request, Tier};

/// The instructions that one thread's unit takes in, before they are optimised: from the kernel's start, and from a
/// function that has become hot.
const WHOLE_BUDGET: usize = 30_000;
const HOT_BUDGET: usize = 3000;
/// A warp's unit has to have everything that it can call.
const MOST_INSTRUCTIONS: usize = 400_000;
/// A unit that is larger has a quick tier. Scalar instructions count for less.
const MOST_WITHOUT_QUICK_TIER: usize = 1500;
const SCALARS_FOR_A_VECTOR: usize = 3;
/// An access counts for this many more instructions, since it comes with a check and a path for when that fails.
const EXTRA_FOR_AN_ACCESS: usize = 3;

pub struct Plan {
    pub request: Request,
    pub program: Program,
    pub calls: CallGraph,
    pub root: FunctionId,
    pub members: Vec<FunctionId>,
    /// The registers of the original function that are the root's arguments.
    pub arguments: Vec<ptxkit_ir::Reg>,
    pub has_local_pointers: bool,
    pub is_quick: bool,
    /// Those that follow are regions.
    function_count: usize,
    /// `None` if the unit runs a warp at a time.
    pub grid: Option<GridPlan>,
}

pub struct GridPlan {
    pub regions: Regions,
    /// The number by which the first region is called.
    pub first: FunctionId,
    /// Whether the code keeps the threads' stacks itself, with a word of each lane side by side.
    pub interleaves: bool,
    pub mapping: Mapping,
    pub mapping_count: usize,
}

impl Plan {
    /// `calls` is of `original`.
    pub fn new(original: &Program, calls: &CallGraph, request: Request) -> Result<Self, Declined> {
        let Request { start, block_size, .. } = request;
        let is_one_thread = block_size == [1; 3];
        let budget = match () {
            _ if !is_one_thread => usize::MAX,
            _ if start == Start::KERNEL => WHOLE_BUDGET,
            _ => HOT_BUDGET,
        };
        if !is_one_thread && original.functions.iter().map(size).sum::<usize>() > MOST_INSTRUCTIONS {
            return Err(Declined::TooLarge(MOST_INSTRUCTIONS));
        }
        let Unit { program, root, members, arguments } =
            Unit::optimise(original, calls, Goal { start, block_size, budget });
        let (calls, functions) = (CallGraph::of(&program), || members.iter().map(|&id| &program.functions[id]));
        let has_stack = program.info.local_bytes > 0 || program.info.has_dynamic_stack;
        let has_local_pointers =
            has_stack && (start != Start::KERNEL || functions().flat_map(Function::ops).any(makes_local_pointer));
        let weight = functions().map(size).sum::<usize>() / if is_one_thread { SCALARS_FOR_A_VECTOR } else { 1 };
        let accesses = functions().flat_map(Function::ops).filter(|op| !is_one_thread && op.access().is_some()).count();
        let is_slow_to_compile = weight + accesses * EXTRA_FOR_AN_ACCESS > MOST_WITHOUT_QUICK_TIER;
        let is_quick = request.tier == Tier::Quick || request.tier == Tier::First && is_slow_to_compile;
        let mut plan = Self {
            request,
            function_count: program.functions.len(),
            program,
            calls,
            root,
            members,
            arguments,
            has_local_pointers,
            is_quick,
            grid: None,
        };
        if let Some(rank) = request.rank.filter(|_| start == Start::KERNEL && is_enabled("split-regions")) {
            plan.grid = plan.plan_grid(rank as usize, weight <= MOST_WITHOUT_QUICK_TIER);
        }
        Ok(plan)
    }

    /// The gang that runs the unit if it goes a warp at a time.
    pub fn warp_gang(&self) -> Gang {
        let block_size = self.request.block_size;
        Gang { block_size, lanes: if block_size == [1; 3] { 1 } else { WARP_LANES }, layout: Layout::Linear }
    }

    pub fn warp_role(&self, id: FunctionId) -> Role {
        if id == self.root && (self.request.start.function == FunctionId::KERNEL) { Role::Kernel } else { Role::Callee }
    }

    /// The program in whose terms a warp is deoptimised.
    pub fn into_prepared(self) -> Program {
        let prepare = |&id: &FunctionId| (id, Body::new(&self, id, self.warp_role(id), self.warp_gang()).function);
        let (bodies, count) = (Vec::from_iter(self.members.iter().map(prepare)), self.function_count);
        let mut program = self.program;
        for (id, mut function) in bodies {
            ptxkit_opt::checks::remove_checks(&mut function, &program.functions[id]);
            program.functions[id] = function;
        }
        program.functions.truncate(count);
        if self.root == FunctionId::KERNEL {
            verify_after("preparing for the JIT", &program);
        }
        program
    }

    /// `None` unless the kernel can run region by region, which never has to wait or to deoptimise.
    fn plan_grid(&mut self, rank: usize, has_time: bool) -> Option<GridPlan> {
        let mut kernel = self.program.kernel().clone();
        split_at_stops(&mut kernel, &self.calls);
        let is_scalar_only = self.calls.of_function(&kernel).moves_stack;
        if !kernel.waiting_latches.is_empty()
            || kernel.ops().any(|op| op.effects().sleeps || op.enters_function() && self.calls.of_op(op).stops)
        {
            return None;
        }
        let first = FunctionId::new(self.program.functions.len());
        let mut regions = split_regions(&kernel, self.request.block_size, self.has_local_pointers, first)?;
        if is_scalar_only && regions.all.len() > 1 {
            return None;
        }
        regions.all.iter().for_each(|region| _ = self.program.functions.push(region.function.clone()));
        for (index, region) in regions
            .all
            .iter_mut()
            .enumerate()
            .filter(|_| !regions.slots.is_empty() || self.program.functions.len() > first.index() + 1)
        {
            Passes { program: &self.program, id: FunctionId::new(first.index() + index) }
                .simplify(&mut region.function);
        }
        let callees_use_stack = kernel.ops().any(|op| op.enters_function() && self.calls.of_op(op).uses_stack);
        let definitions = Definitions::of(&kernel);
        let is_left_to_rust =
            |op: &Op| !is_plain_access(op) && Address::of(op, &definitions).is_some_and(|it| it.area == Area::Local);
        let interleaves = kernel.frame.size > 0
            && !kernel.ops().any(is_left_to_rust)
            && !self.has_local_pointers
            && !callees_use_stack
            && !self.program.info.has_dynamic_stack;
        let mut grid = GridPlan { regions, first, interleaves, mapping: Mapping::default(), mapping_count: 0 };
        let (mut mappings, hopeful) = mapping::rank(self, &grid, is_scalar_only, has_time)?;
        (grid.mapping, grid.mapping_count) = (mappings.swap_remove(rank % mappings.len()), hopeful);
        Some(grid)
    }
}

/// Whether the op makes a generic address of local memory for anything but its own access.
fn makes_local_pointer(op: &Op) -> bool {
    let is_local = |value: Value| value.constant().is_some_and(|bits| window::nearest(bits) == window::LOCAL);
    let own_base = op.access().is_some_and(|access| access.space == Space::Generic);
    op.inputs().skip(own_base.into()).any(is_local)
}
