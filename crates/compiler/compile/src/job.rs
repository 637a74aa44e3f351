//! Actions to commands and files. Job `n` carries out action `n`.

mod archive;
mod compile;
mod cuda;
mod device;
mod front_end;
mod host_pass;
mod link;
mod openmp;
mod preprocess;
mod whole_program;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use ptxkit_toolchain::Libcxx;

use self::front_end::FrontEnd;
use self::host_pass::HostPass;
use crate::action::{Action, ActionId, Graph};
use crate::device_link::DeviceLink;
use crate::device_target::DeviceTarget;
use crate::host_compiler::HostCompiler;
use crate::invocation::{Invocation, quoted};
use crate::offload::{OffloadLink, Optimiser};
use crate::options::{Mode, Options};
use crate::pipeline::{BackEnd, Optimise};
use crate::relocatable::Given;
use crate::toolkit::Toolkit;
use crate::whole_program::ImageLink;
use crate::{Build, Environment, Error, host_libraries, windows};

pub(crate) struct Job {
    /// What it does, as in "linking".
    pub task: String,
    pub after: Vec<ActionId>,
    pub work: Work,
    /// The file that it writes.
    pub output: PathBuf,
    /// Where that file goes once it is whole, if it is not written in place.
    pub destination: Option<PathBuf>,
    /// Where it lists the files that it read, in Make's syntax.
    pub depfile: Option<PathBuf>,
    /// Device passes' lists, to be added to `depfile` where they have more.
    pub device_depfiles: Vec<PathBuf>,
    /// The device's sides of a preprocessed source, to be added to the output.
    pub device_texts: Vec<(PathBuf, DeviceTarget)>,
    /// For a host pass under `run`: with another `-o`, this writes text that has the source's inline assembly as the assembler gets it.
    pub shows_assembly: Option<Invocation>,
    pub renaming: Option<Renaming>,
    /// Whether the output is a CUDA object, which has a constructor that registers its device code.
    pub registers_kernels: bool,
}

/// Names in a job's output that clang does not make unique enough, and the compilation's id.
pub(crate) enum Renaming {
    RelocatableHook(String),
    LocalRegions(String),
}

pub(crate) enum Work {
    Run(Invocation),
    /// Makes a file in the cache that all builds share, unless it is there.
    RunOnce(Invocation),
    /// The host's pass of a CUDA source, with a precompiled prelude and in parallel with the device passes.
    HostPass(HostPass),
    FrontEnd(FrontEnd),
    Optimise(Optimise),
    BackEnd(BackEnd),
    PackFatbin {
        source: PathBuf,
        modules: Vec<PathBuf>,
        relocatable: bool,
    },
    CheckPtx {
        source: PathBuf,
        module: PathBuf,
        relocatable: bool,
    },
    LinkDevice(DeviceLink),
    /// Joins the C sources that the device links wrote, and compiles them.
    Register {
        parts: Vec<PathBuf>,
        source: PathBuf,
        command: Invocation,
    },
    PackBundle(Vec<(PathBuf, DeviceTarget)>),
    OffloadPtx {
        bitcode: PathBuf,
        target: DeviceTarget,
        optimiser: Optimiser,
    },
    LinkOffload(OffloadLink),
    /// Like `RunOnce`, for a file that takes many jobs. There are none if it was there when the build was planned.
    BuildOnce(Option<Build>),
    /// Each member's name and file.
    Archive(Vec<(String, PathBuf)>),
    LinkImage(ImageLink),
}

pub(crate) fn jobs_for(
    graph: &Graph,
    options: &Options,
    given: &Given,
    environment: &Environment,
    scratch: &Path,
) -> Result<Vec<Job>, Error> {
    let toolkit = options.toolkit.as_deref().map(Toolkit::at).transpose()?;
    let host_compiler = options.host_compiler.as_deref().map(HostCompiler::find).transpose()?;
    let mut planner = Planner {
        options,
        targets: &graph.targets,
        given,
        environment,
        toolkit,
        host_compiler,
        windows_flags: windows::flags_for(options, &environment.clang)?,
        libcxx: host_libraries::libcxx_for(options, &environment.clang)?,
        search_for_omp_h: environment.clang.search_for_omp_h().filter(|_| options.windows_abi().is_none()),
        cxx_headers: Vec::new(),
        scratch,
        jobs: Vec::new(),
    };
    planner.cxx_headers = planner.cxx_library_headers()?;
    planner.check_openmp_compiler()?;
    for action in &graph.actions {
        let job = match action {
            Action::MathLibrary { triple } => planner.math_library(triple)?,
            Action::OpenMpLibrary => planner.openmp_library()?,
            Action::CLibrary { target } => planner.c_library(*target)?,
            Action::Preprocess { source, target, device_sides, output } => {
                planner.preprocess(source, *target, device_sides, output)
            }
            Action::PreprocessAside { source, target, product } => planner.preprocess_aside(source, *target, product),
            Action::FrontEnd { source, target, directives, product } => {
                planner.front_end(source, *target, *directives, product)
            }
            Action::Optimise { source, target, ir, math, directives } => {
                planner.optimise(source, *target, *ir, *math, *directives)
            }
            Action::BackEnd { source, target, ir, math, output } => {
                planner.back_end(source, *target, *ir, *math, output.clone())
            }
            Action::Fatbin { source, modules, output } => planner.fatbin(source, modules, output.clone()),
            Action::Ptx { source, module, output } => planner.ptx(source, *module, output),
            Action::OffloadBundle { source, modules } => planner.offload_bundle(source, modules),
            Action::OffloadPtx { source, module, target, libraries, output } => {
                planner.offload_ptx(source, *module, *target, *libraries, output)
            }
            Action::HostPass { source, device_code, product } => planner.host_pass(source, *device_code, product),
            Action::TrialLink { inputs } => planner.trial_link(inputs)?,
            Action::DeviceLink { objects, trial } => planner.device_link(objects, *trial),
            Action::OffloadLink { objects, trial, libraries } => planner.offload_link(objects, *trial, *libraries),
            Action::Registration { links, output } => planner.registration(links, output.clone()),
            Action::Link { inputs, output } => planner.link(inputs, output)?,
            Action::HostArchive { inputs, output } => planner.host_archive(inputs, output),
            Action::Archive { members, output } => planner.archive(members, output),
            Action::Image { objects, library, output } => planner.image(objects, *library, output)?,
        };
        planner.jobs.push(Job { after: action.inputs(), ..job });
    }
    Ok(planner.jobs)
}

struct Planner<'a> {
    options: &'a Options,
    targets: &'a [DeviceTarget],
    given: &'a Given,
    environment: &'a Environment,
    toolkit: Option<Toolkit>,
    host_compiler: Option<HostCompiler>,
    /// What clang needs for a Windows host and its headers.
    windows_flags: Vec<String>,
    /// What `-stdlib=libc++` stands for.
    libcxx: Option<Libcxx>,
    /// What clang needs if libomp is not its own.
    search_for_omp_h: Option<[OsString; 2]>,
    /// The folders of libstdc++'s headers, for a whole program that has C++ in it.
    cxx_headers: Vec<PathBuf>,
    scratch: &'a Path,
    jobs: Vec<Job>,
}

impl Planner<'_> {
    /// clang, set up for the host that the program is for.
    fn clang(&self) -> Invocation {
        let mut command = Invocation::from(self.environment.clang.command());
        // Projects choose their warnings and optimisations for GCC, which is nvcc's host compiler.
        command.push(["-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"]);
        command.push(self.options.host_triple.iter().map(|triple| format!("--target={triple}")));
        command.push(&self.windows_flags).push(self.libcxx_headers()).push(self.search_for_omp_h.iter().flatten());
        let gcc_dir = self.host_compiler.iter().flat_map(|compiler| &compiler.gcc_dir);
        command.push(gcc_dir.map(|folder| format!("--gcc-install-dir={}", folder.display())));
        command
    }

    /// The compiler that `-ccbin` names.
    fn chosen_compiler(&self) -> Option<Invocation> {
        let mut command = Invocation::from(std::process::Command::new(&self.host_compiler.as_ref()?.program));
        // Only a clang takes `-stdlib=libc++`, and it has to see the headers that CUDA sources see.
        command.push(self.libcxx.iter().map(|_| "-Qunused-arguments")).push(self.libcxx_headers());
        command.push(&self.options.gcc_flags);
        Some(command)
    }

    fn libcxx_headers(&self) -> impl Iterator<Item = &Path> {
        let folders = self.libcxx.iter().flat_map(|libcxx| &libcxx.headers);
        folders.flat_map(|folder| [Path::new("-stdlib++-isystem"), folder])
    }

    fn output_of(&self, action: ActionId) -> &Path {
        &self.jobs[action.0].output
    }

    /// A scratch file for the next job. The number keeps apart sources of the same name from different folders.
    fn temporary(&self, named_after: &Path, extension: &str) -> PathBuf {
        let stem = named_after.file_stem().unwrap_or_default().display();
        self.scratch.join(format!("{stem}-{}.{extension}", self.jobs.len()))
    }

    /// Where the next job tells the cache of `ptxkit run` what it read.
    fn depfile_for_cache(&self) -> Option<PathBuf> {
        (self.options.mode == Mode::Run).then(|| self.temporary(Path::new("inputs"), "d"))
    }
}

impl Job {
    fn new(task: String, work: Work, output: PathBuf) -> Self {
        Self {
            task,
            after: Vec::new(),
            work,
            output,
            destination: None,
            depfile: None,
            device_depfiles: Vec::new(),
            device_texts: Vec::new(),
            shows_assembly: None,
            renaming: None,
            registers_kernels: false,
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let output = quoted(&self.output);
        match &self.work {
            Work::Run(command)
            | Work::FrontEnd(FrontEnd { command, .. })
            | Work::HostPass(HostPass { command, .. }) => write!(f, "{command}")?,
            Work::RunOnce(command) => write!(f, "test -e {output} || {command}")?,
            Work::Register { source, command, .. } => write!(f, "# {} into {}\n{command}", self.task, quoted(source))?,
            Work::Optimise(step) => write!(f, "{step}")?,
            Work::BackEnd(back_end) => write!(f, "{back_end}")?,
            Work::BuildOnce(_) => write!(f, "# {} into {output}, unless it is there", self.task)?,
            _ => write!(f, "# {} into {output}", self.task)?,
        }
        match &self.destination {
            Some(destination) => write!(f, "\ncp {output} {}", quoted(destination)),
            None => Ok(()),
        }
    }
}
