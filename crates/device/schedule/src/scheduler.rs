//! Decides which cluster of a launch runs next on one core. Plain and observed launches all go through here.
//!
//! Clusters start as the [`Dispenser`] deals them, and each runs to its end unless it waits. Those that wait stay resident and take
//! turns, and between their turns further ones start, since those may be what they wait for.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use ptxkit_warp::Progress;

use crate::cluster::{BLOCKS_PER_CLUSTER, Cluster, Core};
use crate::dispenser::Dispenser;
use crate::report::Report;
use crate::tiers::Variant;
use crate::tool::{Halt, Round, Verdict};

/// How many blocks a core keeps going at once, should they wait for each other.
pub const RESIDENT_BLOCKS_PER_CORE: u32 = 32;

/// While every block is asleep, the core only yields at first. Then it sleeps a step longer each time round.
const ROUNDS_AWAKE: u32 = 64;
const NAP_STEP: Duration = Duration::from_micros(2);
const LONGEST_NAP: Duration = Duration::from_millis(2);

pub struct Scheduler<'a> {
    core: Core<'a>,
    dispenser: &'a Dispenser,
    /// Those that this core stands for: its own, or all of them if it runs the launch alone.
    multiprocessors: Range<u32>,
    batch: Range<u64>,
    residents: VecDeque<Cluster<'a>>,
    /// Left by clusters that have finished.
    vacant: Vec<Cluster<'a>>,
    /// False while some resident is busy, and needs no other to start.
    admits: bool,
    /// How many rounds in a row have found every block asleep.
    sleeping_rounds: u32,
}

/// What a core should do after a round.
pub enum Pace {
    Busy,
    /// Every resident waits for another core, another launch or the host. The next round is due after so long.
    Waiting(Duration),
    /// Nothing is left for this core, or the launch has been stopped.
    Done(Report),
}

impl<'a> Scheduler<'a> {
    pub fn new(core: Core<'a>, dispenser: &'a Dispenser, multiprocessors: Range<u32>) -> Self {
        let (batch, residents, vacant, sleeping_rounds) = Default::default();
        Self { core, dispenser, multiprocessors, batch, residents, vacant, admits: true, sleeping_rounds }
    }

    /// Gives each resident cluster one turn. Before each, or once if there is none, it starts a new one if it may.
    pub fn round(&mut self) -> Result<Pace, Halt> {
        let (earlier, mut turns) = (self.residents.len(), Turns::default());
        for _ in 0..earlier.max(1) {
            if self.core.grid.should_stop() {
                return Ok(Pace::Done(self.core.report));
            }
            if self.admits && self.can_admit() {
                let mut cluster = self.vacant_cluster()?;
                let progress = cluster.start(&mut self.core, &mut self.batch)?;
                self.settle(cluster, progress, &mut turns);
            }
            if let Some(mut cluster) = self.residents.pop_front_if(|_| earlier > 0) {
                let progress = cluster.resume(&mut self.core)?;
                self.settle(cluster, progress, &mut turns);
            }
        }
        let Some(busiest) = turns.busiest else { return Ok(Pace::Done(self.core.report)) };
        let resident_blocks = self.residents.len() * BLOCKS_PER_CLUSTER as usize;
        let round = Round { has_block_finished: turns.has_finished, resident_blocks };
        let verdict = self.core.observer.as_mut().map_or(Verdict::Moving, |observer| observer.round_ended(&round));
        self.admits = busiest != Progress::Busy || verdict != Verdict::Moving;
        self.sleeping_rounds = if busiest == Progress::Asleep { self.sleeping_rounds.saturating_add(1) } else { 0 };
        match () {
            _ if self.residents.is_empty() || !self.admits || self.can_admit() => Ok(Pace::Busy),
            _ if verdict == Verdict::Stuck => Err(self.stop_as_stuck()),
            _ if self.sleeping_rounds < ROUNDS_AWAKE => Ok(Pace::Waiting(Duration::ZERO)),
            _ => Ok(Pace::Waiting((NAP_STEP * self.sleeping_rounds).min(LONGEST_NAP))),
        }
    }

    pub fn finished_blocks(&self) -> u64 {
        self.core.report.blocks()
    }

    /// Whether there is room for another cluster, and `batch` has one.
    fn can_admit(&mut self) -> bool {
        let room = u64::from(RESIDENT_BLOCKS_PER_CORE) * self.multiprocessors.len() as u64 / BLOCKS_PER_CLUSTER;
        if self.residents.len() as u64 >= room {
            return false;
        }
        if self.batch.is_empty() {
            self.core.choice = self.core.code.variant.and_then(Variant::choose);
            let whole = self.core.choice.filter(|choice| choice.compiled.runs_grids());
            self.batch = self
                .dispenser
                .take(self.multiprocessors.start, whole.map(|choice| choice.compiled.granule(self.core.grid.size[0])));
        }
        !self.batch.is_empty()
    }

    fn vacant_cluster(&mut self) -> Result<Cluster<'a>, Halt> {
        let index = self.residents.len();
        let multiprocessor = || self.multiprocessors.start + (index % self.multiprocessors.len()) as u32;
        self.vacant.pop().map_or_else(|| Cluster::new(&self.core, index, multiprocessor()), Ok)
    }

    fn settle(&mut self, cluster: Cluster<'a>, progress: Progress, turns: &mut Turns) {
        turns.busiest = turns.busiest.max(Some(progress));
        if progress == Progress::Finished {
            turns.has_finished = true;
            self.vacant.push(cluster);
        } else {
            self.residents.push_back(cluster);
        }
    }

    fn stop_as_stuck(&mut self) -> Halt {
        let unstarted = self.dispenser.left() + self.batch.end.saturating_sub(self.batch.start);
        if let Some(observer) = &mut self.core.observer {
            observer.stuck(&mut self.residents.iter().flat_map(Cluster::threads), unstarted * BLOCKS_PER_CLUSTER);
        }
        Halt::Deadlock
    }
}

/// How the turns of one round have gone.
#[derive(Default)]
struct Turns {
    /// `None` if there was none.
    busiest: Option<Progress>,
    has_finished: bool,
}

/// Gives way for so long, or only to threads that are ready if that is zero.
pub fn nap(time: Duration) {
    if time.is_zero() { std::thread::yield_now() } else { std::thread::sleep(time) }
}
