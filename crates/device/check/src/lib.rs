//! Finds memory errors, races and deadlocks by watching the interpreter. docs/checking.md says what it can miss.
//!
//! A checked launch runs on one thread, so that it repeats exactly and its accesses have one order in time. Launches
//! in different streams, and the host's calls, take turns at the lock around [`State`].

mod analysis;
mod clock;
mod history;
mod host;
mod launch;
mod objects;
mod order;
mod report;
mod segfault;
mod signals;
mod stall;
mod watch;
mod written;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use ptxkit_findings::Settings;

pub use crate::analysis::{Analysis, Code};
pub use crate::host::HostCall;
pub use crate::launch::Stop;
use crate::objects::Objects;
use crate::order::Time;
use crate::report::Ledger;

pub struct Checker {
    settings: Settings,
    state: Mutex<State>,
    /// How many threads of the host are waiting for the device.
    waiting_hosts: AtomicU32,
    process: u32,
}

struct State {
    /// Global memory.
    objects: Objects,
    ledger: Ledger,
    time: Time,
    /// Counts whatever could end a wait.
    progress: u64,
}

/// A process has one, since it has one set of addresses and one handler for faults.
static CHECKER: OnceLock<Checker> = OnceLock::new();

/// Makes this process a checked one. It has to come before any module is loaded.
pub fn start(settings: Settings) -> &'static Checker {
    CHECKER.get_or_init(|| {
        segfault::install_handler();
        let state = State { objects: Objects::default(), ledger: Ledger::new(&settings), time: 0, progress: 0 };
        Checker { settings, state: Mutex::new(state), waiting_hosts: AtomicU32::new(0), process: std::process::id() }
    })
}

/// `None` unless this process is a checked one.
pub fn active() -> Option<&'static Checker> {
    CHECKER.get()
}

impl Checker {
    /// Runs `wait`, in which the host does nothing that a kernel could be waiting for.
    pub fn while_host_waits<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.waiting_hosts.fetch_add(1, Ordering::Relaxed);
        let result = wait();
        self.waiting_hosts.fetch_sub(1, Ordering::Relaxed);
        result
    }

    /// Reports what is left to report, and says whether there was an error. Leaks count if the program has `ended_well`.
    pub fn finish(&self, ended_well: bool) -> bool {
        if std::process::id() != self.process {
            return false;
        }
        let mut state = self.state.lock();
        if self.settings.kinds.leaks && ended_well {
            state.report_leaks();
        }
        state.ledger.close()
    }
}
