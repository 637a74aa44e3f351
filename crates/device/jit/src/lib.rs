//! Compiles a kernel, for one block size, to warp-wide vector code for the host.
//!
//! 1. [`prepare`] makes one function of the kernel, with the block size folded in.
//! 2. [`analysis`] finds where lanes can diverge, and which registers need no vector.
//! 3. [`frame`] lays out what a warp saves when it stops.
//! 4. [`emit`] writes LLVM IR as text.
//! 5. [`library`] has clang compile that, and caches the result on disk.
//! 6. [`run`] calls it for a run of blocks at a time.
//!
//! Generated code keeps a warp together, always running the earliest basic block at which some lanes stand. A thread
//! block that waits for another is suspended, and resumed later. Where lock step is not enough, the code deoptimises:
//! it saves the block's state, and the interpreter finishes the block. So only the common cases need code here, and
//! nothing has to be proved about the rest.

mod analysis;
mod emit;
mod frame;
mod host;
mod library;
mod prepare;
mod rows;
mod run;

use std::path::PathBuf;

use ptxkit_ir::{FunctionId, Op, Program, SiteId, Special};
use ptxkit_warp::SiteKey;

pub use host::Vectors;
pub use library::BuildError;
pub use run::{Ending, Runner};

use crate::frame::{FrameLayout, SlowStep};
use crate::library::Library;

/// A kernel as LLVM IR.
pub struct Source {
    text: String,
    plan: Plan,
}

/// A kernel as a shared object in the cache.
pub struct Built {
    path: PathBuf,
    plan: Plan,
}

/// A kernel as machine code.
pub struct Compiled {
    library: Library,
    plan: Plan,
}

/// The worst that can happen in a kernel's code, apart from a miss of a remembered range and a wait that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Inline,
    /// Rust carries out some instruction.
    CallsBack,
    /// The interpreter has to finish a block that reaches some instruction.
    Deoptimises,
}

/// What is needed besides the code to run it.
struct Plan {
    /// The prepared program, which is the one that the interpreter must carry on with.
    program: Program,
    rows: rows::Rows,
    frame: FrameLayout,
    slow_steps: Vec<SlowStep>,
    /// What the code does with the range that each site remembers.
    sites: Vec<(SiteId, SiteKey)>,
    /// How many of the module's variables it takes to have all whose addresses the code reads.
    variable_count: usize,
}

/// Why a kernel is left to the interpreter.
#[derive(Debug, thiserror::Error)]
pub enum Declined {
    #[error(transparent)]
    Inlining(#[from] ptxkit_opt::InlineLimit),
    #[error("it has more than {0} registers once its calls are inlined")]
    Registers(usize),
    #[error("its loops nest too deeply")]
    TooTangled,
}

impl Source {
    pub fn generate(program: &Program, block_size: [u32; 3], vectors: Vectors) -> Result<Self, Declined> {
        let rows = rows::Rows::new(block_size);
        let program = prepare::prepare(program, rows, vectors)?;
        let kernel = &program.functions[FunctionId::KERNEL];
        let analysis = analysis::Analysis::of(kernel, rows, vectors);
        let frame = FrameLayout::new(kernel, &analysis);
        let (text, slow_steps) = emit::emit(&program, &analysis, &frame);
        log::trace!("{program}\n{text}");
        let sites = kernel.ops().filter_map(site_key).collect();
        let variables_needed = |op: &Op| match op {
            Op::Special { special: Special::Address(variable), .. } => variable.0 as usize + 1,
            _ => 0,
        };
        let variable_count = kernel.ops().map(variables_needed).max().unwrap_or(0);
        Ok(Self { text, plan: Plan { program, rows, frame, slow_steps, sites, variable_count } })
    }

    pub fn coverage(&self) -> Coverage {
        let Plan { program, slow_steps, .. } = &self.plan;
        match () {
            _ if analysis::may_deoptimise(&program.functions[FunctionId::KERNEL]) => Coverage::Deoptimises,
            _ if slow_steps.iter().all(|step| emit::is_call_for_miss(&step.instruction.op)) => Coverage::Inline,
            _ => Coverage::CallsBack,
        }
    }

    pub fn llvm_ir(&self) -> &str {
        &self.text
    }

    /// What an earlier [`Self::compile`] left in the cache, or else the source back.
    pub fn cached(self) -> Result<Built, Box<Self>> {
        match library::cached(&self.text) {
            Some(path) => Ok(Built { path, plan: self.plan }),
            None => Err(Box::new(self)),
        }
    }

    pub fn compile(self) -> Result<Built, BuildError> {
        Ok(Built { path: library::build(&self.text)?, plan: self.plan })
    }
}

impl Built {
    /// This waits for the dynamic loader's lock, and so does dropping the result.
    pub fn load(self) -> Result<Compiled, BuildError> {
        Ok(Compiled { library: Library::open(&self.path)?, plan: self.plan })
    }
}

fn site_key(op: &Op) -> Option<(SiteId, SiteKey)> {
    op.access().map(|access| (access.site, SiteKey::new(access.size(), op.effects().writes_memory)))
}

impl Compiled {
    /// The program in whose terms a block is deoptimised.
    pub fn program(&self) -> &Program {
        &self.plan.program
    }
}
