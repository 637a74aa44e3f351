//! Compiles a kernel, for one block size, to code for the host.
//!
//! 1. [`plan`] has `ptxkit_opt` optimise the kernel, and chooses how its threads map to lanes.
//! 2. [`emit`] prints the plan as LLVM IR.
//! 3. [`library`] has clang compile that, and caches the result on disk under a [`key`].
//! 4. [`runtime`] calls the code, and serves its calls back.
//!
//! A unit of code has one of two [forms](Form). Most kernels run region by region, many blocks in one call. Any other
//! runs a warp at a time under the interpreter's scheduler, and is suspended whenever it waits. Where lock step is not
//! enough, such a warp deoptimises: it saves its state, and the interpreter goes on with it.

mod emit;
mod host;
mod key;
mod library;
mod llvm;
mod manifest;
mod plan;
mod runtime;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ptxkit_ir::Program;
pub use ptxkit_opt::Start;
use ptxkit_opt::analysis::CallGraph;

pub use crate::host::Vectors;
pub use crate::library::BuildError;
use crate::library::{Effort, Library};
pub use crate::manifest::Coverage;
use crate::manifest::{Form, Header};
use crate::plan::Plan;
pub use crate::runtime::{GridRunner, WarpRunner};

/// One unit of code that can be made of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub block_size: [u32; 3],
    pub vectors: Vectors,
    pub start: Start,
    pub tier: Tier,
    /// Which mapping of threads to lanes to take, counting from the one that seems best. `None` asks for code that runs
    /// a warp at a time.
    pub rank: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    /// Little code, which is not optimised further.
    Quick,
    /// The quick tier for a large unit, and the optimised one for a small.
    First,
    Optimised,
}

/// Makes units of one program.
pub struct Compiler {
    program: Arc<Program>,
    calls: OnceLock<CallGraph>,
    digest: OnceLock<blake3::Hash>,
}

/// A unit as LLVM IR.
pub struct Source {
    llvm_ir: String,
    coverage: Coverage,
    effort: Effort,
    compiler: Arc<Compiler>,
    request: Request,
}

/// A unit as a shared object in the cache.
pub struct Built {
    path: PathBuf,
    compiler: Arc<Compiler>,
    request: Request,
}

/// A unit as machine code.
pub struct Compiled {
    library: Library,
    compiler: Arc<Compiler>,
    request: Request,
    prepared: OnceLock<Arc<Compiler>>,
}

/// Why a kernel is left to the interpreter.
#[derive(Debug, thiserror::Error)]
pub enum Declined {
    #[error("it has more than {0} instructions, with all that it can call")]
    TooLarge(usize),
}

impl Compiler {
    pub fn new(program: Arc<Program>) -> Arc<Self> {
        Arc::new(Self { program, calls: OnceLock::new(), digest: OnceLock::new() })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Analyses recurse as deep as the program's calls nest, so this wants a large stack.
    pub fn generate(self: &Arc<Self>, request: Request) -> Result<Source, Declined> {
        let plan = self.plan(request)?;
        let (llvm_ir, Header { coverage, .. }) = emit::emit(&plan);
        let effort = match &plan.grid {
            _ if plan.is_quick => Effort::Quick,
            Some(grid) if grid.mapping.gangs.iter().all(|gang| gang.lanes == 1) => Effort::Vectorising,
            _ => Effort::Optimised,
        };
        log::trace!("{llvm_ir}");
        Ok(Source { llvm_ir, coverage, effort, compiler: Arc::clone(self), request })
    }

    /// What an earlier [`Source::compile`] left in the cache. To look takes no analysis of the program.
    pub fn cached(self: &Arc<Self>, request: Request) -> Option<Built> {
        Some(Built { path: library::cached(self.key(request))?, compiler: Arc::clone(self), request })
    }

    fn plan(&self, request: Request) -> Result<Plan, Declined> {
        Plan::new(&self.program, self.calls.get_or_init(|| CallGraph::of(&self.program)), request)
    }

    fn key(&self, request: Request) -> blake3::Hash {
        key::of_unit(self.digest.get_or_init(|| key::of_program(&self.program)), request)
    }
}

impl Source {
    pub fn compile(self) -> Result<Built, BuildError> {
        let Self { llvm_ir, effort, compiler, request, .. } = self;
        Ok(Built { path: library::build(compiler.key(request), &llvm_ir, effort)?, compiler, request })
    }

    pub fn llvm_ir(&self) -> &str {
        &self.llvm_ir
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }
}

impl Built {
    /// This waits for the dynamic loader's lock, and so does dropping the result.
    pub fn load(self) -> Result<Compiled, BuildError> {
        Ok(Compiled {
            library: Library::open(&self.path)?,
            compiler: self.compiler,
            request: self.request,
            prepared: OnceLock::new(),
        })
    }
}

impl Compiled {
    /// Whether the optimised tier would be other code.
    pub fn is_quick(&self) -> bool {
        self.library.header.is_quick
    }

    /// Whether it is for a [`GridRunner`], and not for a [`WarpRunner`].
    pub fn runs_grids(&self) -> bool {
        matches!(self.library.header.form, Form::Grid { .. })
    }

    /// How many ranks are worth timing, this one among them.
    pub fn mappings(&self) -> u32 {
        if let Form::Grid { mappings, .. } = self.library.header.form { mappings } else { 1 }
    }

    /// Its gangs are full if a batch of a grid this wide is a multiple of so many blocks.
    pub fn granule(&self, grid_width: u32) -> u64 {
        match self.library.header.form {
            Form::Grid { axis: 1, blocks_at_once: count @ 2.., .. } => u64::from(count) * u64::from(grid_width),
            Form::Grid { blocks_at_once, .. } => blocks_at_once.into(),
            Form::Warp { .. } => 1,
        }
    }

    /// The compiler of a program, if that is what this unit has deoptimised a warp into.
    pub fn prepared_as(&self, program: &Program) -> Option<&Arc<Compiler>> {
        self.prepared.get().filter(|compiler| std::ptr::eq(compiler.program(), program))
    }

    /// The program in whose terms a warp is deoptimised. The first call makes it anew, as it was made for the code.
    fn prepared(&self) -> &Arc<Compiler> {
        self.prepared.get_or_init(|| {
            let plan = || self.compiler.plan(self.request).expect("the unit was not declined when it was compiled");
            Compiler::new(Arc::new(on_large_stack(|| plan().into_prepared())))
        })
    }
}

impl std::fmt::Display for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Header { form, is_quick, coverage, .. } = &self.library.header;
        let form = if let Form::Grid { description, .. } = form { description } else { "a warp at a time" };
        write!(f, "{form}, {}{coverage:?}", if *is_quick { "quick tier, " } else { "" })
    }
}

/// Runs `work` on a stack that is enough for [`Compiler::generate`], or on the caller's if the host has no room for one.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    const BYTES: usize = 64 << 20;
    let Ok(stack) = corosensei::stack::DefaultStack::new(BYTES) else { return work() };
    let outcome = corosensei::on_stack(stack, || std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)));
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
