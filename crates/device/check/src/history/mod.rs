//! The earlier accesses to each cell of an object, and which of them a new one may race with.
//!
//! A cell keeps its last plain write. Reads and atomics need not be in order with each other, so of each of those it
//! keeps the two that are furthest apart. Under barriers alone, an access that is ordered after both is ordered after
//! all the rest.
//!
//! Most reads are settled before anything writes near them. So they are first only listed, and reach their cells if a
//! write has to know of them.

mod plane;

use std::mem::take;

use ptxkit_warp::{HALF_WARP, HALVES, LaneMask, Lanes, WARP_SIZE, in_widest_vectors};

use self::plane::Plane;
pub use self::plane::{Class, Conflicts, Touch};
use crate::order::{Times, View};
use crate::time::Time;

pub struct History {
    /// A cell is as large as the smallest access so far.
    cell_shift: u32,
    /// By [`Class`].
    planes: [Plane; 4],
    /// They come after all that is in the plane of reads.
    listed_reads: Vec<ListedRead>,
    listed_offsets: Vec<u32>,
    list_bytes: usize,
    /// Reads are not listed while this is what is settled, since the list has been full.
    overflowed_at: Option<Time>,
}

struct ListedRead {
    /// With a stride, only the first lane of each half-warp has an offset in the list.
    stride: Option<u8>,
    warp: u8,
    size: u8,
    lanes: LaneMask,
    context: u32,
    times: Times,
}

/// A tile in shared memory is read many times over between two barriers, and a block has few of them.
const SHARED_LIST_BYTES: usize = 256 << 10;
/// No more than the plane of reads would take.
const LIST_BYTES_PER_BYTE: usize = 3;
/// The list grows with the accesses and not with the pages that they touch, so it has a bound of its own.
const MOST_LIST_BYTES: usize = 256 << 20;
/// The size of a cell before any access.
const LARGEST_CELL_SHIFT: u32 = 5;

impl History {
    pub fn new(bytes: usize, is_shared: bool) -> Self {
        let list_bytes = if is_shared { SHARED_LIST_BYTES } else { MOST_LIST_BYTES.min(LIST_BYTES_PER_BYTE * bytes) };
        Self {
            cell_shift: LARGEST_CELL_SHIFT,
            planes: std::array::from_fn(|_| Plane::new(bytes.div_ceil(1 << LARGEST_CELL_SHIFT))),
            listed_reads: Vec::new(),
            listed_offsets: Vec::new(),
            list_bytes: if u32::try_from(bytes).is_ok() { list_bytes } else { 0 },
            overflowed_at: None,
        }
    }

    #[inline(always)]
    pub fn record(&mut self, touch: &Touch<'_>, view: &View<'_>, conflicts: &mut Conflicts) {
        use Class::*;
        if self.planes[Read as usize].latest < view.times.settled {
            self.listed_reads.clear();
            self.listed_offsets.clear();
        }
        if matches!(touch.class, Write | Update) && !self.listed_reads.is_empty() {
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
        self.planes[touch.class as usize].latest = view.times.now;
        if touch.class == Read && self.list_read(touch, view) {
            return;
        }
        match touch.class {
            Write => self.plane(Write).replace(touch, shift, view, conflicts),
            class => self.plane(class).keep_furthest(touch, shift, view),
        }
    }

    fn plane(&mut self, class: Class) -> &mut Plane {
        &mut self.planes[class as usize]
    }

    /// False if the read has to go to its cells now.
    #[inline(always)]
    fn list_read(&mut self, touch: &Touch<'_>, view: &View<'_>) -> bool {
        if size_of_val(&self.listed_reads[..]) + size_of_val(&self.listed_offsets[..]) >= self.list_bytes
            || self.listed_reads.try_reserve(1).and(self.listed_offsets.try_reserve(WARP_SIZE)).is_err()
        {
            self.overflowed_at = Some(view.times.settled);
            self.enter_listed_reads();
            (self.listed_reads, self.listed_offsets) = Default::default();
        }
        let Some(times) = view.detached().filter(|_| self.overflowed_at != Some(view.times.settled)) else {
            self.enter_listed_reads();
            return false;
        };
        let offset = |address: &u64| address.wrapping_sub(touch.origin) as u32;
        // The first lane of a half-warp may be idle, and outside the object.
        let stride = touch.stride.filter(|_| touch.lanes == LaneMask::ALL).map(|stride| stride as u8);
        match stride {
            Some(_) => self
                .listed_offsets
                .extend_from_slice(&[offset(&touch.addresses[0]), offset(&touch.addresses[HALF_WARP])]),
            None => self.listed_offsets.extend(touch.addresses.iter().map(offset)),
        }
        let Touch { warp, lanes, size, context, .. } = *touch;
        self.listed_reads.push(ListedRead { stride, warp: warp as u8, size: size as u8, lanes, context, times });
        true
    }

    fn enter_listed_reads(&mut self) {
        let (mut listed, mut all_offsets) = (take(&mut self.listed_reads), take(&mut self.listed_offsets));
        let mut offsets = &all_offsets[..];
        for ListedRead { stride, warp, size, lanes, context, times } in listed.drain(..) {
            let (stride, warp, size) = (stride.map(u64::from), warp.into(), size.into());
            let own = offsets.split_off(..if stride.is_some() { HALVES } else { WARP_SIZE }).expect("they were listed");
            let addresses = &in_widest_vectors(
                #[inline(always)]
                || match stride {
                    Some(stride) => {
                        Lanes::from_fn(|lane| u64::from(own[lane / HALF_WARP]) + stride * (lane % HALF_WARP) as u64)
                    }
                    None => Lanes::from_fn(|lane| own[lane].into()),
                },
            );
            let (class, shift) = (Class::Read, self.cell_shift);
            let touch = Touch { class, warp, lanes, addresses, stride, origin: 0, size, context, doubts_scopes: false };
            self.plane(class).keep_furthest(&touch, shift, &times.into());
        }
        all_offsets.clear();
        (self.listed_reads, self.listed_offsets) = (listed, all_offsets);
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
