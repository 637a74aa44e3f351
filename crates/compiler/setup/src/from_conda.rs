//! The toolchain, or the parts that a clang lacks, from conda-forge.

use std::path::Path;

use fs_err as fs;
use ptxkit_toolchain::{Component, CondaEnvironment, Store, VERSIONS, replace_link};

use crate::conda::Client;
use crate::{Error, Progress, Survey, check};

/// Tries each client that is on `PATH`, until one gives what the system is `lacking`. If none does, the environment
/// that was there before stays.
pub(crate) fn fetch(lacking: &Survey, store: &Store, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    let folder = Store::folder()?;
    let environment = CondaEnvironment::within(&folder);
    let packages = packages_for(lacking, environment.prefix())?;
    let [files, work] = ["conda-packages", "conda.partial"].map(|name| folder.join(name));
    let (link, older) = (environment.prefix(), work.join("older"));
    let older_prefix = fs::read_link(link).ok().filter(|_| link.exists());

    remove(&work)?;
    fs::create_dir_all(&work)?;
    if older_prefix.is_some() {
        fs::remove_file(link)?;
        fs::rename(&files, &older)?;
    }
    let mut failures = String::new();
    for client in Client::available() {
        progress(Progress::FetchingFromConda { client: client.name() });
        log::info!("fetching {}", packages.join(" "));
        remove(&files)?;
        let outcome = client.install(&packages, &files).and_then(|prefix| {
            let trial = CondaEnvironment::within(&work);
            replace_link(&prefix, trial.prefix())?;
            check(&Store { conda: Some(trial), ..store.without_fetched() }, &work)?;
            Ok(replace_link(&prefix, link)?)
        });
        match outcome {
            Ok(()) => return Ok(remove(&work)?),
            Err(error) => failures += &format!("{}: {error}\n", client.name()),
        }
    }
    remove(&files)?;
    if let Some(prefix) = older_prefix {
        fs::rename(&older, &files)?;
        replace_link(&prefix, link)?;
    }
    remove(&work)?;
    Err(Error::Failed { task: "fetch the toolchain from conda-forge", messages: failures })
}

/// The packages for the environment that replaces the one at `prefix`. The solver takes the newest version of each.
/// `clangxx` brings the C and C++ headers with it.
fn packages_for(lacking: &Survey, prefix: &Path) -> Result<Vec<String>, Error> {
    let (oldest, newest) = (VERSIONS.start(), *VERSIONS.end());
    let supported = format!(">={oldest},<{}", newest + 1);
    let clang = lacking.clang.as_ref().map(|clang| clang.major_version()).transpose()?.unwrap_or(newest);
    let package = |component: &Component| match component {
        // lld reads the bitcode of an older clang, and not that of a newer one.
        Component::Lld => format!("lld>={oldest},<{}", clang.max(newest) + 1),
        Component::Libomp => format!("llvm-openmp{supported}"),
        // libc++'s headers need a clang that is nearly as new as they are.
        Component::Libcxx => format!("libcxx-devel<{}", clang + 1),
        Component::Clang => format!("clangxx{supported}"),
    };
    Ok(lacking.missing_or_in(&[prefix.join("bin"), prefix.join("lib")]).iter().map(package).collect())
}

fn remove(folder: &Path) -> std::io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}
