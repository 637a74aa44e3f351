//! Every edit that ptxkit makes to LLVM IR. Text to text: no I/O, and no LLVM is linked.
//!
//! Device code of every kind takes the same steps:
//!
//! 1. [`prepare`] takes the front end's IR, and keeps the optimiser from changing what the program means.
//! 2. [`repair`] takes optimised IR, rewrites what the PTX back end fails on, and refuses what PTX cannot express.
//! 3. [`check_initializers`] holds the back end's output against its input.
//!
//! IR is parsed only as far as the passes need, and what they do not touch is copied, so one reader serves several
//! versions of LLVM. A pass that finds its construct in a form that it does not know fails, and names the place. Some
//! repairs leave a [`Mark`](ptxkit_link::Mark) for the linker to finish.
#![forbid(unsafe_code)]

mod call;
mod checking;
mod crash;
mod edits;
pub mod flags;
mod initializers;
mod kernels;
mod lexer;
mod location;
mod meaning;
mod module;
pub mod openmp;
mod passes;
mod pipeline;
mod prototype;
mod refusal;
mod rewrite;
mod syntax;

pub use crash::explain_back_end_failure;
pub use initializers::check_initializers;
pub use pipeline::{prepare, repair};
pub use refusal::Unsupported;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The device side of a CUDA source.
    Cuda,
    /// The same under `-rdc`. Its functions keep the calling convention of other compilers' objects.
    RelocatableCuda,
    /// The `target` regions of an OpenMP program.
    OpenMp,
    /// C or C++ that runs on the device from `main` on.
    WholeProgram,
}

/// What the edits depend on, apart from the IR.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub kind: Kind,
    /// `--check`
    pub is_for_checking: bool,
    /// `-maxrregcount`
    pub max_registers: Option<u32>,
}

impl Kind {
    pub fn is_cuda(self) -> bool {
        matches!(self, Self::Cuda | Self::RelocatableCuda)
    }
}
