//! CCCL, which is Thrust, CUB and libcu++. Distributions have only its forerunners, so it comes through pip or conda.
//!
//! It has a folder of its own, so a toolchain gains it without being fetched again.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::{Stage, Thrust, on_path};
use walkdir::WalkDir;

use crate::conda::Client;
use crate::{Error, Progress, lock, run};

pub const THRUST: &str = "Thrust, CUB and libcu++";

// Each range is CCCL 3, up to the newest release that the conformance suites have passed on.
const FROM_PYPI: &str = "nvidia-cuda-cccl>=13,<13.3.6";
const FROM_CONDA: &str = "cccl>=3,<3.6";

/// pip's arguments that install the package alone into a folder, which follows them.
const PIP: &[&str] =
    &["install", "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", FROM_PYPI, "--target"];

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
    let pips = ["pip3", "pip"].into_iter().filter(|name| !on_path(name).is_empty()).map(|name| (name, None));
    for (client, conda) in pips.chain(Client::available().map(|conda| (conda.name(), Some(conda)))) {
        progress(Progress::FetchingCccl { client });
        let folder = work.join(client);
        let installed = match conda {
            Some(conda) => conda.install(&[FROM_CONDA.into()], &folder),
            None => run(Command::new(client).args(PIP).arg(&folder), "install the package").map(|_| folder),
        };
        match installed.and_then(|folder| headers_in(&folder).ok_or_else(|| Error::Incomplete(THRUST.into()))) {
            Ok(headers) => {
                include_our_dispatch(&headers)?;
                unmark_deduction_guides(&headers)?;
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
    const INCLUDE: &str =
        "\n#if __has_include(<ptxkit/thrust_dispatch.h>)\n#include <ptxkit/thrust_dispatch.h>\n#endif\n";
    rewrite(&headers.join("thrust/system/cuda/detail/cdp_dispatch.h"), |text| text + INCLUDE)
}

/// CCCL 3.2 marks some deduction guides as the host's alone, which clang 22 refuses.
fn unmark_deduction_guides(headers: &Path) -> io::Result<()> {
    let header = headers.join("cuda/std/string_view");
    let unmark = |text: String| text.replace("\n_CCCL_HOST basic_string_view(", "\nbasic_string_view(");
    if header.exists() { rewrite(&header, unmark) } else { Ok(()) }
}

fn rewrite(header: &Path, change: impl FnOnce(String) -> String) -> io::Result<()> {
    let text = fs::read_to_string(header)?;
    // A conda client makes hard links into its cache, which must not change.
    fs::remove_file(header)?;
    fs::write(header, change(text))
}

/// The folder for the include path, which each package and release has at another depth.
fn headers_in(installed: &Path) -> Option<PathBuf> {
    let folders = WalkDir::new(installed).into_iter().flatten().filter(|entry| entry.file_type().is_dir());
    folders.map(walkdir::DirEntry::into_path).find(|folder| Thrust::is_in(folder))
}
