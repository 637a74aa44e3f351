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
mod layout;
mod lexer;
mod location;
mod meaning;
mod module;
pub mod openmp;
mod passes;
mod refusal;
mod syntax;

pub use crash::explain_back_end_failure;
pub use initializers::check_initializers;
pub use refusal::Unsupported;

use crate::edits::Edits;
use crate::module::Module;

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

/// Edits the front end's IR, before any optimisation.
pub fn prepare(ir: String, settings: Settings) -> Result<String, Unsupported> {
    meaning::run(ir, settings)
}

/// Edits optimised IR, which is all that the back end will see.
pub fn repair(ir: String, settings: Settings) -> Result<String, Unsupported> {
    passes::run(ir, settings)
}

/// One look at a module. The edits that it asks for must not overlap.
type Pass<'a> = &'a dyn Fn(&Module<'_>, &mut Edits);

/// Runs the passes in turn. The text is parsed again only after a pass that changes it.
fn rewrite(mut text: String, passes: &[Pass<'_>]) -> Result<String, Unsupported> {
    let mut edits = Edits::default();
    let mut remaining = passes.iter();
    while remaining.len() > 0 {
        let module = Module::parse(&text);
        edits.avoid_names_in(&text);
        for pass in remaining.by_ref() {
            pass(&module, &mut edits);
            if !edits.is_empty() {
                break;
            }
        }
        if !edits.is_empty() {
            text = edits.apply(&text)?;
        }
    }
    Ok(text)
}
