//! Loads and launches test kernels.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use ptxkit_memory::{Kind, MemoryTable, Owner, Range};
use ptxkit_schedule::{
    Engine, Executor, Kernel, Launch, LaunchError, Limits, LoadError, Module, Report, Tier, Tuning, Vectors,
};
use ptxkit_target::Arch;

pub const HEADER: &str = ".version 8.0\n.target sm_80\n.address_size 64";
pub const ENGINES: [Engine; 2] = [Engine::Interpreter, Engine::Jit];

/// Enough for the deepest recursion that a test means to finish.
const STACK_BYTES: u32 = 16 << 10;

/// A module whose entry is called `test`, with memory of its own.
pub struct Program {
    pub memory: Arc<MemoryTable>,
    pub module: Module,
    pub tuning: Tuning,
    kernel: Arc<Kernel>,
}

impl Program {
    pub fn try_load(ptx: &str) -> Result<Self, LoadError> {
        Self::try_load_on(Arch::CPU_DEFAULT, ptx)
    }

    pub fn try_load_on(board: Arch, ptx: &str) -> Result<Self, LoadError> {
        let memory = Arc::new(MemoryTable::new(1 << 30));
        let module = Module::load(ptx, "test.ptx", board, &memory, Owner::default(), None)?;
        let kernel = module.kernel("test")?;
        // So the text form meets every op that any test lowers.
        let text = kernel.program().to_string();
        assert_eq!(text.parse::<ptxkit_ir::Program>().map(|again| again.to_string()), Ok(text));
        Ok(Self { kernel, module, memory, tuning: fixed(Vectors::of_host()) })
    }

    #[track_caller]
    pub fn load(ptx: &str) -> Self {
        Self::try_load(ptx).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn upload(&self, bytes: &[u8]) -> Arc<Range> {
        let buffer = self.memory.allocate(bytes.len() as u64, Kind::Device, Owner::default()).unwrap();
        buffer.write(0, bytes);
        buffer
    }

    /// The parameters are the addresses of `buffers`, and then `rest`.
    pub fn describe(&self, shape: Shape, buffers: &[&Range], rest: &[u8]) -> Launch {
        let addresses = buffers.iter().flat_map(|buffer| buffer.start().to_le_bytes());
        Launch {
            is_cooperative: false,
            kernel: Arc::clone(&self.kernel),
            device: 0,
            grid: shape.grid,
            block: shape.block,
            dynamic_shared_bytes: shape.dynamic_shared_bytes,
            parameters: addresses.chain(rest.iter().copied()).collect(),
            limits: Limits { stack_bytes: STACK_BYTES, ..Limits::default() },
            print: |text| panic!("a test kernel printed {}", text.escape_ascii()),
            launcher: None,
            cancel: Arc::default(),
            attachment: None,
        }
    }

    pub fn launch(&self, engine: Engine, shape: Shape, buffers: &[&Range], rest: &[u8]) -> Result<Report, LaunchError> {
        type Executors = HashMap<Option<Tuning>, Arc<Executor>>;
        static EXECUTORS: LazyLock<Mutex<Executors>> = LazyLock::new(Mutex::default);

        let (key, new) =
            ((engine == Engine::Jit).then_some(self.tuning), || Executor::with_tuning(engine, self.tuning).into());
        let executor = Arc::clone(EXECUTORS.lock().unwrap().entry(key).or_insert_with(new));
        let report = executor.start(self.describe(shape, buffers, rest)).finish()?;
        let blocks = u64::from(shape.grid.iter().product::<u32>());
        assert_eq!(report.blocks(), blocks, "{report:?}");
        let is_interpreted = engine != Engine::Jit;
        assert!(
            self.tuning.enters_late || report.interpreted == if is_interpreted { blocks } else { 0 },
            "{engine:?} gave {report:?}"
        );
        Ok(report)
    }
}

/// The JIT's first choice of code, with no others in the background. `PTXKIT_TEST_FORM` numbers one of [`FORMS`] instead.
pub fn fixed(vectors: Vectors) -> Tuning {
    let form =
        std::env::var("PTXKIT_TEST_FORM").map_or((Tier::First, Some(0)), |it| FORMS[it.parse::<usize>().unwrap()]);
    Tuning { vectors, fixed: Some(form), enters_late: false }
}

/// Three mappings for whole grids, code that runs a warp at a time, and the quick tier.
const FORMS: [(Tier, Option<u32>); 5] = [
    (Tier::Optimised, Some(0)),
    (Tier::Optimised, Some(1)),
    (Tier::Optimised, Some(2)),
    (Tier::Optimised, None),
    (Tier::Quick, Some(0)),
];

pub fn each_form() -> [Tuning; 5] {
    FORMS.map(|form| Tuning { fixed: Some(form), ..fixed(Vectors::of_host()) })
}

pub fn download(buffer: &Range) -> Vec<u8> {
    let mut bytes = vec![0; buffer.size() as usize];
    buffer.read(0, &mut bytes);
    bytes
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    pub const fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self { grid, block, dynamic_shared_bytes: 0 }
    }

    pub const fn linear(blocks: u32, threads: u32) -> Self {
        Self::new([blocks, 1, 1], [threads, 1, 1])
    }

    pub fn threads(self) -> u32 {
        self.grid.iter().chain(&self.block).product()
    }
}

/// A module around the body of a kernel, which leaves each thread's answer in `%result`.
///
/// `%thread` numbers the threads of a block, `%id` those of the grid, and `%output` is the global address of the
/// answers. `%p0`, `%r0` and `%l0` to `%p7`, `%r7` and `%l7` are free.
pub fn module(declarations: &str, body: &str) -> String {
    format!(
        "{HEADER}
{declarations}
.visible .entry test(.param .u64 output)
{{
    .reg .pred %p<8>;
    .reg .b32 %r<8>, %thread, %lane, %id, %result;
    .reg .b64 %l<8>, %output, %answer;
    {{
        .reg .v4 .b32 %index, %size;
        mov.u32 %index.x, %tid.x; mov.u32 %index.y, %tid.y; mov.u32 %index.z, %tid.z; mov.u32 %index.w, %ctaid.x;
        mov.u32 %size.x, %ntid.x; mov.u32 %size.y, %ntid.y; mov.u32 %size.z, %ntid.z;
        mad.lo.u32 %thread, %index.z, %size.y, %index.y;
        mad.lo.u32 %thread, %thread, %size.x, %index.x;
        mul.lo.u32 %size.w, %size.x, %size.y;
        mul.lo.u32 %size.w, %size.w, %size.z;
        mad.lo.u32 %id, %index.w, %size.w, %thread;
    }}
    mov.u32 %lane, %laneid;
    mov.u32 %result, 0;
    ld.param.u64 %output, [output];
    cvta.to.global.u64 %output, %output;
    mad.wide.u32 %answer, %id, 4, %output;
{body}
    st.global.u32 [%answer], %result;
    ret;
}}
"
    )
}

/// The answers of a [`module`]. A thread that exits early has 0.
pub fn answers(ptx: &str, engine: Engine, shape: Shape) -> Result<Vec<u32>, LaunchError> {
    answers_for(fixed(Vectors::of_host()), ptx, engine, shape)
}

pub fn answers_for(tuning: Tuning, ptx: &str, engine: Engine, shape: Shape) -> Result<Vec<u32>, LaunchError> {
    let program = Program { tuning, ..Program::load(ptx) };
    let output = program.upload(&vec![0; shape.threads() as usize * 4]);
    program.launch(engine, shape, &[&output], &[])?;
    Ok(download(&output).as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

/// Checks that on both engines, thread `id` of a [`module`] answers `expected(id)`.
#[track_caller]
pub fn check(shape: Shape, declarations: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let expected: Vec<_> = (0..shape.threads()).map(expected).collect();
    for engine in ENGINES {
        let answers = answers(&module(declarations, body), engine, shape);
        assert_eq!(answers.unwrap_or_else(|error| panic!("{engine:?}: {error}")), expected, "{engine:?}:\n{body}");
    }
}
