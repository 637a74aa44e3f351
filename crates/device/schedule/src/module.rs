//! A loaded module: its variables in memory, and its kernels lowered on demand.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use ptxkit_ir::{Callee, Function, IdVec, KernelInfo, Op, Program, SystemCall, VariableId, window};
use ptxkit_jit::Compiler;
use ptxkit_lower::{RedZones, Symbols};
use ptxkit_memory::{Kind, MemoryTable, Owner, Range};
use ptxkit_ptx::ast::StateSpace;
use ptxkit_target::{Arch, limits};
use rustc_hash::FxHashMap;

use crate::float_mode::DefaultFloatMode;
use crate::forecast::Forecast;
use crate::source::{LoadError, Source};
use crate::tiers::{Tuning, Variant};
use crate::tool::{Attachment, Tool};

type BlockSizeAndTuning = ([u32; 3], Tuning);

/// A loaded module. Its variables are freed once it and its kernels have been dropped.
pub struct Module {
    image: Arc<Image>,
    kernels: Mutex<FxHashMap<String, Arc<Kernel>>>,
}

pub struct Kernel {
    pub(crate) image: Arc<Image>,
    /// It has the program.
    compiler: Arc<Compiler>,
    attachment: Option<Attachment>,
    pub forecast: Forecast,
    /// Whether a block could wait for another.
    pub(crate) polls: bool,
    /// Those of its system calls that the driver has to prepare for.
    system_calls: Vec<SystemCall>,
    variants: Mutex<FxHashMap<BlockSizeAndTuning, Arc<Variant>>>,
}

/// What a module's kernels share.
pub(crate) struct Image {
    pub source: Source,
    pub symbols: Symbols,
    pub memory: Arc<MemoryTable>,
    pub owner: Owner,
    pub board: Arch,
    tool: Option<&'static dyn Tool>,
    pub addresses: IdVec<VariableId, u64>,
    variables: IdVec<VariableId, Arc<Range>>,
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
        tool: Option<&'static dyn Tool>,
    ) -> Result<Self, LoadError> {
        let _mode = DefaultFloatMode::enter();
        let source = Source { name: name.to_owned(), text: text.to_owned() };
        let module = ptxkit_ptx::parse(text).map_err(|diagnostic| LoadError::Invalid(source.render(&diagnostic)))?;
        source.check_header(&module, board)?;
        let functions = window::FUNCTIONS + LOADED_MODULES.fetch_add(1, Ordering::Relaxed) * window::SIZE;
        let symbols = Symbols::new(module, functions).map_err(|error| source.explain(error))?;
        let (addresses, variables) = Default::default();
        let mut image = Image { source, symbols, memory: Arc::clone(memory), owner, board, tool, addresses, variables };
        image.create_variables()?;
        Ok(Self { image: Arc::new(image), kernels: Mutex::default() })
    }

    pub fn arch(&self) -> Arch {
        self.image.symbols.module().target.arch
    }

    pub fn constant_bytes(&self) -> u64 {
        self.image.variables.iter().filter(|range| range.kind() == Kind::Constant).map(|range| range.size()).sum()
    }

    pub fn text(&self) -> &str {
        &self.image.source.text
    }

    /// A `.global` or `.const` variable.
    pub fn variable(&self, name: &str) -> Option<Arc<Range>> {
        Some(Arc::clone(&self.image.variables[self.image.symbols.variable(name)?]))
    }

    /// The kernels that its kernels could launch, each with its address.
    pub fn launchable_kernels(&self) -> impl Iterator<Item = (u64, &str)> {
        self.image.symbols.launchable_kernels()
    }

    /// Lowers the kernel on first use, so this is where an unsupported instruction is reported.
    pub fn kernel(&self, name: &str) -> Result<Arc<Kernel>, LoadError> {
        if let Some(kernel) = self.kernels.lock().get(name) {
            return Ok(Arc::clone(kernel));
        }
        let _mode = DefaultFloatMode::enter();
        let Image { source, symbols, tool, .. } = &*self.image;
        let entry = symbols
            .kernel(name)
            .ok_or_else(|| LoadError::NotFound(format!("{} has no kernel `{name}`", source.name)))?;
        let red_zones = tool.map_or(RedZones::Off, |tool| tool.red_zones());
        let mut program =
            ptxkit_lower::lower_kernel(symbols, entry, red_zones).map_err(|error| source.explain(error))?;
        program.functions.iter_mut().for_each(ptxkit_opt::mark_widened_atomics);
        let attachment = tool.and_then(|tool| {
            let attachment = tool.kernel_lowered(&mut program);
            ptxkit_ir::verify_after("the tool", &program);
            attachment
        });
        let polls = program.functions.iter().flat_map(Function::ops).any(|op| op.effects().polls);
        let makes = |wanted: &SystemCall| {
            let mut ops = program.functions.iter().flat_map(Function::ops);
            ops.any(|op| matches!(op, Op::Call(call) if matches!(call.callee, Callee::System(it) if it == *wanted)))
        };
        let system_calls =
            [SystemCall::Malloc, SystemCall::Vprintf, SystemCall::Launch].into_iter().filter(makes).collect();
        let variants = Mutex::default();
        let kernel = Arc::new(Kernel {
            image: Arc::clone(&self.image),
            compiler: Compiler::new(Arc::new(program)),
            attachment,
            forecast: Forecast::default(),
            polls,
            system_calls,
            variants,
        });
        // Threads lower side by side, and for one kernel the first to finish wins.
        Ok(Arc::clone(self.kernels.lock().entry(name.to_owned()).or_insert(kernel)))
    }
}

impl Kernel {
    pub fn name(&self) -> &str {
        &self.program().kernel().name
    }

    pub fn info(&self) -> &KernelInfo {
        &self.program().info
    }

    pub fn uses_heap(&self) -> bool {
        self.system_calls.contains(&SystemCall::Malloc)
    }

    pub fn launches_kernels(&self) -> bool {
        self.system_calls.contains(&SystemCall::Launch)
    }

    pub fn prints(&self) -> bool {
        self.system_calls.contains(&SystemCall::Vprintf)
    }

    pub fn program(&self) -> &Program {
        self.compiler.program()
    }

    /// What [`Tool::kernel_lowered`] gave, if it is of this type.
    pub fn attachment<T: 'static>(&self) -> Option<&T> {
        self.attachment.as_ref()?.downcast_ref()
    }

    /// The name and the text of the kernel's module.
    pub fn ptx(&self) -> (&str, &str) {
        (&self.image.source.name, &self.image.source.text)
    }

    pub(crate) fn tool(&self) -> Option<&'static dyn Tool> {
        self.image.tool
    }

    pub(crate) fn variant(&self, block_size: [u32; 3], tuning: Tuning) -> Arc<Variant> {
        let new = || Arc::new(Variant::new(&self.compiler, &self.readable_name(), block_size, tuning));
        Arc::clone(self.variants.lock().entry((block_size, tuning)).or_insert_with(new))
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
            let kind = match &variable.declaration {
                it if it.space == StateSpace::Const => Kind::Constant,
                it if it.attributes.contains(&ptxkit_ptx::ast::Attribute::Managed) => Kind::Managed,
                _ => Kind::Variable,
            };
            constant_bytes = constant_bytes.saturating_add(if kind == Kind::Constant { variable.size } else { 0 });
            if constant_bytes > limits::CONSTANT_MEMORY.into() {
                let message = format!(
                    "the module has more than the {} bytes of constants that a GPU allows",
                    limits::CONSTANT_MEMORY
                );
                return Err(LoadError::Invalid(self.source.point_at(message, variable.declaration.span)));
            }
            let range = self.memory.allocate_aligned(variable.size, variable.align, kind, self.owner)?;
            self.tool.inspect(|tool| tool.variable_created(&range, &variable.declaration.name));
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
