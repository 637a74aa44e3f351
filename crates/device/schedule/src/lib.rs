//! Loads PTX modules and runs their kernels on the cores of the host.

mod backtrace;
mod dispenser;
mod executor;
mod float_mode;
mod module;
mod poll;
mod report;
mod thread_pool;
mod variant;
mod worker;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use executor::Executor;
pub use module::{Kernel, LoadError, Module};
pub use poll::poll;
pub use ptxkit_ir::{KernelInfo, Parameter};
pub use ptxkit_jit::Vectors;
pub use ptxkit_warp::Limits;
pub use report::{FaultKind, LaunchError, Report};
pub use worker::RESIDENT_BLOCKS_PER_CORE;

pub struct Launch<'a> {
    pub kernel: &'a Arc<Kernel>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Whether the caller has checked that all the blocks fit on the device at once. The kernel can ask.
    pub is_cooperative: bool,
    /// Laid out as [`KernelInfo::parameters`] says.
    pub parameters: &'a [u8],
    pub limits: Limits,
    /// Takes the whole text of one `printf` call, from any thread.
    pub print: &'a (dyn Fn(&[u8]) + Sync),
    /// Set it to end the launch with [`LaunchError::Cancelled`]. A compiled block that polls nothing runs to its end.
    pub cancel: &'a AtomicBool,
    /// For the checker's reports.
    pub launched_at: Option<&'a ptxkit_check::HostCall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Interprets until a kernel has been compiled, in the background or by an earlier run.
    Auto,
    Interpreter,
    /// Compiles first, and interprets only what the JIT declines.
    Jit,
}

impl std::str::FromStr for Engine {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "auto" => Ok(Self::Auto),
            "interpreter" => Ok(Self::Interpreter),
            "jit" => Ok(Self::Jit),
            _ => Err(format!("`{name}` is not an engine; choose auto, interpreter or jit")),
        }
    }
}
