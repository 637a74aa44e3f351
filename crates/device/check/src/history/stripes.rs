//! An object's history in a launch that several cores check.
//!
//! Until something writes the object, each core only lists its own reads. From then on the object's bytes are dealt out
//! in stripes to histories that each have a lock, so that cores which work on different parts do not wait for each other.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, MutexGuard};
use ptxkit_warp::{HALF_WARP, HALVES, LaneMask, WARP_SIZE};

use super::listed::{ListedReads, Shape};
use super::{Class, Conflicts, History, Touch, list_bytes_for};
use crate::order::{Times, View};

/// A stripe fills whole pages of shadow memory, for cells of up to 16 bytes.
const STRIPE_SHIFT: u32 = 16;
/// The lists go when the launch ends, so even a small object can have this much.
const LEAST_LIST_BYTES: usize = 32 << 20;
const HISTORIES_PER_CORE: usize = 8;
const MOST_HISTORIES: usize = u64::BITS as usize;

pub struct Stripes {
    bytes: usize,
    /// One for each core, with the room that each has.
    lists: Box<[Apart<ListedReads>]>,
    list_bytes: usize,
    are_lists_closed: AtomicBool,
    histories: OnceLock<Box<[Apart<History>]>>,
}

/// In cache lines of its own, since other cores use its neighbours.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(Mutex<T>);

/// The locks of a store that has been recorded and has yet to happen. A core that races with it then finds its value.
pub type Held<'a> = Vec<MutexGuard<'a, History>>;

impl Stripes {
    pub fn new(bytes: usize, cores: usize) -> Self {
        let (lists, list_bytes) =
            ((0..cores).map(|_| Apart::default()).collect(), list_bytes_for(bytes, LEAST_LIST_BYTES) / cores);
        Self { bytes, lists, list_bytes, are_lists_closed: false.into(), histories: OnceLock::new() }
    }

    /// As [`History::record`], on this core. A store's locks go into `held`.
    #[inline(always)]
    pub fn record<'a>(
        &'a self,
        core: usize,
        (touch, view): (&Touch<'_>, &View<'_>),
        conflicts: &mut Conflicts,
        held: Option<&mut Held<'a>>,
    ) {
        if let (Class::Read, Some(times)) = (touch.class, view.detached())
            && let Some(mut list) = self.open_list(core)
        {
            return list.push(touch, times);
        }
        record_in(self.histories(), touch, view, conflicts, held);
    }

    /// As [`History::try_list`], on this core.
    #[inline(always)]
    pub fn try_list(&self, core: usize, shape: Shape, starts: [u32; HALVES], context: u32, times: &Times) -> bool {
        let Some(mut list) = self.open_list(core) else { return false };
        list.push_halves(shape, starts, context, *times);
        true
    }

    #[inline(always)]
    fn open_list(&self, core: usize) -> Option<MutexGuard<'_, ListedReads>> {
        // Whoever closes the lists takes each lock afterwards, so a read is either found there or sees the flag.
        let mut list = Some(&self.lists[core]).filter(|_| self.histories.get().is_none())?.0.lock();
        (!self.are_lists_closed.load(Ordering::Relaxed) && list.make_room(self.list_bytes)).then_some(list)
    }

    #[inline(always)]
    fn histories(&self) -> &[Apart<History>] {
        self.histories.get_or_init(|| {
            let count = (HISTORIES_PER_CORE * self.lists.len()).min(self.bytes.div_ceil(1 << STRIPE_SHIFT));
            let count = count.next_power_of_two().min(MOST_HISTORIES);
            let histories: Box<[_]> = (0..count).map(|_| Apart(History::of_stripe(self.bytes, count).into())).collect();
            self.are_lists_closed.store(true, Ordering::Relaxed);
            for list in &self.lists {
                let mut list = std::mem::take(&mut *list.0.lock());
                list.drain(|touch, times| record_in(&histories, touch, &times.into(), &mut Conflicts::new(), None));
            }
            histories
        })
    }
}

/// It takes the locks in one order, so no two cores can block each other.
#[inline(always)]
fn record_in<'a>(
    histories: &'a [Apart<History>],
    touch: &Touch<'_>,
    view: &View<'_>,
    conflicts: &mut Conflicts,
    mut held: Option<&mut Held<'a>>,
) {
    let index_of = |lane: usize| {
        (touch.addresses[lane].wrapping_sub(touch.origin) >> STRIPE_SHIFT) as usize & (histories.len() - 1)
    };
    let mut record = |index: usize, lanes| {
        let mut history = histories[index].0.lock();
        history.record(&Touch { lanes, ..*touch }, view, conflicts);
        if let Some(held) = &mut held {
            held.push(history);
        }
    };
    let first = index_of(touch.lanes.lowest());
    if touch.stride.is_some() && [0, HALF_WARP - 1, HALF_WARP, WARP_SIZE - 1].iter().all(|&it| index_of(it) == first) {
        return record(first, touch.lanes);
    }
    let (mut indices, mut lanes) = (0u64, [LaneMask::NONE; MOST_HISTORIES]);
    touch.lanes.for_each(|lane| {
        lanes[index_of(lane)] |= LaneMask(1 << lane);
        indices |= 1 << index_of(lane);
    });
    while indices != 0 {
        let index = indices.trailing_zeros() as usize;
        record(index, lanes[index]);
        indices &= indices - 1;
    }
}
