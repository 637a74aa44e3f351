//! Actions to commands and files. Job `n` carries out action `n`.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_toolchain::Component;

use crate::action::{Action, ActionId, DeviceTarget, Graph, LinkInput};
use crate::options::{Language, Mode, Options, Source};
use crate::{Environment, Error, Sysroot, key_of};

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
}

pub(crate) enum Work {
    Run(Invocation),
    /// Makes a file in the cache that all builds share, unless it is there.
    RunOnce(Invocation),
    PackFatbin {
        source: PathBuf,
        modules: Vec<PathBuf>,
    },
    CheckPtx {
        source: PathBuf,
        module: PathBuf,
    },
}

/// A command that can be both printed and run.
pub(crate) struct Invocation {
    pub variables: Vec<(OsString, OsString)>,
    /// The program and its arguments.
    pub words: Vec<OsString>,
}

pub(crate) fn jobs_for(
    graph: &Graph,
    options: &Options,
    environment: &Environment,
    scratch: &Path,
) -> Result<Vec<Job>, Error> {
    let mut planner = Planner { options, environment, scratch, jobs: Vec::new() };
    for action in &graph.actions {
        let job = match action {
            Action::MathLibrary { triple } => planner.math_library(triple)?,
            Action::DevicePass { source, target, math } => planner.device_pass(source, *target, *math),
            Action::Fatbin { source, modules } => planner.fatbin(source, modules),
            Action::Ptx { source, module, output } => planner.ptx(source, *module, output),
            Action::HostPass { source, fatbin, output } => planner.host_pass(source, *fatbin, output.as_deref()),
            Action::Link { inputs, output } => planner.link(inputs, output)?,
        };
        planner.jobs.push(Job { after: action.inputs(), ..job });
    }
    Ok(planner.jobs)
}

struct Planner<'a> {
    options: &'a Options,
    environment: &'a Environment,
    scratch: &'a Path,
    jobs: Vec<Job>,
}

impl Planner<'_> {
    /// Built apart from the user's code, where a function that happens to be named like one of OpenCL's would take
    /// the place of libclc's.
    fn math_library(&self, triple: &str) -> Result<Job, Error> {
        let Environment { clang, sysroot, cache, .. } = self.environment;
        let mut command = self.clang();
        command.push([&format!("--target={triple}"), "-march=sm_50", "--cuda-feature=+ptx60", "-nostdlibinc"]);
        command.push(["-O2", "-fno-math-errno", "-ffp-contract=off", "-w", "-emit-llvm", "-c"]);
        command.link_bitcode(&clang.locate(Component::Libclc)?);

        let mut sources =
            fs::read_dir(sysroot.math_dir())?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>, Error>>()?;
        sources.sort();
        let mut key = sources.into_iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        key.extend([clang.identity().into_bytes(), command.to_string().into_bytes()]);
        let output = cache.join("math").join(key_of(key)).with_extension("bc");
        command.push([&sysroot.math_dir().join("library.c"), Path::new("-o"), &output]);
        Ok(Job::new("building the device math library".into(), Work::RunOnce(command), output))
    }

    fn device_pass(&self, source: &Source, target: DeviceTarget, math: ActionId) -> Job {
        let DeviceTarget { arch, isa, .. } = target;
        let mut command = self.clang();
        command.push(["--cuda-device-only", "-S", "-fno-verbose-asm", &format!("--offload-arch={arch}")]);
        // As with nvcc, kernels are optimised unless the user says otherwise.
        command.push([&format!("--cuda-feature=+ptx{}{}", isa.major, isa.minor), "-O3", "-gline-directives-only"]);
        command.link_bitcode(self.output_of(math));
        let output = self.temporary(&source.path, &format!("{arch}.ptx"));
        let task = format!("compiling {} for {arch}", source.path.display());
        self.compile(task, command, &self.options.device_flags, source, output)
    }

    fn fatbin(&self, source: &Source, modules: &[ActionId]) -> Job {
        let modules = modules.iter().map(|&module| self.output_of(module).to_owned()).collect();
        let task = format!("packing the PTX of {}", source.path.display());
        Job::new(
            task,
            Work::PackFatbin { source: source.path.clone(), modules },
            self.temporary(&source.path, "fatbin"),
        )
    }

    fn ptx(&self, source: &Source, module: ActionId, destination: &Path) -> Job {
        let task = format!("checking the PTX of {}", source.path.display());
        let work = Work::CheckPtx { source: source.path.clone(), module: self.output_of(module).to_owned() };
        let job = Job::new(task, work, self.temporary(&source.path, "ptx"));
        Job { destination: Some(destination.to_owned()), ..job }
    }

    fn host_pass(&self, source: &Source, fatbin: Option<ActionId>, output: Option<&Path>) -> Job {
        let mut command = self.clang();
        command.push(["-c"]);
        if let Some(fatbin) = fatbin {
            command.push(["--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang"]);
            command.push([self.output_of(fatbin)]);
        }
        let output = output.map_or_else(|| self.temporary(&source.path, "o"), Path::to_owned);
        let task = format!("compiling {} for the host", source.path.display());
        self.compile(task, command, &self.options.host_flags, source, output)
    }

    /// Completes `command` with what the two passes have in common.
    fn compile(
        &self,
        task: String,
        mut command: Invocation,
        flags: &[String],
        source: &Source,
        output: PathBuf,
    ) -> Job {
        let headers = self.environment.sysroot.include_dir();
        let (language, standard) = match source.language {
            Language::Cuda => ("cuda", &self.options.cxx_standard),
            Language::Cxx => ("c++", &self.options.cxx_standard),
            Language::C => ("c", &self.options.c_standard),
        };
        if source.language == Language::Cuda {
            // The dead-end path keeps clang from finding a toolkit. The version selects the current way to launch.
            command.push(["--cuda-path=/dev/null", "-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.5"]);
            command.push(["-include", "ptxkit/prelude.h"]);
        }
        command.push(["-Qunused-arguments"]).push(standard).push(&self.options.common_flags).push(flags);
        command.push([Path::new("-isystem"), &headers]);
        let depfile = self.depfile();
        if let Some(depfile) = &depfile {
            command.push(["-MD", "-MT", "output", "-MF"]).push([depfile]);
        }
        command.push(["-x", language]).push([&source.path, Path::new("-o"), &output]);
        Job { depfile, ..Job::new(task, Work::Run(command), output) }
    }

    fn link(&self, inputs: &[LinkInput], destination: &Path) -> Result<Job, Error> {
        let Environment { clang, sysroot, .. } = self.environment;
        clang.locate(Component::Lld)?;
        let mut command = self.clang();
        command.push(["--driver-mode=g++", "-fuse-ld=lld", "-Qunused-arguments"]);
        command.push(&self.options.common_flags).push(&self.options.host_flags);
        command.push(inputs.iter().map(|input| match input {
            LinkInput::Object(object) => self.output_of(*object),
            LinkInput::Given(word) => word,
        }));
        command.push([sysroot.library_dir().join(Sysroot::CUDART)]);
        command.push(self.options.links_driver.then(|| sysroot.cpu_driver_dir().join("libcuda.so.1")));
        for folder in [&sysroot.library_dir(), &sysroot.lasting_library_dir] {
            command.push(["-Xlinker", "-rpath", "-Xlinker"]).push([folder]);
        }
        let depfile = self.depfile();
        if let Some(depfile) = &depfile {
            command.push(["-Xlinker", "--dependency-file", "-Xlinker"]).push([depfile]);
        }
        // Linked aside, so that a failure keeps the older program.
        let output = self.temporary(destination, "out");
        command.push([Path::new("-o"), &output]);
        let job = Job::new("linking".into(), Work::Run(command), output);
        Ok(Job { destination: Some(destination.to_owned()), depfile, ..job })
    }

    fn clang(&self) -> Invocation {
        let command = self.environment.clang.command();
        let variables = command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_owned);
        Invocation { variables: variables.collect(), words: words.collect() }
    }

    fn output_of(&self, action: ActionId) -> &Path {
        &self.jobs[action.0].output
    }

    /// A scratch file for the next job. The number keeps apart sources of the same name from different folders.
    fn temporary(&self, named_after: &Path, extension: &str) -> PathBuf {
        let stem = named_after.file_stem().unwrap_or_default().display();
        self.scratch.join(format!("{stem}-{}.{extension}", self.jobs.len()))
    }

    fn depfile(&self) -> Option<PathBuf> {
        (self.options.mode == Mode::Run).then(|| self.temporary(Path::new("inputs"), "d"))
    }
}

impl Job {
    fn new(task: String, work: Work, output: PathBuf) -> Self {
        Self { task, after: Vec::new(), work, output, destination: None, depfile: None }
    }
}

impl Invocation {
    fn push(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// Takes from `library` what the source uses, and makes it private.
    fn link_bitcode(&mut self, library: &Path) {
        self.push(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).push([library]);
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let output = quoted(&self.output);
        match &self.work {
            Work::Run(command) => write!(f, "{command}")?,
            Work::RunOnce(command) => write!(f, "test -e {output} || {command}")?,
            Work::PackFatbin { .. } | Work::CheckPtx { .. } => write!(f, "# {} into {output}", self.task)?,
        }
        match &self.destination {
            Some(destination) => write!(f, "\ncp {output} {}", quoted(destination)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables = self.variables.iter().map(|(name, value)| format!("{}={}", name.display(), quoted(value)));
        f.write_str(&variables.chain(self.words.iter().map(quoted)).collect::<Vec<_>>().join(" "))
    }
}

fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).unwrap_or_default().into_owned()
}
