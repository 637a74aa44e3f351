//! Fetches the missing parts of the toolchain from the distribution's packages, and CCCL, without root.
//!
//! Packages are unpacked into a staging folder, tried there, and only then renamed into place, all under a lock. So
//! an interrupted run leaves nothing half done, and a concurrent one waits and then finds its work done.
#![forbid(unsafe_code)]

mod apt;
mod choose;
mod survey;
mod thrust;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use fs_err as fs;
use ptxkit_toolchain::{Clang, Component, Lock, Stage, Unpacked};

use crate::apt::Apt;
pub use crate::choose::{choose, forget_choices};
pub use crate::survey::{Gap, Survey, build_trial_program};
pub use crate::thrust::{THRUST, setup_thrust};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Toolchain(#[from] ptxkit_toolchain::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("nothing can be fetched here, since this machine has no apt-get")]
    NoApt,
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
    FetchingCccl { client: &'a str },
}

/// Makes the toolchain complete.
pub fn setup(progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    let home = Unpacked::in_data_dir()?;
    if !Survey::of(&home)?.is_complete() {
        let lock = lock(home.root(), progress)?;
        if !Survey::of(&home)?.is_complete() {
            lock.replace(home.root(), |stage| fetch(stage, progress))?;
        }
    }
    Ok(())
}

/// Makes a folder that holds everything the system lacks.
fn fetch(Stage { work, product }: &Stage, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    let staged = Unpacked::at(product.clone());
    fs::create_dir_all(staged.root())?;
    let lacking = Survey::of(&staged)?;
    let apt = Apt::update(&work.join("apt"), progress)?;
    download_and_unpack(&apt, &apt.packages_for(&lacking)?, staged.root(), progress)?;
    point_gcc_links_at_system(&staged)?;

    let result = Survey::of(&staged)?;
    if !result.is_complete() {
        return Err(Error::Incomplete(result.to_string()));
    }
    build_trial_program(&Clang::find_with(staged)?, work)
}

fn download_and_unpack(
    apt: &Apt,
    packages: &[String],
    root: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    log::info!("fetching {}", packages.join(" "));
    let archives = apt.download(packages, |percent| {
        progress(Progress::Downloading { packages: packages.len(), percent });
    })?;
    for (done, archive) in archives.iter().enumerate() {
        let name = archive.file_name().unwrap_or_default().to_string_lossy();
        let package = name.split('_').next().unwrap_or_default();
        progress(Progress::Unpacking { package, done, total: archives.len() });
        apt::unpack(archive, root)?;
    }
    Ok(())
}

/// Takes the lock of `home`, and says so if that means waiting.
fn lock(home: &Path, progress: &mut dyn FnMut(Progress)) -> io::Result<Lock> {
    if let Some(lock) = Lock::try_take(home)? {
        return Ok(lock);
    }
    progress(Progress::WaitingForAnotherSetup);
    Lock::take(home)
}

/// GCC's `libstdc++.so` and its like are links to libraries that the system has and we did not fetch. Left
/// dangling, they would silently make the linker take the static libraries.
fn point_gcc_links_at_system(staged: &Unpacked) -> io::Result<()> {
    let Some(gcc_dir) = staged.gcc_dir() else { return Ok(()) };
    let system_libraries = Unpacked::at("/".into()).library_dir();
    for entry in fs::read_dir(gcc_dir)? {
        let link = entry?.path();
        if link.is_symlink() && !link.exists() {
            let library = fs::read_link(&link)?;
            fs::remove_file(&link)?;
            fs::os::unix::fs::symlink(system_libraries.join(library.file_name().unwrap_or_default()), &link)?;
        }
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dangling_gcc_links_lead_to_the_system_libraries() {
        let folder = tempfile::tempdir().unwrap();
        let staged = Unpacked::at(folder.path().into());
        let multiarch = staged.library_dir().file_name().unwrap().to_owned();
        let gcc_dir = folder.path().join("usr/lib/gcc").join(&multiarch).join("12");
        fs::create_dir_all(&gcc_dir).unwrap();
        fs::write(gcc_dir.join("libgcc.a"), "").unwrap();
        fs::os::unix::fs::symlink("libgcc.a", gcc_dir.join("whole.a")).unwrap();
        fs::os::unix::fs::symlink("../../../any/libstdc++.so.6", gcc_dir.join("libstdc++.so")).unwrap();

        point_gcc_links_at_system(&staged).unwrap();
        let expected = Path::new("/usr/lib").join(multiarch).join("libstdc++.so.6");
        assert_eq!(fs::read_link(gcc_dir.join("libstdc++.so")).unwrap(), expected);
        assert_eq!(fs::read_link(gcc_dir.join("whole.a")).unwrap(), Path::new("libgcc.a"));
    }
}
