//! The earlier accesses to each cell of an object, and which of them a new one may race with.
//!
//! A cell keeps its last plain write. Reads and atomics need not be in order with each other, so of each of those it
//! keeps the two that are furthest apart. Under barriers alone, an access that is ordered after both is ordered after
//! all the rest.
//!
//! Reads are first only listed, and reach their cells if a write has to know of them.

mod listed;
mod plane;
mod stripes;

use ptxkit_warp::HALVES;

use self::listed::ListedReads;
pub use self::listed::Shape;
use self::plane::Plane;
pub use self::plane::{Class, Conflicts, Touch};
pub use self::stripes::{Held, Stripes};
use crate::order::{Times, View};
use crate::time::Time;

pub struct History {
    /// A cell is as large as the smallest access so far.
    cell_shift: u32,
    /// By [`Class`].
    planes: [Plane; 4],
    /// They come after all that is in the plane of reads.
    listed: ListedReads,
    latest_listed: Time,
    list_bytes: usize,
    /// Reads are not listed while this is what is settled, since the list has been full.
    overflowed_at: Option<Time>,
}

/// A tile in shared memory is read many times over between two barriers, and a block has few of them.
const SHARED_LIST_BYTES: usize = 256 << 10;
/// No more than the plane of reads would take.
const LIST_BYTES_PER_BYTE: usize = 3;
/// The list grows with the accesses and not with the pages that they touch, so it has a bound of its own.
const MOST_LIST_BYTES: usize = 256 << 20;
/// Offsets in the list have 32 bits.
const MOST_LISTED_OBJECT_BYTES: usize = 1 << 31;
/// The size of a cell before any access.
const LARGEST_CELL_SHIFT: u32 = 5;

impl History {
    pub fn new(bytes: usize, is_shared: bool) -> Self {
        let list_bytes = if is_shared { SHARED_LIST_BYTES } else { list_bytes_for(bytes, 0) };
        Self {
            cell_shift: LARGEST_CELL_SHIFT,
            planes: std::array::from_fn(|_| Plane::new(bytes.div_ceil(1 << LARGEST_CELL_SHIFT))),
            listed: ListedReads::default(),
            latest_listed: 0,
            list_bytes,
            overflowed_at: None,
        }
    }

    /// For one of so many histories that share an object's bytes between them.
    pub fn of_stripe(bytes: usize, stripes: usize) -> Self {
        let whole = Self::new(bytes, false);
        Self { list_bytes: whole.list_bytes / stripes, ..whole }
    }

    #[inline(always)]
    pub fn record(&mut self, touch: &Touch<'_>, view: &View<'_>, conflicts: &mut Conflicts) {
        use Class::*;
        self.drop_settled_reads(&view.times);
        if matches!(touch.class, Write | Update) && !self.listed.is_empty() && self.listed.concern(touch, &view.times) {
            self.enter_listed_reads();
        }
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
        for plane in rivals.iter().map(|&rival| &self.planes[rival as usize]) {
            if plane.latest >= view.times.settled {
                plane.judge(touch, shift, view, conflicts);
            }
        }
        if touch.class == Read {
            if view.detached().is_some_and(|times| self.has_room_for_read(&times)) {
                return self.listed.push(touch, view.times);
            }
            self.enter_listed_reads();
        }
        let plane = self.plane_at(touch.class, view.times.now);
        match touch.class {
            Write => plane.replace(touch, shift, view, conflicts),
            _ => plane.keep_furthest(touch, shift, view),
        }
    }

    /// As [`Self::record`], for a plain read by a whole warp whose halves start at these offsets. False, with nothing
    /// recorded, unless there is no write that it could race with and it can be listed.
    #[inline(always)]
    pub fn try_list(&mut self, shape: Shape, starts: [u32; HALVES], context: u32, times: &Times) -> bool {
        self.drop_settled_reads(times);
        let is_listed = [Class::Write, Class::Update].iter().all(|&it| self.planes[it as usize].latest < times.settled)
            && shape.size.trailing_zeros() >= self.cell_shift
            && self.has_room_for_read(times);
        if is_listed {
            self.listed.push_halves(shape, starts, context, *times);
        }
        is_listed
    }

    #[inline(always)]
    fn drop_settled_reads(&mut self, times: &Times) {
        if self.latest_listed < times.settled {
            self.listed.clear();
        }
    }

    #[inline(always)]
    fn has_room_for_read(&mut self, times: &Times) -> bool {
        if self.overflowed_at == Some(times.settled) {
            return false;
        }
        let has_room = self.listed.make_room(self.list_bytes);
        if has_room {
            self.latest_listed = self.latest_listed.max(times.now);
        } else {
            self.overflowed_at = Some(times.settled);
            self.enter_listed_reads();
            self.listed = ListedReads::default();
        }
        has_room
    }

    /// The plane for an access at this time. In a team, times do not come in order.
    #[inline(always)]
    fn plane_at(&mut self, class: Class, time: Time) -> &mut Plane {
        let plane = &mut self.planes[class as usize];
        plane.latest = plane.latest.max(time);
        plane
    }

    fn enter_listed_reads(&mut self) {
        if !self.listed.is_empty() {
            let (plane, shift) = (&mut self.planes[Class::Read as usize], self.cell_shift);
            plane.latest = plane.latest.max(self.latest_listed);
            self.listed.drain(|touch, times| plane.keep_furthest(touch, shift, &times.into()));
        }
    }

    #[cold]
    fn refine(&mut self, cell_shift: u32) {
        let parts = 1 << (self.cell_shift - cell_shift);
        for stamps in self.planes.iter_mut().flat_map(|plane| [&mut plane.first, &mut plane.second]) {
            stamps.stretch(parts);
        }
        self.cell_shift = cell_shift;
    }
}

/// The room for the listed reads of a global object.
fn list_bytes_for(bytes: usize, least: usize) -> usize {
    if bytes > MOST_LISTED_OBJECT_BYTES {
        return 0;
    }
    (LIST_BYTES_PER_BYTE * bytes).clamp(least, MOST_LIST_BYTES)
}
