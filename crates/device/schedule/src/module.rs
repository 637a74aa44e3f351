//! A loaded module: its variables in memory, and its kernels lowered on demand.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use ptxkit_check::Analysis;
use ptxkit_ir::{Function, IdVec, KernelInfo, Op, Program, VariableId, window};
use ptxkit_jit::Vectors;
use ptxkit_lower::Symbols;
use ptxkit_memory::{Kind, MemoryError, MemoryTable, Owner, Range};
use ptxkit_ptx::Diagnostic;
use ptxkit_ptx::ast::{self, StateSpace};
use ptxkit_target::{Arch, IsaVersion, limits};
use rustc_hash::FxHashMap;

use crate::float_mode::DefaultFloatMode;
use crate::variant::Variant;

type BlockSizeAndVectors = ([u32; 3], Vectors);

/// Its variables are freed once it and its kernels have been dropped.
pub struct Module {
    image: Arc<Image>,
    kernels: Mutex<FxHashMap<String, Arc<Kernel>>>,
}

pub struct Kernel {
    pub(crate) image: Arc<Image>,
    pub(crate) program: Program,
    /// `None` unless the process is a checked one.
    pub(crate) analysis: Option<Analysis>,
    /// Whether a block could wait for another.
    pub(crate) polls: bool,
    pub(crate) was_launched: AtomicBool,
    variants: Mutex<FxHashMap<BlockSizeAndVectors, Arc<Variant>>>,
}

/// What a module's kernels share.
pub(crate) struct Image {
    pub source: Source,
    pub symbols: Symbols,
    pub memory: Arc<MemoryTable>,
    pub owner: Owner,
    pub addresses: IdVec<VariableId, u64>,
    variables: IdVec<VariableId, Arc<Range>>,
}

pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Each is a whole message, with file, line and caret where there is a place to show.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{0}")]
    Invalid(String),
    /// `.version` is newer than the device reads.
    #[error("{0}")]
    IsaTooNew(String),
    /// `.target` does not run on the board.
    #[error("{0}")]
    WrongTarget(String),
    /// Valid PTX that this device cannot run yet.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    NotFound(String),
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

static LOADED_MODULES: AtomicU64 = AtomicU64::new(0);

impl Module {
    /// `name` labels the text in messages, and `board` is what the device presents.
    pub fn load(
        text: &str,
        name: &str,
        board: Arch,
        memory: &Arc<MemoryTable>,
        owner: Owner,
    ) -> Result<Self, LoadError> {
        let _mode = DefaultFloatMode::enter();
        let source = Source { name: name.to_owned(), text: text.to_owned() };
        let module = ptxkit_ptx::parse(text).map_err(|diagnostic| LoadError::Invalid(source.render(&diagnostic)))?;
        source.check_header(&module, board)?;
        let functions = window::FUNCTIONS + LOADED_MODULES.fetch_add(1, Ordering::Relaxed) * window::SIZE;
        let symbols = Symbols::new(module, functions).map_err(|error| source.explain(error))?;
        let (addresses, variables) = Default::default();
        let mut image = Image { source, symbols, memory: Arc::clone(memory), owner, addresses, variables };
        image.create_variables()?;
        Ok(Self { image: Arc::new(image), kernels: Mutex::default() })
    }

    pub fn arch(&self) -> Arch {
        self.image.symbols.module().target.arch
    }

    pub fn constant_bytes(&self) -> u64 {
        self.image.variables.iter().filter(|range| range.kind() == Kind::Constant).map(|range| range.size()).sum()
    }

    /// A `.global` or `.const` variable.
    pub fn variable(&self, name: &str) -> Option<Arc<Range>> {
        Some(Arc::clone(&self.image.variables[self.image.symbols.variable(name)?]))
    }

    /// Lowers the kernel on first use, so this is where an unsupported instruction is reported.
    pub fn kernel(&self, name: &str) -> Result<Arc<Kernel>, LoadError> {
        if let Some(kernel) = self.kernels.lock().get(name) {
            return Ok(Arc::clone(kernel));
        }
        let _mode = DefaultFloatMode::enter();
        let Image { source, symbols, .. } = &*self.image;
        let entry = symbols
            .kernel(name)
            .ok_or_else(|| LoadError::NotFound(format!("{} has no kernel `{name}`", source.name)))?;
        let lowered = match ptxkit_check::active() {
            Some(_) => {
                ptxkit_lower::lower_kernel_for_checking(symbols, entry).map(|(program, notes)| (program, Some(notes)))
            }
            None => ptxkit_lower::lower_kernel(symbols, entry).map(|program| (program, None)),
        };
        let (mut program, notes) = lowered.map_err(|error| source.explain(error))?;
        let analysis = notes.map(|notes| Analysis::new(&program, notes, symbols));
        analysis.iter().for_each(|analysis| analysis.reuse_registers(&mut program));
        let polls = program.functions.iter().flat_map(Function::ops).any(Op::polls);
        let (was_launched, variants) = Default::default();
        let kernel =
            Arc::new(Kernel { image: Arc::clone(&self.image), program, analysis, polls, was_launched, variants });
        // Threads lower side by side, and for one kernel the first to finish wins.
        Ok(Arc::clone(self.kernels.lock().entry(name.to_owned()).or_insert(kernel)))
    }
}

impl Kernel {
    pub fn name(&self) -> &str {
        &self.program.functions[ptxkit_ir::FunctionId::KERNEL].name
    }

    pub fn info(&self) -> &KernelInfo {
        &self.program.info
    }

    pub(crate) fn variant(&self, block_size: [u32; 3], vectors: Vectors) -> Arc<Variant> {
        let new = || Arc::new(Variant::new(self, block_size, vectors));
        Arc::clone(self.variants.lock().entry((block_size, vectors)).or_insert_with(new))
    }

    /// The name as the programmer wrote it.
    pub(crate) fn readable_name(&self) -> String {
        ptxkit_ptx::demangle(self.name())
    }
}

impl Image {
    fn create_variables(&mut self) -> Result<(), LoadError> {
        let mut constant_bytes = 0u64;
        for variable in self.symbols.variables().iter() {
            let kind = if variable.declaration.space == StateSpace::Const { Kind::Constant } else { Kind::Variable };
            constant_bytes = constant_bytes.saturating_add(if kind == Kind::Constant { variable.size } else { 0 });
            if constant_bytes > limits::CONSTANT_MEMORY.into() {
                let message = format!(
                    "the module has more than the {} bytes of constants that a GPU allows",
                    limits::CONSTANT_MEMORY
                );
                return Err(LoadError::Invalid(self.source.point_at(message, variable.declaration.span)));
            }
            let range = self.memory.allocate_aligned(variable.size, variable.align, kind, self.owner)?;
            ptxkit_check::active().inspect(|checker| checker.name_variable(&range, &variable.declaration.name));
            self.addresses.push(range.start());
            self.variables.push(range);
        }
        for (id, range) in self.variables.entries() {
            range.write(
                0,
                &ptxkit_lower::initial_bytes(&self.symbols, id, &self.addresses)
                    .map_err(|error| self.source.explain(error))?,
            );
        }
        Ok(())
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        for range in self.variables.iter() {
            // The range has gone already if its context went first.
            let _ = self.memory.free(range.start(), &[range.kind()]);
        }
    }
}

impl Source {
    fn check_header(&self, module: &ast::Module, board: Arch) -> Result<(), LoadError> {
        let (version, arch) = (module.version, module.target.arch);
        let at_target = |message: String| self.point_at(message, module.target.span);
        if version > IsaVersion::NEWEST {
            let message =
                format!("PTX {version} is newer than {}, the last that this device reads", IsaVersion::NEWEST);
            return Err(LoadError::IsaTooNew(self.point_at(message, module.version_span)));
        }
        if let Some(first) = arch.first_isa().filter(|&first| first > version) {
            return Err(LoadError::Invalid(at_target(format!("{arch} needs PTX {first} or later, not {version}"))));
        }
        if !arch.runs_on(board) {
            return Err(LoadError::WrongTarget(at_target(format!(
                "code for {arch} does not run on this {board} device"
            ))));
        }
        if module.address_size != 64 {
            return Err(LoadError::Invalid(at_target(
                "the module has 32-bit addresses, and the device has 64-bit ones".to_owned(),
            )));
        }
        Ok(())
    }

    fn explain(&self, error: ptxkit_lower::Error) -> LoadError {
        match error {
            ptxkit_lower::Error::Invalid(diagnostic) => LoadError::Invalid(self.render(&diagnostic)),
            ptxkit_lower::Error::Unsupported(diagnostic) => LoadError::Unsupported(self.render(&diagnostic)),
        }
    }

    fn point_at(&self, message: String, span: ast::Span) -> String {
        self.render(&Diagnostic::new(message, span))
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        diagnostic.render(&self.name, &self.text)
    }
}
