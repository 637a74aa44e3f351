//! Looks on while one block runs.

mod access;
mod barriers;
mod blame;
mod copies;
mod faults;
mod heap;
mod locals;
mod lock_step;
mod plain_reads;
mod races;
mod streams;
mod unwritten;
mod values;

use std::sync::Arc;

use ptxkit_findings::Kinds;
use ptxkit_interpret::{Observer, Threads};
use ptxkit_ir::{Callee, Instruction, Op, OriginId, SiteId, SystemCall, window};
use ptxkit_schedule::Launch;
use ptxkit_warp::{Cause, Grid, LaneMask, in_widest_vectors};
use rustc_hash::{FxHashMap, FxHashSet};

use self::barriers::Barriers;
use self::copies::Copies;
use self::locals::Locals;
use self::lock_step::Polls;
use crate::analysis::Code;
use crate::checker::Checker;
use crate::history::{Conflicts, Held};
use crate::objects::{Allocation, Object, Sort};
use crate::order::{Order, Timeline};
use crate::place::Place;
use crate::signals::Signals;
use crate::stall::Probe;
use crate::state::State;
use crate::team::Team;
use crate::work::{Pending, Work, WorkOrder};

/// Sites in a library, each with the user's call that led there. They are numbered on from the sites.
pub type Contexts = Vec<(SiteId, OriginId)>;

pub struct Watch<'a, 'g> {
    pub state: &'a mut State,
    pub launch: &'a mut LaunchWatch<'g>,
    pub block: &'a mut BlockWatch,
}

/// What the blocks of a launch have in common, or those that one core of a team checks.
pub struct LaunchWatch<'g> {
    pub code: Code<'g>,
    pub grid: &'g Grid<'g>,
    /// The launch as a piece of work in a stream.
    work: Option<&'g Arc<Work>>,
    work_order: &'g WorkOrder,
    /// Whether the access under way polls memory that the host can write.
    has_polled_host: bool,
    /// For a target region, where OpenMP's runtime counts the teams that have come to a reduction.
    launch_environment: Option<u64>,
    kinds: Kinds,
    /// It turns false if there is no memory to note a write.
    checks_unwritten_locals: bool,
    /// Whether the code is for boards on which the lanes of a warp cannot wait for each other.
    needs_lock_step: bool,
    pub timeline: Timeline,
    /// `None` if one core checks all the blocks.
    pub team: Option<&'g Team>,
    /// This core's number in the team.
    pub core: usize,
    pub held: Held<'g>,
    pub probe: Probe,
    pub shuffler: Option<fastrand::Rng>,
    signals: Signals,
    conflicts: Conflicts,
    /// The slot of the object that each site touched last.
    hints: Vec<usize>,
    /// A team has them in common, and this stays empty.
    contexts: Contexts,
    context_numbers: FxHashMap<(SiteId, OriginId), u32>,
    places: FxHashMap<OriginId, Place>,
    /// The blocks of the heap to which the C library has yet to give a header.
    headless: FxHashSet<u64>,
    strays: u64,
}

/// What the checker knows of a resident block. It serves one block after another.
pub struct BlockWatch {
    pub order: Order,
    /// In the order of their addresses.
    shared: Vec<Object>,
    /// Where the host has the bytes of the shared memory, during a turn.
    pub shared_on_host: u64,
    copies: Copies,
    live: Vec<LaneMask>,
    turns: Vec<usize>,
    barriers: Barriers,
    locals: Locals,
    polls: Vec<Polls>,
}

impl<'g> LaunchWatch<'g> {
    pub fn new(
        checker: &'g Checker,
        (launch, code, grid): (&'g Launch, Code<'g>, &'g Grid<'g>),
        timeline: Timeline,
        team: Option<&'g Team>,
    ) -> Self {
        let (settings, work_order) = (&checker.settings, &checker.work_order);
        let work = launch.attachment.as_ref().and_then(|it| it.downcast_ref::<Pending>()).map(|pending| &pending.work);
        let mut kinds = settings.kinds;
        kinds.races &= grid.block_count() > 1 || grid.threads_per_block() > 1;
        kinds.barriers &= !code.analysis.is_in_lock_step;
        let first_parameter = grid.parameters.first_chunk().map(|bytes| u64::from_le_bytes(*bytes));
        Self {
            code,
            grid,
            work,
            work_order,
            has_polled_host: false,
            launch_environment: first_parameter.filter(|_| code.is_target_region()),
            kinds,
            checks_unwritten_locals: kinds.uninitialized,
            needs_lock_step: !code.program.target.has_independent_thread_scheduling(),
            timeline,
            team,
            core: 0,
            held: Vec::new(),
            probe: Probe::new(),
            shuffler: settings.seed.map(|seed| fastrand::Rng::with_seed(seed ^ grid.id.rotate_left(32))),
            signals: Signals::default(),
            conflicts: Vec::new(),
            hints: vec![0; code.program.site_count as usize],
            contexts: Vec::new(),
            context_numbers: FxHashMap::default(),
            places: FxHashMap::default(),
            headless: FxHashSet::default(),
            strays: 0,
        }
    }
}

impl BlockWatch {
    pub fn new(launch: &LaunchWatch<'_>) -> Self {
        let shared = |address: u32, size: u32, sort, name| {
            Object::new(Allocation { name, ..Allocation::new(window::SHARED + u64::from(address), size.into(), sort) })
        };
        let (variables, grid) = (&launch.code.program.shared_variables, launch.grid);
        let variables = variables.iter().map(|it| shared(it.address, it.size, Sort::Shared, Some(it.name.clone())));
        let dynamic =
            shared(grid.kernel.dynamic_shared_address(), grid.dynamic_shared_bytes, Sort::DynamicShared, None);
        let has_dynamic = grid.kernel.uses_dynamic_shared || grid.dynamic_shared_bytes > 0;
        Self {
            order: Order::new(0, &launch.timeline),
            shared: variables.chain(has_dynamic.then_some(dynamic)).collect(),
            shared_on_host: 0,
            copies: Copies::default(),
            live: Vec::new(),
            turns: (0..grid.warps_per_block() as usize).collect(),
            barriers: Barriers::default(),
            locals: Locals::default(),
            polls: Vec::new(),
        }
    }

    pub fn start(&mut self, number: u64, launch: &LaunchWatch<'_>) {
        let warps = launch.grid.warps_per_block();
        self.order = Order::new(number, &launch.timeline);
        self.live.clear();
        self.live.extend((0..warps).map(|warp| launch.grid.lanes_of(warp)));
        self.barriers.start(warps);
        self.locals.clear();
        self.copies.clear();
        self.polls.clear();
        self.polls.resize_with(if launch.needs_lock_step { warps as usize } else { 0 }, Polls::default);
        if launch.kinds.uninitialized {
            self.shared.iter_mut().for_each(Object::forget_writes);
        }
    }
}

impl Observer for Watch<'_, '_> {
    fn warp_at(&mut self, place: usize) -> usize {
        if let (0, Some(shuffler)) = (place, &mut self.launch.shuffler) {
            shuffler.shuffle(&mut self.block.turns);
        }
        self.block.turns[place]
    }

    fn before(&mut self, instruction: &Instruction, threads: &Threads<'_>) -> Result<LaneMask, Cause> {
        match &instruction.op {
            Op::Load { access, .. } | Op::Store { access, .. } | Op::Atomic { access, .. } => {
                let is_done = matches!(instruction.op, Op::Load { .. })
                    && in_widest_vectors(
                        #[inline(always)]
                        || self.note_plain_read(access, threads).is_some(),
                    );
                if is_done {
                    return Ok(threads.lanes);
                }
                return in_widest_vectors(
                    #[inline(always)]
                    || self.access(access, threads),
                );
            }
            Op::Fence { semantics, .. } => self.fence(*semantics, threads),
            Op::Call(call) => match call.callee {
                Callee::System(SystemCall::Free) => return Ok(self.free(call, threads)),
                Callee::System(_) => {}
                _ => {
                    self.block.locals.drop_dead(threads);
                    self.launch.probe.see_registers(self.launch.code, self.block.order.block, threads);
                    return Ok(self.check_pointer_to_free(call, threads));
                }
            },
            Op::AsyncCommit => self.commit_copies(threads),
            Op::AsyncWait { newest_groups } => self.wait_for_copies(*newest_groups, threads),
            Op::Compute { .. } | Op::Special { .. } | Op::Collective { .. } | Op::Barrier { .. } => {}
            Op::Check(_) | Op::FirstLane { .. } | Op::LeadingLanes { .. } => {}
            Op::Alloca { .. } | Op::RestoreStack { .. } | Op::Sleep | Op::Trap => {}
        }
        Ok(threads.lanes)
    }

    fn after(&mut self, instruction: &Instruction, threads: &Threads<'_>) {
        match &instruction.op {
            op @ (Op::Load { .. } | Op::Atomic { .. }) => {
                // After the load, since the host may signal at any moment.
                if std::mem::take(&mut self.launch.has_polled_host) {
                    self.launch.work_order.settle_host();
                }
                self.launch.probe.see_results(self.launch.code, self.block.order.block, op, threads);
                if let Some(polls) = self.block.polls.get_mut(threads.warp as usize).filter(|_| op.effects().polls) {
                    polls.see(op, threads);
                }
            }
            Op::Store { .. } => self.launch.held.clear(),
            Op::Alloca { dst, align, .. } => self.block.locals.add(*dst, *align, threads),
            Op::Call(call) if matches!(call.callee, Callee::System(SystemCall::Malloc)) => self.malloc(call, threads),
            _ => {}
        }
    }

    fn gathered(&mut self, parts: &[Threads<'_>]) {
        self.collective(parts);
    }

    fn arrived(&mut self, barrier: usize, parts: &[Threads<'_>]) {
        self.arrive(barrier, parts);
    }

    fn released(&mut self, barrier: usize, waiting_warps: u32) {
        self.release(barrier, waiting_warps);
    }

    fn exited(&mut self, warp: u32, lanes: LaneMask) {
        let live = &mut self.block.live[warp as usize];
        *live = live.without(lanes);
        self.block.barriers.note_exit(warp, lanes);
    }

    fn overtaken(&mut self, threads: &Threads<'_>) {
        if let Some(polls) = self.block.polls.get_mut(threads.warp as usize) {
            polls.step_back(threads.lanes);
        }
    }
}
