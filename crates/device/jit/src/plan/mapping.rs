//! Chooses how threads map to lanes in each region, and lists the other choices that are worth timing.

use ptxkit_ir::{Callee, Function, Op, Space, Special, SystemCall};
use ptxkit_opt::analysis::{Address, Area, Definitions, Loops};
use ptxkit_opt::shape::{Gang, Layout, WARP_LANES};
use rustc_hash::FxHashMap;

use super::cost::cycles_for_each_thread;
use super::place::Spread;
use super::{Body, GridPlan, Plan};

/// A mapping that seems so many times slower than the best is not timed.
const HOPELESS: f64 = 2.5;
const MOST_MAPPINGS: usize = 4;
/// Within a mapping of vectors, a region is scalar if that seems so many times faster.
const CLEAR_GAIN: f64 = 1.5;
/// The fewest lanes of a vector.
const NARROWEST: u32 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping {
    /// For each region. They all have one layout.
    pub gangs: Vec<Gang>,
    /// Whether a row of threads is run through all the blocks before the next row, and not block after block.
    pub is_row_major: bool,
}

/// The mappings, the best first, and how many are worth timing. Without `has_time` there is only the obvious one.
/// `None` if some region could need to deoptimise.
pub fn rank(plan: &Plan, grid: &GridPlan, is_scalar_only: bool, has_time: bool) -> Option<(Vec<Mapping>, usize)> {
    let (block_size, vectors) = (plan.request.block_size, plan.request.vectors);
    let (warp, functions) = (Gang::warp(block_size), || grid.regions.all.iter().map(|region| &region.function));
    let whole_block = warp.threads().next_power_of_two().clamp(NARROWEST, WARP_LANES);
    let needs = Vec::from_iter(functions().map(|function| lanes_needed(plan, grid, function, whole_block)));
    if is_scalar_only && needs != [1] {
        return None;
    }
    let mut estimates = FxHashMap::default();
    let mut has_gathers = false;
    let mut estimate = |index: usize, gang: Gang| {
        *estimates.entry((index, gang)).or_insert_with(|| {
            let body = Body::of_region(plan, grid, index, gang);
            has_gathers |= gang.lanes > 1 && !streams(&body);
            let threads = (gang.row_length() * gang.blocks_at_once()).div_ceil(gang.row_length().div_ceil(gang.lanes));
            (!body.may_deoptimise())
                .then(|| (cycles_for_each_thread(&body, vectors, threads.min(gang.lanes)), streams(&body)))
        })
    };

    let mut widths = vec![whole_block];
    if has_time {
        // A gang that is one row of the block has one base for its addresses.
        widths.extend(
            [block_size[0]].into_iter().filter(|&row| row.is_power_of_two() && (NARROWEST..whole_block).contains(&row)),
        );
        if functions().any(|function| Loops::of(function).iter().next().is_some()) || grid.regions.all.len() > 1 {
            widths.extend(
                [vectors.bits() / 32, vectors.bits() / 16]
                    .into_iter()
                    .filter(|lanes| (NARROWEST..WARP_LANES).contains(lanes)),
            );
        }
        widths.push(1);
    }
    let mut choices = Vec::from_iter(widths.iter().map(|&lanes| (Layout::Linear, lanes)));
    if needs == [1] && are_threads_free(plan, grid) && has_time {
        widths[0] = WARP_LANES;
        choices = widths.iter().map(|&lanes| (Layout::Along(0), lanes)).collect();
        choices.extend((block_size[1] > 1).then_some((Layout::Along(1), WARP_LANES)));
    }
    if is_scalar_only || warp.threads() == 1 {
        choices = vec![(Layout::Linear, 1)];
    }

    let mut ranked: Vec<(f64, Mapping)> = Vec::new();
    for (layout, lanes) in choices {
        let (mut mapping, mut total) = (Mapping::default(), 0.0);
        for (index, &needed) in needs.iter().enumerate() {
            let mut gang = Gang { block_size, lanes: if warp.threads() == 1 { 1 } else { lanes.max(needed) }, layout };
            let (mut cycles, streams) = estimate(index, gang)?;
            let scalar = Gang { lanes: 1, ..gang };
            if let Some((own, _)) =
                (has_time && needs.len() > 1 && needed == 1).then(|| estimate(index, scalar)).flatten()
                && own * CLEAR_GAIN < cycles
            {
                (gang, cycles) = (scalar, own);
            }
            mapping.gangs.push(gang);
            (mapping.is_row_major, total) = (streams && layout != Layout::Linear, total + cycles);
        }
        if ranked.iter().all(|(_, other)| other.gangs != mapping.gangs) {
            ranked.push((total, mapping));
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut hopeful =
        ranked.iter().take(MOST_MAPPINGS).take_while(|(cycles, _)| *cycles <= ranked[0].0 * HOPELESS).count();
    // The narrowest gangs win by far if a gather's lanes are in many ranges, or if LLVM vectorises a thread's own loop.
    let narrowest = (0..ranked.len()).min_by_key(|&rank| ranked[rank].1.gangs.iter().map(|it| it.lanes).sum::<u32>());
    if let Some(rank) = narrowest.filter(|&rank| has_gathers && rank >= hopeful) {
        hopeful = MOST_MAPPINGS.min(hopeful + 1);
        ranked.swap(rank, hopeful - 1);
    }
    Some((ranked.into_iter().map(|(_, mapping)| mapping).collect(), hopeful))
}

/// Whether the lanes of each access are neighbours, so that long rows read and write memory in order.
fn streams(body: &Body) -> bool {
    let mut places = body.places.iter().flatten().flatten().filter(|place| place.area == Area::Ranges);
    body.shapes.gang.lanes > 1 && places.all(|place| place.spread != Spread::Each { may_be_adjacent: false })
}

/// Whether threads have nothing to do with their warp or their block, so that any may share a gang.
fn are_threads_free(plan: &Plan, grid: &GridPlan) -> bool {
    let (info, kernel) = (&plan.program.info, &grid.regions.all[0].function);
    let is_free = |op: &Op| match op {
        Op::Call(call) => matches!(call.callee, Callee::System(SystemCall::AssertFail)),
        Op::Special { special, .. } => !matches!(special, Special::Lane | Special::Warp),
        _ => !op.effects().touches_copies,
    };
    let has_stack = kernel.frame.size > 0 && !grid.interleaves || plan.has_local_pointers;
    info.static_shared_bytes == 0 && !info.uses_dynamic_shared && !has_stack && kernel.ops().all(is_free)
}

/// The fewest lanes with which a region gives the results of lock step.
fn lanes_needed(plan: &Plan, grid: &GridPlan, region: &Function, whole_block: u32) -> u32 {
    let is_next_region =
        |op: &Op| matches!(op, Op::Call(call) if matches!(call.callee, Callee::Direct(id) if id >= grid.first));
    match () {
        _ if region.ops().any(|op| !is_next_region(op) && plan.calls.of_op(op).needs_warp) => WARP_LANES,
        _ if may_exchange_in_shared_memory(plan, region, is_next_region) => whole_block,
        _ => 1,
    }
}

/// Whether a thread may read shared memory that another writes, with no barrier between. Within a warp that works on a
/// GPU, so programs count on it.
fn may_exchange_in_shared_memory(plan: &Plan, region: &Function, is_next_region: impl Fn(&Op) -> bool) -> bool {
    let (program, definitions) = (&plan.program, Definitions::of(region));
    if program.info.static_shared_bytes == 0 && !program.info.uses_dynamic_shared {
        return false;
    }
    let [mut loads, mut stores] = [Vec::new(), Vec::new()];
    for op in region.ops() {
        let address = Address::of(op, &definitions).filter(|address| {
            address.area == Area::Shared
                || address.area == Area::Ranges && op.access().is_some_and(|it| it.space == Space::Generic)
        });
        match op {
            Op::Load { .. } => loads.extend(address),
            Op::Store { .. } => stores.extend(address),
            _ if op.enters_function() && !is_next_region(op) => return true,
            _ => {}
        }
    }
    // An address whose constant is within a variable is taken to stay in it.
    let variable = |address: &Address| {
        let holds = |it: &ptxkit_ir::SharedVariable| address.constant.wrapping_sub(it.address.into()) < it.size.into();
        program.shared_variables.iter().position(holds).filter(|_| address.area == Area::Shared)
    };
    let are_apart = |load: &Address, store: &Address| variable(load).zip(variable(store)).is_some_and(|(a, b)| a != b);
    let in_loop = Loops::of(region).iter().next().is_some();
    loads.len() * stores.len() > 1 << 16
        || loads.iter().any(|load| stores.iter().any(|store| (in_loop || load != store) && !are_apart(load, store)))
}
