//! Chooses how threads map to lanes in each region, and lists the other choices that are worth timing.

use std::collections::BTreeSet;

use ptxkit_ir::{Callee, Function, Op, Space, Special, SystemCall};
use ptxkit_opt::analysis::{Address, Area, Definitions, Loops};
use ptxkit_opt::shape::{Gang, Layout, WARP_LANES};
use rustc_hash::FxHashMap;

use super::cost::cycles_for_each_thread;
use super::place::Spread;
use super::{Body, GridPlan, Plan, Way};
use crate::Request;

/// A mapping that seems so many times slower than the best is not timed.
const HOPELESS: f64 = 2.5;
const MOST_MAPPINGS: usize = 4;
/// Within a mapping of vectors, a region is scalar if that seems so many times faster.
const CLEAR_GAIN: f64 = 1.5;
/// A region speculates unless that seems so many times slower.
const WORTH_GUESSING: f64 = 1.2;
/// The fewest lanes of a vector.
const NARROWEST: u32 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping {
    /// For each region. They all have one layout.
    pub gangs: Vec<Gang>,
    /// The regions that [speculate](ptxkit_opt::speculate).
    pub speculating: Vec<usize>,
    /// Whether a row of threads is run through all the blocks before the next row, and not block after block.
    pub is_row_major: bool,
}

/// What a region seems to take in one way.
#[derive(Clone, Copy)]
struct Estimate {
    /// The way that was asked for, without speculation if there is nothing to guess.
    way: Way,
    cycles: f64,
    streams: bool,
}

struct Estimator<'a> {
    plan: &'a Plan,
    grid: &'a GridPlan,
    /// The fewest lanes of each region.
    needs: Vec<u32>,
    has_time: bool,
    /// `None` where the region could need to deoptimise.
    known: FxHashMap<(usize, Way), Option<Estimate>>,
}

/// The mappings, the best first, and how many are worth timing. Without `has_time` there is only the obvious one.
/// `None` if some region could need to deoptimise.
pub fn rank(plan: &Plan, grid: &GridPlan, is_scalar_only: bool, has_time: bool) -> Option<(Vec<Mapping>, usize)> {
    let threads = Gang::warp(plan.request.block_size).threads();
    let whole_block = threads.next_power_of_two().clamp(NARROWEST, WARP_LANES);
    let needs = Vec::from_iter(grid.regions.all.iter().map(|it| lanes_needed(plan, grid, &it.function, whole_block)));
    if is_scalar_only && needs != [1] {
        return None;
    }
    let mut estimator = Estimator { plan, grid, needs, has_time, known: FxHashMap::default() };
    let choices =
        if is_scalar_only || threads == 1 { vec![(Layout::Linear, 1)] } else { estimator.choices(whole_block) };
    let mut ranked: Vec<(f64, Mapping)> = Vec::new();
    for (index, (layout, lanes)) in choices.into_iter().enumerate() {
        // The widest gangs gain most by speculating, and those that are one row of a block may be the only ones that can.
        for speculates in [false, true].into_iter().take(1 + usize::from(has_time && index < 2)) {
            let (cycles, mapping) = estimator.mapping(layout, lanes, speculates)?;
            if ranked.iter().all(|(_, other)| *other != mapping) {
                ranked.push((cycles, mapping));
            }
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Guesses may fail in most lanes, so a mapping that speculates has to win a race first.
    let safe = ranked.iter().position(|(_, mapping)| mapping.speculating.is_empty())?;
    ranked[..=safe].rotate_right(1);

    let is_hopeful = |rank: &usize| ranked[*rank].0 <= ranked[0].0 * HOPELESS;
    // The narrowest gangs win by far if a gather's lanes are in many ranges, or if LLVM vectorises a thread's own loop.
    let has_gathers = estimator.known.values().flatten().any(|it| it.way.gang.lanes > 1 && !it.streams);
    let narrowest = (0..ranked.len()).min_by_key(|&rank| ranked[rank].1.gangs.iter().map(|it| it.lanes).sum::<u32>());
    let mut timed = BTreeSet::from_iter([0].into_iter().chain(narrowest.filter(|_| has_gathers)));
    for rank in (1..ranked.len()).take_while(is_hopeful) {
        timed.extend((timed.len() < MOST_MAPPINGS).then_some(rank));
    }
    let mut mappings = Vec::from_iter(ranked.into_iter().enumerate());
    mappings.sort_by_key(|(rank, _)| !timed.contains(rank));
    Some((mappings.into_iter().map(|(_, (_, mapping))| mapping).collect(), timed.len()))
}

impl Estimator<'_> {
    /// The layouts and widths to consider, the widest first.
    fn choices(&self, whole_block: u32) -> Vec<(Layout, u32)> {
        let (Request { block_size, vectors, .. }, regions) = (self.plan.request, &self.grid.regions.all);
        if !self.has_time {
            return vec![(Layout::Linear, whole_block)];
        }
        let is_free = self.needs == [1] && are_threads_free(self.plan, self.grid);
        let mut widths = vec![if is_free { WARP_LANES } else { whole_block }];
        // A gang that is one row of the block has one base for its addresses.
        widths.extend(
            Some(block_size[0]).filter(|&row| row.is_power_of_two() && (NARROWEST..whole_block).contains(&row)),
        );
        if regions.len() > 1 || Loops::of(&regions[0].function).iter().next().is_some() {
            widths.extend(
                [16, 32]
                    .map(|bits| vectors.bits() / bits)
                    .into_iter()
                    .filter(|it| (NARROWEST..WARP_LANES).contains(it)),
            );
        }
        widths.push(1);
        let layout = if is_free { Layout::Along(0) } else { Layout::Linear };
        let along_y = (is_free && block_size[1] > 1).then_some((Layout::Along(1), WARP_LANES));
        widths.into_iter().map(|lanes| (layout, lanes)).chain(along_y).collect()
    }

    /// Gives each region these lanes, unless it needs more or is far better with one. Tells the cycles too.
    fn mapping(&mut self, layout: Layout, lanes: u32, speculates: bool) -> Option<(f64, Mapping)> {
        let (block_size, mut mapping, mut total) = (self.plan.request.block_size, Mapping::default(), 0.0);
        for (index, needed) in self.needs.clone().into_iter().enumerate() {
            let gang = Gang { block_size, lanes: if block_size == [1; 3] { 1 } else { lanes.max(needed) }, layout };
            let mut best = self.estimate(index, Way { gang, speculates: false })?;
            if speculates && needed == 1 && gang.lanes > 1 {
                let guessing = self.estimate(index, Way { gang, speculates })?;
                best = if guessing.cycles < best.cycles * WORTH_GUESSING { guessing } else { best };
            }
            if self.has_time && self.needs.len() > 1 && needed == 1 {
                let scalar = self.estimate(index, Way { gang: Gang { lanes: 1, ..gang }, speculates: false });
                best = scalar.filter(|it| it.cycles * CLEAR_GAIN < best.cycles).unwrap_or(best);
            }
            mapping.gangs.push(best.way.gang);
            mapping.speculating.extend(best.way.speculates.then_some(index));
            (mapping.is_row_major, total) = (best.streams && layout != Layout::Linear, total + best.cycles);
        }
        Some((total, mapping))
    }

    fn estimate(&mut self, index: usize, way @ Way { gang, .. }: Way) -> Option<Estimate> {
        *self.known.entry((index, way)).or_insert_with(|| {
            let body = Body::of_region(self.plan, self.grid, index, way);
            let threads = (gang.row_length() * gang.blocks_at_once()).div_ceil(gang.row_length().div_ceil(gang.lanes));
            let cycles = cycles_for_each_thread(&body, self.plan.request.vectors, threads.min(gang.lanes));
            let way = Way { gang, speculates: body.speculates };
            (!body.may_deoptimise()).then(|| Estimate { way, cycles, streams: streams(&body) })
        })
    }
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
