//! The earlier accesses to each cell of an object, and which of them a new one may race with.
//!
//! A cell keeps its last plain write. Reads and atomics need not be in order with each other, so of each of those it
//! keeps the two that are furthest apart. Under barriers alone, an access that is ordered after both is ordered after
//! all the rest.
//!
//! Most reads are settled before anything writes near them. So they are first only listed, and reach their cells if a
//! write has to know of them.

use ptxkit_machine::{LaneMask, Lanes, WARP_SIZE};

use crate::order::{Distance, Stamp, Time, Times, View};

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
    /// They come after all that is in the plane of reads.
    listed_reads: Vec<ListedRead>,
    room_for_reads: usize,
    /// Reads are not listed while this is what is settled, since the list has been full.
    overflowed_at: Option<Time>,
}

struct ListedRead {
    offsets: [u32; WARP_SIZE],
    warp: u32,
    lanes: LaneMask,
    size: u32,
    context: u32,
    times: Times,
}

/// A tile in shared memory is read many times over between two barriers, and a block has few of them.
const SHARED_LIST_BYTES: usize = 256 << 10;
/// No more than the plane of reads would take.
const LIST_BYTES_PER_BYTE: usize = 3;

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
    pub fn new(bytes: usize, is_shared: bool) -> Self {
        let list_bytes = if is_shared { SHARED_LIST_BYTES } else { LIST_BYTES_PER_BYTE * bytes };
        Self {
            cell_shift: 5,
            bytes: bytes.next_multiple_of(32),
            planes: Default::default(),
            listed_reads: Vec::new(),
            room_for_reads: if u32::try_from(bytes).is_ok() { list_bytes / size_of::<ListedRead>() } else { 0 },
            overflowed_at: None,
        }
    }

    pub fn record(&mut self, touch: &Touch<'_>, view: &View<'_>, conflicts: &mut Conflicts) {
        use Class::*;
        if self.planes[Read as usize].latest < view.times.settled {
            self.listed_reads.clear();
        }
        if matches!(touch.class, Write | Update) {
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
        for plane in
            rivals.iter().map(|&rival| &self.planes[rival as usize]).filter(|it| it.latest >= view.times.settled)
        {
            for stamps in [&plane.first, &plane.second].into_iter().filter(|stamps| !stamps.is_empty()) {
                touch.for_each_cell(shift, |cell, thread| judge(stamps[cell], thread, view, conflicts));
            }
        }
        self.planes[touch.class as usize].latest = view.times.now;
        if touch.class == Read && self.list_read(touch, view) {
            return;
        }
        let plane = self.plane(touch.class);
        if touch.class != Write {
            return plane.keep_furthest(touch, shift, view);
        }
        // Lanes of one store can race with each other too.
        let stamps = &mut plane.first[..];
        touch.for_each_cell(shift, |cell, thread| {
            judge(std::mem::replace(&mut stamps[cell], view.stamp(thread, touch.context)), thread, view, conflicts);
        });
    }

    fn plane(&mut self, class: Class) -> &mut Plane {
        let plane = &mut self.planes[class as usize];
        if plane.first.is_empty() {
            plane.first = vec![0; self.bytes >> self.cell_shift];
        }
        plane
    }

    /// False if the read has to go to its cells now.
    fn list_read(&mut self, touch: &Touch<'_>, view: &View<'_>) -> bool {
        if self.listed_reads.len() == self.room_for_reads {
            self.overflowed_at = Some(view.times.settled);
            self.enter_listed_reads();
            self.listed_reads = Vec::new();
        }
        let Some(times) = view.detached().filter(|_| self.overflowed_at != Some(view.times.settled)) else {
            self.enter_listed_reads();
            return false;
        };
        let offsets = std::array::from_fn(|lane| touch.addresses[lane].wrapping_sub(touch.origin) as u32);
        let Touch { warp, lanes, size, context, .. } = *touch;
        self.listed_reads.push(ListedRead { offsets, warp, lanes, size, context, times });
        true
    }

    fn enter_listed_reads(&mut self) {
        let (mut listed, shift) = (std::mem::take(&mut self.listed_reads), self.cell_shift);
        for ListedRead { offsets, warp, lanes, size, context, times } in listed.drain(..) {
            let addresses = &Lanes::from_fn(|lane| offsets[lane].into());
            let touch =
                Touch { class: Class::Read, warp, lanes, addresses, origin: 0, size, context, doubts_scopes: false };
            self.plane(Class::Read).keep_furthest(&touch, shift, &times.into());
        }
        self.listed_reads = listed;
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
