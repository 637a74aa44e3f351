//! The compiler driver. A build goes through four steps, each of which only reads the one before:
//!
//! 1. [`Options`]: the command line, sorted by who needs each flag.
//! 2. `action`: a graph of what has to be made. Triples and architectures are fixed here.
//! 3. `job`: the commands and files that make it.
//! 4. `execute`: running the jobs.
//!
//! [`CachedProgram`] wraps all four for `ptxkit run`.
#![forbid(unsafe_code)]

mod action;
mod c_literal;
mod cache;
mod capabilities;
mod compiled;
mod constructor;
mod depfile;
mod device_link;
mod device_module;
mod device_target;
mod dialect;
mod execute;
mod host_compiler;
mod host_libraries;
mod invocation;
mod job;
mod key;
mod library;
mod long_shifts;
mod manifest;
mod narrow_stores;
mod offload;
mod options;
mod output;
mod pipeline;
mod prelude;
mod probes;
mod ptx_object;
mod relocatable;
mod scratch;
mod sysroot;
mod targets;
mod toolkit;
mod whole_program;
mod windows;
mod workers;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use ptxkit_target::{Arch, UnknownArch, UnknownHost};
use ptxkit_toolchain::Clang;

use crate::relocatable::Given;
pub use cache::CachedProgram;
pub use capabilities::Capabilities;
pub use host_libraries::own_libstdcxx;
pub use offload::describe_openmp_object;
pub use options::{Mode, Options, Question};
pub use output::write_output;
pub use scratch::Scratch;
pub use sysroot::Sysroot;
pub use targets::Machine;
pub use whole_program::is_image;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A sensible request that ptxkit cannot serve.
    #[error("{feature} is not supported yet ({cause})")]
    Unsupported { feature: &'static str, cause: String },
    /// It has the flag or the architecture.
    #[error("`{0}` is for AMD's GPUs, and ptxkit builds only for NVIDIA's and the CPU device; leave it out")]
    ForAmd(String),
    #[error(transparent)]
    Arch(#[from] UnknownArch),
    #[error(transparent)]
    Host(#[from] UnknownHost),
    #[error("cannot read {}: {cause}", path.display())]
    Input { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Output { path: PathBuf, cause: io::Error },
    /// The tool has printed the reason.
    #[error("{task} failed ({status})")]
    Failed { task: String, status: ExitStatus },
    #[error("{task}: {reason}")]
    Crashed { task: String, reason: String },
    #[error(transparent)]
    NotInPtx(#[from] ptxkit_repair::Unsupported),
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("{} did not answer a question about itself ({status}): {said}", program.display())]
    NoAnswer { program: PathBuf, status: ExitStatus, said: String },
    #[error("linking device code for {arch}: {problem}")]
    DeviceLink { arch: Arch, problem: String },
    #[error("in the device code of {}: {problem}", file.display())]
    DeviceCode { file: PathBuf, problem: String },
    #[error(transparent)]
    Damaged(#[from] ptxkit_link::Error),
    #[error(transparent)]
    Toolchain(#[from] ptxkit_toolchain::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a build uses apart from its command line.
pub struct Environment {
    pub clang: Clang,
    pub sysroot: Sysroot,
    /// The folder of Thrust's and CUB's headers, if `ptxkit setup` has fetched them.
    pub thrust: Option<PathBuf>,
    pub cache: PathBuf,
    pub machine: Machine,
}

/// The jobs for one command line, ready to be shown or run.
pub struct Build {
    graph: action::Graph,
    jobs: Vec<job::Job>,
    /// Holds the intermediate files, unless the user keeps them.
    scratch: Scratch,
}

impl Build {
    pub fn plan(options: &Options, environment: &Environment) -> Result<Self, Error> {
        options.check_files()?;
        let mut targets = Vec::new();
        if options.compiles_device_code() {
            let clang = Capabilities::of_our_clang(environment)?;
            targets = targets::resolve(options, environment.machine, &clang)?;
        }
        let given = if options.whole_program { Given::default() } else { Given::find(options)? };
        Self::of_graph(action::Graph::new(options, &targets, &given), options, &given, environment)
    }

    fn of_graph(
        graph: action::Graph,
        options: &Options,
        given: &Given,
        environment: &Environment,
    ) -> Result<Self, Error> {
        let scratch = Scratch::new()?;
        let kept_in = options.kept_in();
        let jobs = job::jobs_for(&graph, options, given, environment, kept_in.as_deref().unwrap_or(scratch.path()))?;
        Ok(Self { graph, jobs, scratch })
    }

    /// One line for each action of the graph.
    pub fn phases(&self) -> impl Iterator<Item = String> {
        self.graph.phases()
    }

    /// One line for each job: a shell command, or a comment for what ptxkit does itself.
    pub fn describe(&self) -> impl Iterator<Item = String> {
        self.jobs.iter().map(job::Job::to_string)
    }

    /// Runs the jobs. The tools write their diagnostics to this process's stderr.
    pub fn run(&self) -> Result<(), Error> {
        execute::run(&self.jobs)
    }

    fn scratch(&self) -> &Path {
        self.scratch.path()
    }
}
