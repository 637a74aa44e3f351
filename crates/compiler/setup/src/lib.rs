//! Fetches the missing parts of the toolchain from the distribution or from conda-forge, and CCCL, without root.
//!
//! What is fetched is tried before anything can find it, all under a lock. So an interrupted run leaves nothing half
//! done, and a concurrent one waits and then finds its work done.
#![forbid(unsafe_code)]

mod apt;
mod choose;
mod conda;
mod from_apt;
mod from_conda;
mod survey;
mod thrust;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use ptxkit_toolchain::{Clang, Component, Lock, Store, VERSIONS, on_path};

pub use crate::choose::{choose, forget_choices};
pub use crate::survey::{Gap, Survey, build_trial_program};
pub use crate::thrust::{THRUST, setup_thrust};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Toolchain(#[from] ptxkit_toolchain::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Has apt's warnings.
    #[error("{0}apt has no clang from {oldest} to {newest}", oldest = VERSIONS.start(), newest = VERSIONS.end())]
    NotInApt(String),
    /// Has the reason why apt does not serve.
    #[error(
        "nothing can be fetched here: {0}, and none of micromamba, mamba, conda and pixi is on PATH. Do one of \
         these, and run `ptxkit setup` again:\n  \
         - Put one of those four on PATH. micromamba is a single file, and needs no root.\n  \
         - Load a module that has clang {oldest} to {newest} with the NVPTX back end, lld and libomp.\n  \
         - With root, on RHEL, Rocky or Fedora: dnf install clang lld libomp-devel gcc-c++",
        oldest = VERSIONS.start(),
        newest = VERSIONS.end()
    )]
    NoSource(String),
    #[error("cannot take {} as {component}: {reason}", place.display())]
    Unfit { place: PathBuf, component: Component, reason: String },
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("cannot {task}:\n{}", messages.trim_end())]
    Failed { task: &'static str, messages: String },
    #[error("the packages were fetched, but these are still missing: {0}")]
    Incomplete(String),
    #[error(
        "{failures}Run `ptxkit setup` again with a working pip or conda. Or get CCCL 3 yourself (PyPI's \
         nvidia-cuda-cccl, or conda-forge's cccl), and make {} a link to the folder that holds thrust/version.h",
        place.display()
    )]
    NoCccl { failures: String, place: PathBuf },
}

/// What is going on, for a progress display.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    WaitingForAnotherSetup,
    ReadingPackageLists,
    Downloading { packages: usize, percent: u8 },
    Unpacking { package: &'a str, done: usize, total: usize },
    FetchingFromConda { client: &'a str },
    FetchingCccl { client: &'a str },
}

/// Makes the toolchain complete: through apt if that has a supported clang, and else through a client of conda-forge.
pub fn setup(progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    if Survey::of(&Store::in_data_dir()?)?.is_complete() {
        return Ok(());
    }
    let lock = lock(&Store::folder()?.join("llvm"), progress)?;
    let store = Store::in_data_dir()?;
    if Survey::of(&store)?.is_complete() {
        return Ok(());
    }
    // What is fetched now replaces what was fetched before, so it has to supply all that the system lacks.
    let lacking = Survey::of(&store.without_fetched())?;
    let is_named = Clang::named_by_user(&store)?.is_some();
    let mut refusal = Error::NoSource("there is no apt-get".into());
    if !on_path("apt-get").is_empty() {
        let lacking = if is_named || lacking.has_nvptx { &lacking } else { &Survey::of_nothing() };
        match from_apt::fetch(lacking, &store, &lock, progress) {
            Err(error @ Error::NotInApt(_)) => refusal = Error::NoSource(error.to_string()),
            outcome => return outcome,
        }
    }
    if conda::Client::available().next().is_none() {
        return Err(refusal);
    }
    // conda-forge's C++ headers serve only its own clang.
    let keeps_clang = is_named || lacking.has_nvptx && lacking.has_cxx_headers;
    let lacking = if keeps_clang { lacking } else { Survey::of_nothing() };
    // With nothing to fetch, the gaps that remain are those of the user's own clang.
    if lacking.missing.is_empty() { Ok(()) } else { from_conda::fetch(&lacking, &store, progress) }
}

/// Fails unless what has been fetched makes a toolchain that works. The trial program is built in `work`.
fn check(store: &Store, work: &Path) -> Result<(), Error> {
    match Survey::of(store)? {
        ref survey @ Survey { clang: Some(ref clang), .. } if survey.is_complete() => build_trial_program(clang, work),
        survey => Err(Error::Incomplete(survey.to_string())),
    }
}

/// Takes the lock of `home`, and says so if that means waiting.
fn lock(home: &Path, progress: &mut dyn FnMut(Progress)) -> io::Result<Lock> {
    if let Some(lock) = Lock::try_take(home)? {
        return Ok(lock);
    }
    progress(Progress::WaitingForAnotherSetup);
    Lock::take(home)
}

fn output_of(command: &mut Command) -> Result<Output, Error> {
    log::debug!("running {command:?}");
    command.stdin(Stdio::null()).output().map_err(|cause| cannot_start(command, cause))
}

/// The standard output of a command that has to succeed.
fn run(command: &mut Command, task: &'static str) -> Result<String, Error> {
    let output = output_of(command)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::Failed { task, messages: String::from_utf8_lossy(&output.stderr).into_owned() }),
    }
}

fn cannot_start(command: &Command, cause: io::Error) -> Error {
    Error::Start { program: command.get_program().display().to_string(), cause }
}
