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
mod cache;
mod depfile;
mod device_module;
mod execute;
mod job;
mod options;
mod sysroot;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use ptxkit_target::{Arch, UnknownArch};
use ptxkit_toolchain::Clang;
use tempfile::TempDir;

pub use cache::CachedProgram;
pub use options::{Mode, Options};
pub use sysroot::Sysroot;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A sensible request that ptxkit cannot serve.
    #[error("{feature} is not supported yet ({cause})")]
    Unsupported { feature: &'static str, cause: String },
    #[error(transparent)]
    Arch(#[from] UnknownArch),
    #[error("cannot read {}: {cause}", path.display())]
    Input { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Output { path: PathBuf, cause: io::Error },
    /// The tool has printed the reason.
    #[error("{task} failed ({status})")]
    Failed { task: String, status: ExitStatus },
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("in the device code of {}: {problem}", file.display())]
    DeviceCode { file: PathBuf, problem: String },
    #[error(transparent)]
    Toolchain(#[from] ptxkit_toolchain::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a build uses apart from its command line.
pub struct Environment {
    pub clang: Clang,
    pub sysroot: Sysroot,
    pub cache: PathBuf,
    /// The oldest board that the program will meet here. Needed only if [`Options::needs_native_board`].
    pub native_board: Option<Arch>,
}

/// The jobs for one command line, ready to be shown or run.
pub struct Build {
    jobs: Vec<job::Job>,
    scratch: TempDir,
}

impl Build {
    pub fn plan(options: &Options, environment: &Environment) -> Result<Self, Error> {
        options.check_files()?;
        let scratch = tempfile::Builder::new().prefix("ptxkit-").tempdir()?;
        let graph = action::Graph::new(options, environment.native_board);
        let jobs = job::jobs_for(&graph, options, environment, scratch.path())?;
        Ok(Self { jobs, scratch })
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

/// A name for the cache that depends on every part and on where each ends.
fn key_of<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// Waits for the lock that guards `path` between processes, and holds it until the result is dropped.
fn lock(path: &Path) -> io::Result<fs_err::File> {
    fs_err::create_dir_all(path.parent().unwrap_or(path))?;
    let file = fs_err::File::create(path.with_extension("lock"))?;
    file.file().lock()?;
    Ok(file)
}
