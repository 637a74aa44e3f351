//! Finds memory errors, races and deadlocks by watching the interpreter. docs/checking.md says what it can miss.
//!
//! A large launch whose blocks cannot synchronise with each other is checked on all the cores, by a team. Any other runs
//! on one thread, so that its accesses have one order in time. Launches in different streams, and the host's calls, take
//! turns at the lock around the checker's state.

mod analysis;
mod checker;
mod clock;
mod history;
mod host_call;
mod launch;
mod objects;
mod order;
mod place;
mod refusals;
mod report;
mod segfault;
mod shadow;
mod signals;
mod stall;
mod state;
mod synchrony;
mod team;
mod time;
mod unordered;
mod watch;
mod wording;
mod work;
mod written;

use ptxkit_findings::Settings;
use ptxkit_schedule::Tool;

use crate::checker::Checker;

/// Makes this process a checked one, and gives the tool for its driver. It has to come before any module is loaded.
pub fn start(settings: Settings) -> &'static dyn Tool {
    let checker = Box::leak(Box::new(Checker::new(settings)));
    segfault::install_handler(checker);
    checker
}
