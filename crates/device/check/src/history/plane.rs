//! The stamps that accesses of one class have left in the cells of an object.
//!
//! Half a warp at adjacent cells, in a block with no clocks, is done as one vector.

use ptxkit_warp::{HALF_WARP, HALVES, LaneMask, Lanes, WARP_SIZE, in_widest_vectors, lane_numbers};

use crate::order::{Distance, Times, View};
use crate::shadow::Shadow;
use crate::time::{Stamp, Time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Write,
    Read,
    /// A strong write, or an atomic.
    Update,
    /// A strong read.
    Poll,
}

/// It has two stamps for each cell.
pub struct Plane {
    pub first: Shadow,
    pub second: Shadow,
    pub latest: Time,
}

/// An access by some lanes of a warp, all within the object.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub class: Class,
    pub warp: u32,
    pub lanes: LaneMask,
    pub addresses: &'a Lanes,
    /// See [`Lanes::half_stride`].
    pub stride: Option<u64>,
    /// The address of the object's first cell.
    pub origin: u64,
    pub size: u32,
    pub context: u32,
    /// Whether two strong accesses can race, for want of scope.
    pub doubts_scopes: bool,
    /// Whether it is a write whose stamp stands for the same thread's read before it too.
    pub updates: bool,
}

/// The lanes that may race, each with the earlier access.
pub type Conflicts = Vec<(usize, Stamp)>;

/// Half a warp, each lane at the cell after the last one's.
struct Run<'a> {
    first_cell: usize,
    first_thread: u64,
    numbers: &'a Lanes,
    times: Times,
}

const ORDERED: u64 = Distance::Ordered as u64;

impl Plane {
    pub fn new(cells: usize) -> Self {
        Self { first: Shadow::new(cells), second: Shadow::new(cells), latest: 0 }
    }

    /// Adds the stamps that are not ordered before the access.
    pub fn judge(&self, touch: &Touch<'_>, shift: u32, view: &View<'_>, conflicts: &mut Conflicts) {
        for stamps in [&self.first, &self.second].into_iter().filter(|stamps| !stamps.is_blank()) {
            let rest = touch.lanes_left_by(
                shift,
                view,
                #[inline(always)]
                |run| stamps.run(run.first_cell).is_some_and(|cells| run.follows_all(cells)),
            );
            touch.for_each_cell(rest, shift, |cell, thread| judge(stamps.get(cell), thread, view, conflicts));
        }
    }

    /// For a plain write, whose lanes can race with each other too.
    pub fn replace(&mut self, touch: &Touch<'_>, shift: u32, view: &View<'_>, conflicts: &mut Conflicts) {
        let stamps = &mut self.first;
        let rest = touch.lanes_left_by(
            shift,
            view,
            #[inline(always)]
            |run| stamps.run_mut(run.first_cell).is_some_and(|cells| run.supersedes(cells, touch.context)),
        );
        touch.for_each_cell(rest, shift, |cell, thread| {
            if let Some(stamp) = stamps.get_mut(cell) {
                judge(std::mem::replace(stamp, view.stamp(thread, touch.context)), thread, view, conflicts);
            }
        });
    }

    pub fn keep_furthest(&mut self, touch: &Touch<'_>, shift: u32, view: &View<'_>) {
        let (first, second) = (&mut self.first, &mut self.second);
        let rest = touch.lanes_left_by(
            shift,
            view,
            #[inline(always)]
            |run| {
                let Some(first) = first.run_mut(run.first_cell) else { return false };
                if run.supersedes(first, touch.context) {
                    return true;
                }
                let Some(second) = second.run_mut::<HALF_WARP>(run.first_cell) else { return false };
                let (mut firsts, mut seconds) = (*first, *second);
                for lane in 0..HALF_WARP {
                    let (thread, times) = (run.thread(lane), &run.times);
                    let (stamp, distance) = (times.stamp(thread, touch.context), times.distance(firsts[lane], thread));
                    let is_further = (distance != ORDERED) & (times.distance(seconds[lane], thread) <= distance);
                    firsts[lane] = if distance == ORDERED { stamp } else { firsts[lane] };
                    seconds[lane] = if is_further { stamp } else { seconds[lane] };
                }
                (*first, *second) = (firsts, seconds);
                true
            },
        );
        // A third lane in a row at one cell adds nothing.
        let mut recent = [usize::MAX; 2];
        touch.for_each_cell(rest, shift, |cell, thread| {
            if recent == [cell; 2] {
                return;
            }
            recent = [recent[1], cell];
            let Some(first) = first.get_mut(cell) else { return };
            let (stamp, distance) = (view.stamp(thread, touch.context), view.distance(*first, thread));
            if distance == Distance::Ordered {
                *first = stamp;
            } else if let Some(second) = second.get_mut(cell).filter(|it| view.distance(**it, thread) <= distance) {
                *second = stamp;
            }
        });
    }
}

#[inline(always)]
fn judge(earlier: Stamp, thread: u32, view: &View<'_>, conflicts: &mut Conflicts) {
    if view.distance(earlier, thread) != Distance::Ordered {
        conflicts.push((thread as usize % WARP_SIZE, earlier));
    }
}

impl Touch<'_> {
    /// Offers each run to `take`, and gives the lanes that it has not taken.
    #[inline(always)]
    fn lanes_left_by(&self, shift: u32, view: &View<'_>, mut take: impl FnMut(&Run<'_>) -> bool) -> LaneMask {
        let has_runs = self.stride == Some(1 << shift);
        let Some(times) = view.detached().filter(|_| has_runs) else { return self.lanes };
        in_widest_vectors(
            #[inline(always)]
            || {
                let (mut rest, whole) = (self.lanes, LaneMask::ALL.half(0));
                for half in (0..HALVES).filter(|&half| self.lanes.half(half) == whole) {
                    let first_cell = ((self.addresses[half * HALF_WARP] - self.origin) >> shift) as usize;
                    let first_thread = u64::from(self.warp) * WARP_SIZE as u64 + (half * HALF_WARP) as u64;
                    if !take(&Run { first_cell, first_thread, numbers: lane_numbers(), times }) {
                        break;
                    }
                    rest = rest.without(LaneMask(whole.0 << (half * HALF_WARP)));
                }
                rest
            },
        )
    }

    /// Gives each cell with the thread that touches it.
    #[inline(always)]
    fn for_each_cell(&self, lanes: LaneMask, shift: u32, mut visit: impl FnMut(usize, u32)) {
        let first_thread = self.warp * WARP_SIZE as u32;
        for part in 0..self.size as usize >> shift {
            for lane in lanes.iter() {
                visit(((self.addresses[lane] - self.origin) >> shift) as usize + part, first_thread + lane as u32);
            }
        }
    }
}

impl Run<'_> {
    #[inline(always)]
    fn thread(&self, lane: usize) -> u64 {
        self.first_thread + self.numbers[lane]
    }

    #[inline(always)]
    fn follows_all(&self, cells: &[Stamp; HALF_WARP]) -> bool {
        let mut are_all_before = true;
        cells.iter().for_each(|&stamp| are_all_before &= self.times.is_settled(stamp));
        if !are_all_before {
            are_all_before = true;
            (0..HALF_WARP).for_each(|lane| are_all_before &= self.times.follows(cells[lane], self.thread(lane)));
        }
        are_all_before
    }

    /// Stamps the cells, if the run follows all that they hold.
    #[inline(always)]
    fn supersedes(&self, cells: &mut [Stamp; HALF_WARP], context: u32) -> bool {
        let is_in_order = self.follows_all(cells);
        if is_in_order {
            (0..HALF_WARP).for_each(|lane| cells[lane] = self.times.stamp(self.thread(lane), context));
        }
        is_in_order
    }
}
