//! The earlier accesses to each cell of an object, and which of them a new one may race with.
//!
//! A cell keeps its last plain write. Reads and atomics need not be in order with each other, so of each of those it
//! keeps the two that are furthest apart. Under barriers alone, an access that is ordered after both is ordered after
//! all the rest.

use ptxkit_machine::{LaneMask, Lanes, WARP_SIZE};

use crate::order::{Distance, Stamp, Time, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Write,
    Read,
    /// A strong write, or an atomic.
    Update,
    /// A strong read.
    Poll,
}

pub struct History {
    /// A cell is as large as the smallest access so far.
    cell_shift: u32,
    bytes: usize,
    /// By [`Class`].
    planes: [Plane; 4],
}

/// The vectors stay empty until they are needed.
#[derive(Default)]
struct Plane {
    first: Vec<Stamp>,
    second: Vec<Stamp>,
    latest: Time,
}

/// An access by some lanes of a warp, all within the object.
pub struct Touch<'a> {
    pub class: Class,
    pub warp: u32,
    pub lanes: LaneMask,
    pub addresses: &'a Lanes,
    /// The address of the object's first cell.
    pub origin: u64,
    pub size: u32,
    pub context: u32,
    /// Whether two strong accesses can race, for want of scope.
    pub doubts_scopes: bool,
}

/// The lanes that may race, each with the earlier access.
pub type Conflicts = Vec<(usize, Stamp)>;

impl History {
    pub fn new(bytes: usize) -> Self {
        Self { cell_shift: 5, bytes: bytes.next_multiple_of(32), planes: Default::default() }
    }

    pub fn record(&mut self, touch: &Touch<'_>, view: &View<'_>, conflicts: &mut Conflicts) {
        use Class::*;
        if touch.size.trailing_zeros() < self.cell_shift {
            self.refine(touch.size.trailing_zeros());
        }
        let rivals: &[Class] = match (touch.class, touch.doubts_scopes) {
            (Read, _) | (Poll, true) => &[Write, Update],
            (Poll, false) => &[Write],
            (Update, false) => &[Write, Read],
            (Write, _) => &[Read, Update, Poll],
            (Update, true) => &[Write, Read, Update, Poll],
        };
        let shift = self.cell_shift;
        for plane in rivals.iter().map(|&rival| &self.planes[rival as usize]).filter(|it| it.latest >= view.settled) {
            for stamps in [&plane.first, &plane.second].into_iter().filter(|stamps| !stamps.is_empty()) {
                touch.for_each_cell(shift, |cell, thread| judge(stamps[cell], thread, view, conflicts));
            }
        }
        let plane = &mut self.planes[touch.class as usize];
        if plane.first.is_empty() {
            plane.first = vec![0; self.bytes >> shift];
        }
        plane.latest = view.now;
        if touch.class != Write {
            return plane.keep_furthest(touch, shift, view);
        }
        // Lanes of one store can race with each other too.
        let stamps = &mut plane.first[..];
        touch.for_each_cell(shift, |cell, thread| {
            judge(std::mem::replace(&mut stamps[cell], view.stamp(thread, touch.context)), thread, view, conflicts);
        });
    }

    #[cold]
    fn refine(&mut self, cell_shift: u32) {
        let parts = 1 << (self.cell_shift - cell_shift);
        for stamps in self.planes.iter_mut().flat_map(|plane| [&mut plane.first, &mut plane.second]) {
            // Pages that have only zeros are left untouched, and so take no memory.
            let mut finer = vec![0; stamps.len() * parts];
            let pairs = finer.chunks_mut(parts).zip(&*stamps);
            pairs.filter(|(_, stamp)| **stamp != 0).for_each(|(cells, stamp)| cells.fill(*stamp));
            *stamps = finer;
        }
        self.cell_shift = cell_shift;
    }
}

#[inline(always)]
fn judge(earlier: Stamp, thread: u32, view: &View<'_>, conflicts: &mut Conflicts) {
    if view.distance(earlier, thread) != Distance::Ordered {
        conflicts.push((thread as usize % WARP_SIZE, earlier));
    }
}

impl Plane {
    fn keep_furthest(&mut self, touch: &Touch<'_>, shift: u32, view: &View<'_>) {
        let (first, second) = (&mut self.first[..], &mut self.second);
        // A third lane in a row at one cell adds nothing.
        let mut recent = [usize::MAX; 2];
        touch.for_each_cell(shift, |cell, thread| {
            if recent == [cell; 2] {
                return;
            }
            recent = [recent[1], cell];
            let (stamp, distance) = (view.stamp(thread, touch.context), view.distance(first[cell], thread));
            if distance == Distance::Ordered {
                first[cell] = stamp;
                return;
            }
            if second.is_empty() {
                *second = vec![0; first.len()];
            }
            if distance == Distance::OtherBlock || view.distance(second[cell], thread) <= distance {
                second[cell] = stamp;
            }
        });
    }
}

impl Touch<'_> {
    /// Gives each cell with the thread that touches it.
    #[inline(always)]
    fn for_each_cell(&self, shift: u32, mut visit: impl FnMut(usize, u32)) {
        let first_thread = self.warp * WARP_SIZE as u32;
        for part in 0..self.size as usize >> shift {
            for lane in self.lanes.iter() {
                visit(((self.addresses[lane] - self.origin) >> shift) as usize + part, first_thread + lane as u32);
            }
        }
    }
}
