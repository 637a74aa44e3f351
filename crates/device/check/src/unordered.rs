//! Judges the copies, fills, allocations and frees in streams, and reports work that nothing orders.

use std::sync::Arc;

use ptxkit_schedule::Usage;

use crate::objects::Call;
use crate::report::{Finding, Key, Kind, Mark};
use crate::state::State;
use crate::work::{Act, Party, Work, WorkOrder};

const REMEDY: &str = "order them by one stream, an event, an edge of the graph, or a wait on the host";

impl State {
    /// Notes that work other than a kernel uses `size` bytes at `address`. A free takes all of the allocation.
    pub fn follow_usage(&mut self, work: &Arc<Work>, usage: Usage, (address, size): (u64, usize), order: &WorkOrder) {
        let act = match usage {
            Usage::Read => Act::Download,
            Usage::Write => Act::Write,
            Usage::Poll => Act::Poll,
            Usage::Signal => Act::Signal,
            Usage::Allocate => Act::Allocate,
            Usage::Free => Act::Free,
        };
        if act == Act::Signal {
            order.settle(work);
        }
        let party = Party { work: Arc::clone(work), act, kernel: None, place: None };
        let Some(object) = self.objects.at(address) else { return self.report_if_freed(work, address) };
        if act == Act::Poll && object.has_unseen_users() {
            order.settle_host();
        }
        let (start, object_bytes) = (object.offset_of(address), object.offset_of(object.allocation.end));
        let bytes = start..if act == Act::Free { object_bytes } else { object_bytes.min(start + size) };
        if act == Act::Free {
            object.allocation.freed_at = Some(Call::Stream(work.queued_at.clone()));
        }
        let (origin, footprints) = (object.origin, &mut object.footprints);
        footprints.visit(work, order, object_bytes);
        if !footprints.bytes_of(act, object_bytes, || party.clone()).insert(bytes.clone()) {
            order.settle(work);
        }
        let conflicts = Vec::from_iter(std::iter::from_fn(|| {
            footprints.meet(act, &bytes, order).inspect(|(rival, _)| footprints.dismiss(&rival.work))
        }));
        for (rival, byte) in conflicts {
            self.report_unordered([&party, &rival], origin + byte as u64, Kind::Race);
        }
        self.ledger.print_new();
    }

    /// Reports two pieces of work that touch `address`. `race` is the kind, unless one allocates or frees.
    pub fn report_unordered(&mut self, mut parties: [&Party; 2], address: u64, race: Kind) {
        // The report is the same whichever has run first.
        let is_lifetime = |party: &Party| matches!(party.act, Act::Allocate | Act::Free);
        parties.sort_by_key(|party| (is_lifetime(party), std::cmp::Reverse(party.work.number)));
        let [first, second] = parties.map(|party| noun(party.act));
        let (kind, message) = match race {
            _ if is_lifetime(parties[1]) => {
                (Kind::UseAfterFree, format!("{first} of memory whose {second} is not in order with it"))
            }
            _ if !self.kinds.races => return,
            Kind::SameValueRace => (race, "race between streams: both write the same value".to_owned()),
            _ => (race, format!("race between streams: {first} and {second}")),
        };
        let places = parties.map(|it| it.place.as_deref().cloned().or_else(|| it.work.queued_at.place()));
        let kernels = parties.map(|party| party.kernel.as_deref());
        let key = Key::new(kind, (&places, kernels));
        let allocation = self.objects.nearest(address);
        self.ledger.record(key, 1, || Finding {
            marks: places.into_iter().zip(parties).map(|(place, party)| Mark::new(place, label(party))).collect(),
            kernel: kernels[0].or(kernels[1]).map(str::to_owned),
            allocation: allocation.map(|it| it.locate(address)),
            ..Finding::new(kind, message).noting(REMEDY)
        });
    }

    /// A copy that was good as it was queued may find that a stream has freed its memory since.
    fn report_if_freed(&mut self, work: &Work, address: u64) {
        let nearest = self.objects.nearest(address);
        if nearest.is_some_and(|it| it.holds(address) && matches!(it.freed_at, Some(Call::Stream(_)))) {
            let judge = |_: &_| (Kind::UseAfterFree, "use of memory that a stream has freed".to_owned());
            self.report_on_host(address, &work.queued_at, judge);
        }
    }
}

fn noun(act: Act) -> &'static str {
    match act {
        Act::Read | Act::Download | Act::Poll => "read",
        Act::Write | Act::Signal => "write",
        Act::Exchange | Act::Accumulate => "atomic update",
        Act::Allocate => "allocation",
        Act::Free => "free",
    }
}

fn label(party: &Party) -> String {
    match (&party.kernel, party.act) {
        (Some(kernel), act) => format!("{} by kernel {kernel}", noun(act)),
        (None, act @ (Act::Allocate | Act::Free)) => format!("{} in a stream", noun(act)),
        (None, act) => format!("{} by a copy or fill", noun(act)),
    }
}
