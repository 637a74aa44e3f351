//! The bytes of one object that recent pieces of work have touched, and what it means when two of them meet.

use std::ops::Range;
use std::sync::Arc;

use super::byte_set::ByteSet;
use super::order::{Work, WorkOrder};
use crate::place::Place;

/// An object forgets its oldest footprints beyond this many, or once they take more room than it does and a mebibyte.
const MOST_FOOTPRINTS: usize = 64;
const LEAST_ROOM: usize = 1 << 20;

/// How a piece of work touches memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Read,
    Write,
    /// A copy's read. The host may be polling a kernel's progress by it.
    Download,
    /// An atomic or volatile load.
    Poll,
    /// An atomic or volatile store.
    Signal,
    /// An atomic update whose result is used.
    Exchange,
    /// An atomic update whose result is not.
    Accumulate,
    Allocate,
    Free,
}

/// One side of a conflict.
#[derive(Clone)]
pub struct Party {
    pub work: Arc<Work>,
    pub act: Act,
    /// The name of the kernel, if the work is a launch.
    pub kernel: Option<Arc<str>>,
    /// The user's line in the kernel. Without one, the line that queued the work stands for it.
    pub place: Option<Arc<Place>>,
}

#[derive(Default)]
pub struct Footprints {
    /// The oldest comes first.
    all: Vec<Footprint>,
    /// The number of the work that came last, for which `own` and `rivals` hold.
    visitor: u64,
    /// By [`Act`], the index of its footprint.
    own: [Option<u8>; Act::Free as usize + 1],
    /// The indices of the footprints that are not in order with it.
    rivals: Vec<u8>,
}

struct Footprint {
    /// It has the place of the first such access.
    party: Party,
    bytes: ByteSet,
}

#[derive(PartialEq, Eq)]
enum Meeting {
    Harmless,
    /// The later may have learnt that the earlier has got so far.
    Signal,
    Conflict,
}

impl Footprints {
    /// Makes `work` the visitor. The other methods are about that.
    #[inline(always)]
    pub fn visit(&mut self, work: &Work, order: &WorkOrder, object_bytes: usize) {
        if self.visitor != work.number {
            self.change_visitor(work, order, object_bytes);
        }
    }

    /// The visitor's bytes for one act. `party` is asked only for its first such access.
    #[inline(always)]
    pub fn bytes_of(&mut self, act: Act, object_bytes: usize, party: impl FnOnce() -> Party) -> &mut ByteSet {
        let index = *self.own[act as usize].get_or_insert_with(|| {
            self.all.push(Footprint { party: party(), bytes: ByteSet::new(object_bytes) });
            (self.all.len() - 1) as u8
        });
        &mut self.all[usize::from(index)].bytes
    }

    /// As [`Self::bytes_of`], if `work` is the visitor, has done this here before, and has no rival.
    #[inline(always)]
    pub fn unrivalled(&mut self, work: &Work, act: Act) -> Option<&mut ByteSet> {
        let index = self.own[act as usize].filter(|_| self.visitor == work.number && self.rivals.is_empty())?;
        Some(&mut self.all[usize::from(index)].bytes)
    }

    /// Whether [`Self::meet`] could have anything to do.
    #[inline(always)]
    pub fn has_rivals(&self, act: Act) -> bool {
        self.rivals().any(|rival| meeting(rival.party.act, act) != Meeting::Harmless)
    }

    /// Settles the work that signals through `bytes`. Gives what conflicts with the access, and a byte that both touch.
    pub fn meet(&mut self, act: Act, bytes: &Range<usize>, order: &WorkOrder) -> Option<(Party, usize)> {
        let met = |wanted: Meeting| {
            let rivals = self.rivals().filter(move |rival| meeting(rival.party.act, act) == wanted);
            rivals.filter_map(|rival| Some((&rival.party, rival.bytes.find(bytes)?)))
        };
        met(Meeting::Signal).for_each(|(party, _)| order.settle(&party.work));
        let conflict = met(Meeting::Conflict).find(|(party, _)| !order.is_settled(&party.work));
        conflict.map(|(party, byte)| (party.clone(), byte))
    }

    /// Whether work that is not in order with `work` has been here.
    pub fn has_unordered(&self, work: &Work, order: &WorkOrder) -> bool {
        let mut others = self.all.iter().map(|it| &it.party.work).filter(|other| other.number != work.number);
        others.any(|other| !other.is_in_order_with(work) && !order.is_settled(other))
    }

    /// Takes in those that one core of a team has made. They have no rivals.
    pub fn join(&mut self, own: Self, order: &WorkOrder, object_bytes: usize) {
        for Footprint { party, bytes } in own.all {
            self.visit(&party.work, order, object_bytes);
            if !self.bytes_of(party.act, object_bytes, || party.clone()).extend(&bytes) {
                order.settle(&party.work);
            }
        }
    }

    /// Leaves a rival out from now on, so that a conflict is counted once for each pair of pieces.
    pub fn dismiss(&mut self, rival: &Work) {
        self.rivals.retain(|&index| self.all[usize::from(index)].party.work.number != rival.number);
    }

    #[inline(always)]
    fn rivals(&self) -> impl Iterator<Item = &Footprint> {
        self.rivals.iter().map(|&index| &self.all[usize::from(index)])
    }

    #[cold]
    fn change_visitor(&mut self, work: &Work, order: &WorkOrder, object_bytes: usize) {
        let room = |all: &[Footprint]| all.iter().map(|it| it.bytes.shadow_bytes()).sum::<usize>();
        self.all.retain(|it| !order.is_settled(&it.party.work));
        while self.all.len() > MOST_FOOTPRINTS || room(&self.all) > object_bytes.max(LEAST_ROOM) {
            // It may hold a signal that nobody has seen yet.
            order.settle(&self.all.remove(0).party.work);
        }
        (self.visitor, self.own) = (work.number, Default::default());
        self.rivals.clear();
        for (index, Footprint { party, .. }) in (0..).zip(&self.all) {
            if party.work.number == work.number {
                self.own[party.act as usize] = Some(index);
            } else if !party.work.is_in_order_with(work) {
                self.rivals.push(index);
            }
        }
    }
}

impl Act {
    /// Whether another thread could use it to tell that the work has got so far.
    pub fn is_strong_write(self) -> bool {
        matches!(self, Self::Signal | Self::Exchange | Self::Accumulate)
    }

    pub fn is_strong_read(self) -> bool {
        matches!(self, Self::Poll | Self::Exchange)
    }
}

/// What it means if two pieces that are not in order touch the same byte.
fn meeting(earlier: Act, later: Act) -> Meeting {
    use Act::*;
    match (earlier, later) {
        (Allocate, _) | (_, Free) => Meeting::Conflict,
        (Write, Read | Write | Download | Accumulate) | (Read | Download | Accumulate, Write) => Meeting::Conflict,
        (Read, Accumulate) | (Accumulate, Read) => Meeting::Conflict,
        (Write | Signal | Exchange | Accumulate, Read | Download | Poll | Exchange) => Meeting::Signal,
        _ => Meeting::Harmless,
    }
}
