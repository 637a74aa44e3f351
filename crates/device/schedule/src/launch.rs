//! What is to be launched, and on which engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ptxkit_warp::{Launcher, Limits};

use crate::module::Kernel;
use crate::tool::Attachment;

pub struct Launch {
    pub kernel: Arc<Kernel>,
    /// The ordinal of the device, which decides whose memory the kernel may touch.
    pub device: u8,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Whether the caller has checked that all the blocks fit on the device at once. The kernel can ask.
    pub is_cooperative: bool,
    /// Laid out as [`crate::KernelInfo::parameters`] says.
    pub parameters: Arc<[u8]>,
    pub limits: Limits,
    /// Takes the whole text of one `printf` call, from any thread.
    pub print: fn(&[u8]),
    /// Takes the launches that the kernel makes.
    pub launcher: Option<Arc<dyn Launcher>>,
    /// Set it to end the launch with [`crate::LaunchError::Cancelled`]. A compiled block that polls nothing runs to
    /// its end.
    pub cancel: Arc<AtomicBool>,
    /// What [`crate::Tool::work_queued`] gave. The launches that the kernel makes share it.
    pub attachment: Option<Arc<Attachment>>,
}

impl Launch {
    pub fn block_count(&self) -> u64 {
        self.grid.iter().map(|&length| u64::from(length)).product()
    }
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
