//! Loads PTX modules, and schedules their kernels on the cores of the host.
//!
//! [`Executor::start`] gives a launch that can be suspended and resumed. Each core that works on it has a scheduler,
//! whose unit is a cluster of thread blocks, and each block runs on the interpreter or in compiled code. A [`Tool`]
//! may follow all of that.

mod backtrace;
mod cluster;
mod dispenser;
mod dynamic_loader;
mod executor;
mod float_mode;
mod forecast;
mod launch;
mod module;
mod poll;
mod race;
mod report;
mod scheduler;
mod source;
mod spawn;
mod takeover;
mod thread_pool;
mod tiers;
mod tool;
mod unit;
mod watchdog;

pub use executor::{Executor, Running, Step};
pub use forecast::Forecast;
pub use launch::{Engine, Launch};
pub use module::{Kernel, Module};
pub use poll::{poll, poll_before};
pub use ptxkit_ir::{KernelInfo, Parameter};
pub use ptxkit_jit::{Tier, Vectors};
pub use ptxkit_lower::RedZones;
pub use ptxkit_warp::{Launcher, Limits, NestedLaunch};
pub use report::{FaultKind, LaunchError, Report};
pub use scheduler::{RESIDENT_BLOCKS_PER_CORE, nap};
pub use source::LoadError;
pub use spawn::spawn_without_signals;
pub use thread_pool::are_all_cores_wanted;
pub use tiers::Tuning;
pub use tool::{Attachment, Halt, LaunchObserver, Round, Team, Tool, Track, Usage, Verdict};
pub use watchdog::{WATCH_TIME, Watchdog};
