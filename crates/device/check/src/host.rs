//! What the host's calls do to device memory.

use std::backtrace::Backtrace;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ptxkit_memory::{Kind as MemoryKind, Range, Watcher};
use ptxkit_target::sources::is_library_source;

use crate::objects::{Allocation, Call, Object, Sort};
use crate::report::{Finding, Key, Kind, Mark, Place, counted};
use crate::{Checker, State};

/// The host's stack at some moment. Its lines are looked up only for a report.
#[derive(Clone)]
pub struct HostCall(Arc<(Backtrace, OnceLock<Option<Place>>)>);

impl HostCall {
    pub fn here() -> Self {
        Self(Arc::new((Backtrace::force_capture(), OnceLock::new())))
    }

    /// The innermost line that is the user's. `None` if the program has no line tables.
    pub(crate) fn place(&self) -> Option<Place> {
        let (backtrace, place) = &*self.0;
        place.get_or_init(|| users_place(&format!("{backtrace:#}"))).clone()
    }

    /// Whether the loader of whole programs made the call, for its own ends.
    fn is_the_loaders(&self) -> bool {
        self.0.0.to_string().contains("ptxkit_loader")
    }
}

/// The standard library gives a backtrace only as text: a line for each function, and then one that starts with `at`.
fn users_place(backtrace: &str) -> Option<Place> {
    let lines: Vec<_> = backtrace.lines().map(str::trim_start).collect();
    lines.windows(2).find_map(|pair| {
        let is_plumbing = ["ptxkit_", "__device_stub__"].iter().any(|name| pair[0].contains(name));
        let location = pair[1].strip_prefix("at ").filter(|_| !is_plumbing)?;
        let (rest, last) = number_at_end(location)?;
        let (file, line, column) = number_at_end(rest).map_or((rest, last, 0), |(file, line)| (file, line, last));
        // The C library may have line tables too, for files that are not here.
        let is_users = line != 0 && !is_library_source(file) && !file.contains("/.cargo/") && Path::new(file).exists();
        is_users.then(|| Place::new(file, line, column))
    })
}

fn number_at_end(text: &str) -> Option<(&str, u32)> {
    text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
}

/// The heap is left to the watch on the kernel that uses it, which has the lock already.
impl Watcher for Checker {
    fn added(&self, range: &Range) {
        let mut allocation = Allocation::new(range.start(), range.size(), Sort::Global(range.kind()));
        match range.kind() {
            MemoryKind::Heap => return,
            MemoryKind::Variable | MemoryKind::Constant => {}
            _ => allocation.made_at = Some(Call::Host(HostCall::here())),
        }
        let mut object = Object::new(allocation);
        // The host writes the other kinds unseen.
        if range.kind() == MemoryKind::Device && self.settings.kinds.uninitialized {
            object.forget_writes();
        }
        self.state.lock().objects.add(object);
    }

    fn freed(&self, range: &Range) {
        if range.kind() != MemoryKind::Heap {
            let call = Call::Host(HostCall::here());
            self.state.lock().objects.free(range.start(), Some(call));
        }
    }

    fn abandoned(&self, range: &Range) {
        let call = Call::Host(HostCall::here());
        let objects = &mut self.state.lock().objects;
        let allocation = objects.free(range.start(), Some(call)).cloned();
        objects.abandoned.extend(allocation.filter(|_| self.settings.kinds.leaks));
    }
}

impl Checker {
    pub fn name_variable(&self, range: &Range, name: &str) {
        if let Some(object) = self.state.lock().objects.at(range.start()) {
            object.allocation.name = Some(name.to_owned());
        }
    }

    /// The host has written `size` bytes at `to`. If it copied them, they are as written as those at `from` were.
    pub fn host_wrote(&self, to: u64, from: Option<u64>, size: usize) {
        let State { objects, progress, .. } = &mut *self.state.lock();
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

    /// The driver has refused a copy or a fill of `size` bytes at `address`.
    pub fn host_overran(&self, address: u64, size: u64) {
        self.report_on_host(address, &HostCall::here(), |allocation| {
            let what = format!("copy or fill of {}", counted(size, "byte"));
            match allocation.is_freed {
                true => (Kind::UseAfterFree, format!("{what} in memory that has been freed")),
                false => (Kind::OutOfBounds, format!("{what} outside an allocation")),
            }
        });
    }

    /// The driver has refused to free `address`.
    pub fn host_misfreed(&self, address: u64) {
        let (call, mut state) = (HostCall::here(), self.state.lock());
        let allocation = state.objects.nearest(address).cloned();
        state.record_on_host(&call, Finding::of_bad_free(address, allocation.as_ref()));
    }

    /// Whether an address that is in no allocation is one of the device's all the same.
    pub fn is_unmapped(&self, address: u64) -> bool {
        self.state.lock().objects.nearest(address).is_some_and(|it| {
            it.sort != Sort::Global(MemoryKind::Registered) && it.distance_to(address) < ptxkit_memory::NARROW_GAP
        })
    }

    pub(crate) fn is_near(&self, address: u64) -> bool {
        // The lock stays taken if the checker itself has faulted.
        let state = self.state.try_lock_for(Duration::from_secs(10));
        state.is_some_and(|state| state.objects.nearest(address).is_some())
    }

    /// Reports an access, if it is in or near an allocation. `judge` names the fault.
    pub(crate) fn report_on_host(
        &self,
        address: u64,
        call: &HostCall,
        judge: impl FnOnce(&Allocation) -> (Kind, String),
    ) {
        let mut state = self.state.lock();
        let Some(allocation) = state.objects.nearest(address) else { return };
        let (kind, message) = judge(allocation);
        let finding = Finding::new(kind, message).about(allocation, address);
        state.record_on_host(call, finding);
    }
}

impl State {
    pub(crate) fn report_leaks(&mut self) {
        let abandoned = std::mem::take(&mut self.objects.abandoned);
        for allocation in abandoned.iter().chain(self.objects.live_allocations()) {
            let is_programs = match (&allocation.made_at, allocation.sort) {
                (None | Some(Call::Library), _) | (_, Sort::Global(MemoryKind::Registered)) => false,
                (Some(Call::Host(call)), _) => !call.is_the_loaders(),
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

    fn record_on_host(&mut self, call: &HostCall, finding: Finding) {
        let place = call.place();
        let key = Key::on_host(finding.kind, place.as_ref());
        self.ledger.record(key, 1, || Finding { marks: vec![Mark::new(place, "on the host")], ..finding });
        self.ledger.print_new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_line_is_the_first_in_a_file_that_is_here_and_is_no_librarys() {
        let own = env!("CARGO_MANIFEST_DIR").to_owned() + "/Cargo.toml";
        let text = format!(
            "0: 0x1 - ptxkit_driver::free\n at {own}:1:1\n1: 0x2 - memcpy\n at ./string/memmove.S:80\n\
             2: 0x3 - fill\n at /usr/include/stdio.h:9:3\n3: 0x4 - other\n4: 0x5 - main\n at {own}:7:12\n"
        );
        assert_eq!(users_place(&text), Some(Place::new(&own, 7, 12)));
    }
}
