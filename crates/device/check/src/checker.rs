//! The checker as a [`Tool`]: what it does at each event that the driver and the scheduler tell it of.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ptxkit_findings::Settings;
use ptxkit_ir::Program;
use ptxkit_memory::{Kind as MemoryKind, Range, Watcher};
use ptxkit_schedule::{Attachment, Kernel, Launch, LaunchObserver, RedZones, Tool, Track, Usage};
use ptxkit_warp::Grid;

use crate::analysis::{Analysis, Code};
use crate::host_call::HostCall;
use crate::launch::{CheckedLaunch, Ground};
use crate::objects::{Allocation, Call, Object, Sort};
use crate::order::Timeline;
use crate::refusals::Refusal;
use crate::report::{Finding, Kind};
use crate::shadow;
use crate::state::{SharedState, State};
use crate::team::Team;
use crate::watch::LaunchWatch;
use crate::wording::counted;
use crate::work::{Pending, WorkOrder};

pub struct Checker {
    pub settings: Settings,
    pub state: SharedState,
    /// It has a lock of its own, so that the host can queue work during a long turn of a kernel.
    pub work_order: WorkOrder,
    /// How many threads of the host are waiting for the device.
    pub waiting_hosts: AtomicU32,
    /// The process that is checked. A forked child has a copy of all this, and reports nothing.
    process: u32,
}

impl Checker {
    pub fn new(settings: Settings) -> Self {
        let state = SharedState::new(State::new(&settings));
        Self {
            settings,
            state,
            work_order: WorkOrder::default(),
            waiting_hosts: AtomicU32::new(0),
            process: std::process::id(),
        }
    }

    /// Whether host code that has faulted at this address was reaching for an allocation of ours.
    pub fn is_near(&self, address: u64) -> bool {
        // The lock stays taken if the checker itself has faulted.
        let state = || self.state.try_lock_for(Duration::from_secs(10));
        self.process == std::process::id() && state().is_some_and(|state| state.objects.nearest(address).is_some())
    }

    /// Reports that host code has faulted at an address that [is near](Self::is_near) an allocation.
    pub fn host_touched(&self, address: u64) {
        let call = HostCall::here();
        self.state.lock().report_on_host(address, &call, |allocation| {
            let (kind, what) = match (allocation.is_visible_to_host(), allocation.is_freed) {
                (false, _) => (Kind::HostAccess, "device memory"),
                (true, true) => (Kind::UseAfterFree, "memory that has been freed"),
                (true, false) => (Kind::OutOfBounds, "memory outside an allocation"),
            };
            (kind, format!("host code touches {what}"))
        });
    }
}

impl Tool for Checker {
    fn memory_watcher(&self) -> Option<&dyn Watcher> {
        Some(self)
    }

    fn red_zones(&self) -> RedZones {
        RedZones::On
    }

    fn variable_created(&self, range: &Range, name: &str) {
        if let Some(object) = self.state.lock().objects.at(range.start()) {
            (object.allocation.name, object.allocation.made_at) = (Some(name.to_owned()), None);
        }
    }

    fn kernel_lowered(&self, program: &mut Program) -> Option<Attachment> {
        program.functions.iter_mut().for_each(|function| ptxkit_opt::fold(function, |_| None));
        let analysis = Analysis::new(program);
        analysis.reuse_registers(program);
        Some(Box::new(analysis))
    }

    fn stack_bytes(&self, kernel: &Kernel, limit: u32) -> u32 {
        Code::of(kernel).map_or(limit, |code| code.analysis.stack_bytes(limit))
    }

    fn ordered(&self, earlier: Track, later: Track) {
        self.work_order.order(earlier, later);
    }

    fn track_ended(&self, track: Track) {
        self.work_order.end(track);
    }

    fn work_queued(&self, track: Track) -> Option<Attachment> {
        Some(Box::new(self.work_order.queue(track, HostCall::here())))
    }

    fn work_uses(&self, work: &Attachment, usage: Usage, address: u64, size: usize) {
        if let Some(Pending { work, .. }) = work.downcast_ref() {
            self.state.lock().follow_usage(work, usage, (address, size), &self.work_order);
        }
    }

    /// The function may wake a thread of the host, and may wait for one.
    fn run_host_function(&self, work: &Attachment, function: Box<dyn FnOnce() + '_>) {
        work.downcast_ref().inspect(|Pending { work, .. }| self.work_order.show_to_host(work));
        function();
        self.work_order.settle_host();
    }

    fn launch_refused(&self, kernel: Option<&Kernel>, error: &str) {
        let kernel = kernel.and_then(Code::of).map(|code| code.kernel_name().to_string());
        let refusal = Refusal { call: HostCall::here(), kernel, error: error.to_owned() };
        self.state.lock().refusals.add(refusal);
    }

    fn error_read(&self) {
        self.state.lock().refusals.forget_this_threads();
    }

    fn team_for(&'static self, launch: &Launch, grid: &Grid<'_>, cores: u32) -> Option<Box<dyn ptxkit_schedule::Team>> {
        // The rest is left to the program, so that the system has no cause to kill the process.
        shadow::limit_to((grid.memory.capacity() / 2) as usize);
        Some(Box::new(Team::new(self, launch, grid, cores)?))
    }

    fn launch_started<'a>(&'a self, launch: &'a Launch, grid: &'a Grid<'a>) -> Option<Box<dyn LaunchObserver + 'a>> {
        let timeline = Timeline::new(self.state.lock().time, grid.block_count());
        let watch = LaunchWatch::new(self, (launch, Code::of(&launch.kernel)?, grid), timeline, None);
        Some(Box::new(CheckedLaunch::new(self, watch, Ground::Common(&self.state))))
    }

    fn while_host_waits(&self, wait: &dyn Fn()) {
        self.waiting_hosts.fetch_add(1, Ordering::Relaxed);
        wait();
        self.waiting_hosts.fetch_sub(1, Ordering::Relaxed);
    }

    fn host_wrote(&self, to: u64, from: Option<u64>, size: usize) {
        self.state.lock().host_wrote(to, from, size);
    }

    fn memory_exported(&self, start: u64) {
        if let Some(object) = self.state.lock().objects.at(start) {
            (object.is_exported, object.written) = (true, Default::default());
        }
    }

    fn host_overran(&self, address: u64, size: u64) {
        let call = HostCall::here();
        self.state.lock().report_on_host(address, &call, |allocation| {
            let what = format!("copy or fill of {}", counted(size, "byte"));
            match allocation.is_freed {
                true => (Kind::UseAfterFree, format!("{what} in memory that has been freed")),
                false => (Kind::OutOfBounds, format!("{what} outside an allocation")),
            }
        });
    }

    fn host_misfreed(&self, address: u64) {
        let (call, mut state) = (HostCall::here(), self.state.lock());
        let allocation = state.objects.nearest(address).cloned();
        state.record_on_host(&call, Finding::of_bad_free(address, allocation.as_ref()));
    }

    fn is_reserved(&self, address: u64) -> bool {
        self.state.lock().objects.nearest(address).is_some_and(|it| {
            it.sort != Sort::Global(MemoryKind::Registered) && it.distance_to(address) < ptxkit_memory::NARROW_GAP
        })
    }

    /// Reports what is left to report. Leaks count if the program has `ended_well`.
    fn finish(&self, ended_well: bool) -> bool {
        if std::process::id() != self.process {
            return false;
        }
        let state = &mut *self.state.lock();
        state.refusals.report(&mut state.ledger);
        if self.settings.kinds.leaks && ended_well {
            state.report_leaks();
        }
        state.ledger.close()
    }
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
