//! CCCL, which is Thrust, CUB and libcu++. Distributions have only its forerunners, so it comes through pip or conda.
//!
//! It has a folder of its own, so a toolchain gains it without being fetched again.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::{Stage, Thrust};
use walkdir::WalkDir;

use crate::{Error, Progress, lock, run};

pub const THRUST: &str = "Thrust, CUB and libcu++";

// Each range is CCCL 3, up to the newest release that the conformance suites have passed on.
const FROM_PYPI: &str = "nvidia-cuda-cccl>=13,<13.3.6";
const FROM_CONDA: &str = "cccl>=3,<3.6";

/// The arguments that install the package alone into a folder, which follows them.
const PIP: &[&str] =
    &["install", "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", FROM_PYPI, "--target"];
const CONDA: &[&str] = &[
    "create",
    "--quiet",
    "--yes",
    "--no-deps",
    "--override-channels",
    "--channel=conda-forge",
    FROM_CONDA,
    "--prefix",
];

/// The clients, in the order in which they are tried.
const CLIENTS: [(&str, &[&str]); 5] =
    [("pip3", PIP), ("pip", PIP), ("micromamba", CONDA), ("mamba", CONDA), ("conda", CONDA)];

/// Fetches the headers unless they are there, and returns their folder.
pub fn setup_thrust(progress: &mut dyn FnMut(Progress)) -> Result<PathBuf, Error> {
    let home = Thrust::in_data_dir()?;
    if home.include_dir().is_none() {
        let lock = lock(home.root(), progress)?;
        if home.include_dir().is_none() {
            lock.replace(home.root(), |stage| fetch(stage, progress))?;
        }
    }
    home.include_dir().ok_or_else(|| Error::Incomplete(THRUST.into()))
}

/// Tries each client that is on `PATH` until one gives the headers.
fn fetch(Stage { work, product }: &Stage, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    let mut failures = String::new();
    for (client, arguments) in CLIENTS.into_iter().filter(|(client, _)| is_on_path(client)) {
        progress(Progress::FetchingCccl { client });
        let installed = work.join(client);
        let outcome = run(Command::new(client).args(arguments).arg(&installed), "install the package");
        match outcome.and_then(|_| headers_in(&installed).ok_or_else(|| Error::Incomplete(THRUST.into()))) {
            Ok(headers) => {
                include_our_dispatch(&headers)?;
                fs::create_dir_all(product)?;
                return Ok(fs::rename(headers, Thrust::at(product.clone()).place_of_headers())?);
            }
            Err(error) => failures += &format!("{client}: {error}\n"),
        }
    }
    if failures.is_empty() {
        failures = "neither pip nor a conda client is on PATH\n".into();
    }
    Err(Error::NoCccl { failures, place: Thrust::in_data_dir()?.place_of_headers() })
}

/// Has Thrust's choice between its parallel and serial forms followed by ours, whose file says why.
fn include_our_dispatch(headers: &Path) -> io::Result<()> {
    let header = headers.join("thrust/system/cuda/detail/cdp_dispatch.h");
    let text = fs::read_to_string(&header)?;
    // A conda client makes hard links into its cache, which must not change.
    fs::remove_file(&header)?;
    fs::write(
        &header,
        text + "\n#if __has_include(<ptxkit/thrust_dispatch.h>)\n#include <ptxkit/thrust_dispatch.h>\n#endif\n",
    )
}

fn is_on_path(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

/// The folder for the include path, which each package and release has at another depth.
fn headers_in(installed: &Path) -> Option<PathBuf> {
    let folders = WalkDir::new(installed).into_iter().flatten().filter(|entry| entry.file_type().is_dir());
    folders.map(walkdir::DirEntry::into_path).find(|folder| Thrust::is_in(folder))
}
