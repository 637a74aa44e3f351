//! What the checker knows across launches, and what the host's calls do to that.

use std::time::Duration;

use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard};
use ptxkit_findings::{Kinds, Settings};
use ptxkit_memory::Kind as MemoryKind;

use crate::host_call::HostCall;
use crate::objects::{Allocation, Call, Objects, Sort};
use crate::refusals::Refusals;
use crate::report::{Finding, Key, Kind, Ledger, Mark};
use crate::time::Time;

pub struct State {
    pub kinds: Kinds,
    /// Global memory.
    pub objects: Objects,
    pub ledger: Ledger,
    pub refusals: Refusals,
    pub time: Time,
    /// Counts whatever could end a wait.
    pub progress: u64,
}

/// The lock around the state. A team takes the state out for the length of its launch, and all else waits for that.
pub struct SharedState {
    state: Mutex<Option<State>>,
    is_back: Condvar,
}

impl SharedState {
    pub fn new(state: State) -> Self {
        Self { state: Mutex::new(Some(state)), is_back: Condvar::new() }
    }

    pub fn lock(&self) -> MappedMutexGuard<'_, State> {
        MutexGuard::map(self.present(), |state| state.as_mut().expect("it is back"))
    }

    /// `None` if the lock cannot be had in time, as when the thread that holds it has faulted.
    pub fn try_lock_for(&self, time: Duration) -> Option<MappedMutexGuard<'_, State>> {
        let mut state = self.state.try_lock_for(time)?;
        self.is_back.wait_while_for(&mut state, |state| state.is_none(), time);
        MutexGuard::try_map(state, Option::as_mut).ok()
    }

    pub fn take_if(&self, is_wanted: impl FnOnce(&State) -> bool) -> Option<State> {
        self.present().take_if(|state| is_wanted(state))
    }

    pub fn put_back(&self, state: State) {
        *self.state.lock() = Some(state);
        self.is_back.notify_all();
    }

    fn present(&self) -> MutexGuard<'_, Option<State>> {
        let mut state = self.state.lock();
        self.is_back.wait_while(&mut state, |state| state.is_none());
        state
    }
}

impl State {
    pub fn new(settings: &Settings) -> Self {
        let (objects, refusals) = Default::default();
        Self { kinds: settings.kinds, objects, ledger: Ledger::new(settings), refusals, time: 0, progress: 0 }
    }

    /// A copy for one core of a team, whose time starts at `time`.
    pub fn fork(&mut self, time: Time) -> Self {
        let (objects, ledger) = (self.objects.fork(), self.ledger.fork());
        Self { kinds: self.kinds, objects, ledger, refusals: Refusals::default(), time, progress: 0 }
    }

    /// Notes that the host has written `size` bytes at `to`. Copied bytes are as written as those at `from` were.
    pub fn host_wrote(&mut self, to: u64, from: Option<u64>, size: usize) {
        let Self { objects, progress, .. } = self;
        let source = from.and_then(|from| objects.at(from).map(|source| (source.offset_of(from), &source.written)));
        let (first, stretches) = match source {
            Some((first, written)) => (first, written.stretches(first..first + size)),
            None => (0, std::iter::once(0..size).collect()),
        };
        let Some(object) = objects.at(to) else { return };
        *progress += 1;
        let start = object.offset_of(to);
        stretches.into_iter().for_each(|it| object.written.mark_all(start + it.start - first..start + it.end - first));
    }

    /// Reports an access by the host, if it is in or near an allocation. `judge` names the fault.
    pub fn report_on_host(&mut self, address: u64, call: &HostCall, judge: impl FnOnce(&Allocation) -> (Kind, String)) {
        let Some(allocation) = self.objects.nearest(address) else { return };
        let (kind, message) = judge(allocation);
        let finding = Finding::new(kind, message).about(allocation, address);
        self.record_on_host(call, finding);
    }

    pub fn report_leaks(&mut self) {
        let abandoned = std::mem::take(&mut self.objects.abandoned);
        for allocation in abandoned.iter().chain(self.objects.live_allocations()) {
            let is_programs = match (&allocation.made_at, allocation.sort) {
                (None | Some(Call::Library), _) | (_, Sort::Global(MemoryKind::Registered)) => false,
                (Some(Call::Host(call) | Call::Stream(call)), _) => !call.is_the_loaders(),
                (Some(Call::Device(_)), _) => true,
            };
            if is_programs {
                let place = allocation.made_at.as_ref().and_then(Call::place);
                let unfreed = Allocation { made_at: None, freed_at: None, is_freed: false, ..allocation.clone() };
                self.ledger.record(Key::on_host(Kind::Leak, place.as_ref()), 1, || Finding {
                    marks: vec![Mark::new(place.clone(), "allocated here")],
                    ..Finding::new(Kind::Leak, format!("nothing frees {}", unfreed.describe()))
                });
            }
        }
    }

    pub fn record_on_host(&mut self, call: &HostCall, finding: Finding) {
        let place = call.place();
        let key = Key::on_host(finding.kind, place.as_ref());
        self.ledger.record(key, 1, || Finding { marks: vec![Mark::new(place, "on the host")], ..finding });
        self.ledger.print_new();
    }
}
