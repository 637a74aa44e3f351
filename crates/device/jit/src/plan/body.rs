//! A function as one gang runs it, with its checks in place and its shapes known.

use ptxkit_ir::{Call, Callee, Format, Function, FunctionId, Id, IdVec, Op, Operation, Reg};
use ptxkit_opt::analysis::{Loop, Loops};
use ptxkit_opt::checks::{Sizes, drop_stray_guards};
use ptxkit_opt::shape::{Gang, Safepoint, Setting, Shapes};
use ptxkit_opt::ssa::{close_loops, shows_nan};
use ptxkit_opt::{Passes, join_returns, size, split_at_stops};

use super::demand::demand;
use super::place::{Place, Places};
use super::{GridPlan, Plan};

/// In a larger function, an access outside all loops is a call of code that it shares with others.
const MOST_WITH_ALL_INLINE: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The region with this index.
    Region(usize),
    /// A kernel that runs a warp at a time.
    Kernel,
    Callee,
}

/// How a region is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way {
    pub gang: Gang,
    /// See [`ptxkit_opt::speculate`].
    pub speculates: bool,
}

pub struct Body {
    pub id: FunctionId,
    pub role: Role,
    pub function: Function,
    pub shapes: Shapes,
    pub loops: Loops,
    /// Whether it has any waterfall.
    pub speculates: bool,
    pub places: Places,
    /// See [`shows_nan`].
    pub shows_nan: IdVec<Reg, bool>,
    /// The format of each register that is an operand of floating-point arithmetic.
    pub formats: IdVec<Reg, Option<Format>>,
    /// Whether the code has to compute a register. Most that only make up addresses it does not.
    pub is_needed: IdVec<Reg, bool>,
    /// Whether a register is a term of some address. The access then reads it later than liveness says.
    pub is_term: IdVec<Reg, bool>,
}

impl Body {
    /// For a function of the plan's program.
    pub fn new(plan: &Plan, id: FunctionId, role: Role, gang: Gang) -> Self {
        Self::prepare(plan, None, id, role, Way { gang, speculates: false })
    }

    pub fn of_region(plan: &Plan, grid: &GridPlan, index: usize, way: Way) -> Self {
        Self::prepare(plan, Some(grid), FunctionId::new(grid.first.index() + index), Role::Region(index), way)
    }

    fn prepare(
        plan: &Plan,
        grid: Option<&GridPlan>,
        id: FunctionId,
        role: Role,
        Way { gang, speculates }: Way,
    ) -> Self {
        let region = grid
            .zip(if let Role::Region(index) = role { Some(index) } else { None })
            .map(|(grid, index)| (grid, &grid.regions.all[index]));
        let mut function = region.map_or(&plan.program.functions[id], |(_, region)| &region.function).clone();
        let (passes, info, is_kernel) =
            (Passes { program: &plan.program, id }, &plan.program.info, role != Role::Callee);
        let is_fresh = role != Role::Callee && plan.request.start.head.is_none();
        let setting = Setting {
            gang,
            is_kernel,
            may_lack_lanes: !is_fresh || !gang.is_always_full() || region.is_some_and(|(_, it)| it.may_lack_lanes),
            has_local_pointers: plan.has_local_pointers,
            is_uniform_parameter: &|index| {
                region.is_some_and(|(grid, it)| grid.regions.slots[it.slots[index]].is_uniform)
            },
        };
        let local = if is_kernel { function.frame.size } else { 0 };
        let sizes = Sizes {
            block_size: gang.block_size,
            shared: info.dynamic_shared_address(),
            local,
            parameters: info.parameter_bytes,
        };
        let speculates = speculates && passes.speculate(&mut function, setting);
        let (loops, is_small) = (Loops::of(&function), gang.lanes == 1 || size(&function) <= MOST_WITH_ALL_INLINE);
        passes.guard_accesses(&mut function, setting, sizes, |block| {
            !plan.is_quick && (is_small || loops.depth(block) > 0)
        });
        passes.run("close-loops", &mut function, close_loops);
        drop_stray_guards(&mut function);
        if !is_kernel {
            join_returns(&mut function);
        }
        let mut safepoints = function.blocks.table(Safepoint::None);
        if grid.is_none() && plan.grid.is_none() {
            split_at_stops(&mut function, &plan.calls);
            safepoints = Safepoint::find(&function, &plan.calls, is_kernel);
            // One thread has no others to wait for within its warp, and moves its stack itself.
            safepoints
                .iter_mut()
                .filter(|it| gang.lanes == 1 && **it != Safepoint::Wait)
                .for_each(|it| *it = Safepoint::None);
        } else if function.ops().any(|op| op.effects().control == ptxkit_ir::Control::Collective) {
            ptxkit_opt::split_at_collectives(&mut function);
            safepoints = Safepoint::of_collectives(&function);
        }
        let shapes = Shapes::with_safepoints(&function, setting, safepoints);
        let shows_argument = |call: &Call, index: usize| match (grid, call.callee) {
            (Some(grid), Callee::Direct(next)) if next >= grid.first => {
                grid.regions.slots[grid.regions.all[next.index() - grid.first.index()].slots[index]].shows_nan
            }
            _ => true,
        };
        let places = Place::of_all(&function, &shapes, grid.is_some_and(|grid| grid.interleaves), info.parameter_bytes);
        let (shows_nan, is_needed) = (shows_nan(&function, shows_argument), demand(&function, &shapes, &places));
        let mut is_term = function.registers.table(false);
        places.iter().flatten().flatten().flat_map(Place::reads).for_each(|reg| is_term[reg] = true);
        let mut formats = function.registers.table(None);
        for op in function.ops() {
            if let Op::Compute { operation: Operation::Float(_, format, _), .. } = *op {
                op.reads().for_each(|reg| formats[reg] = Some(format));
            }
        }
        Self {
            id,
            role,
            speculates,
            formats,
            is_term,
            loops: Loops::of(&function),
            function,
            shapes,
            places,
            shows_nan,
            is_needed,
        }
    }

    /// The program's own loops round a block, innermost first.
    pub fn loops_around(&self, block: ptxkit_ir::BasicBlockId) -> impl Iterator<Item = Loop> {
        self.loops.around(block).filter(|it| !it.is_waterfall(&self.function))
    }

    /// Whether lanes that wait elsewhere could be missed at some safepoint.
    pub fn may_deoptimise(&self) -> bool {
        self.function.blocks.ids().any(|block| self.may_deoptimise_at(block))
    }

    pub fn may_deoptimise_at(&self, block: ptxkit_ir::BasicBlockId) -> bool {
        self.shapes.flow.entries[block].as_ref().is_some_and(|entry| match self.shapes.safepoints[block] {
            Safepoint::None => false,
            Safepoint::Deoptimise => true,
            Safepoint::Gather if self.function.blocks[block].instructions[0].op.enters_function() => true,
            Safepoint::Gather | Safepoint::Collective { .. } | Safepoint::Wait => !entry.waiting.is_empty(),
        })
    }
}
