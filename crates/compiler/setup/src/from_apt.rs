//! The toolchain, or the parts that a clang lacks, from the distribution's packages.
//!
//! They are unpacked into a staging folder, tried there, and only then renamed into place.

use std::io;
use std::path::Path;

use fs_err as fs;
use ptxkit_toolchain::{Component, Lock, Stage, Store, Unpacked, VERSIONS};

use crate::apt::{self, Apt};
use crate::{Error, Progress, Survey, check};

/// How the names start of the packages that hold LLVM's libraries for programs. Others link into their folders, so
/// they are fetched even if the system has them.
const LIBRARY_PREFIXES: [&str; 4] = ["libomp", "libc++", "libunwind-", "llvm-libunwind"];

/// Makes a folder that holds all that the system is `lacking`.
pub(crate) fn fetch(
    lacking: &Survey,
    store: &Store,
    lock: &Lock,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    let apt = Apt::update(&Store::folder()?.join("apt.partial"), progress)?;
    let version = version_for(lacking, &apt)?;
    let home = Unpacked::within(&Store::folder()?, version);
    lock.replace(home.root(), |Stage { work, product }| {
        let staged = Unpacked::at(product.clone(), version);
        fs::create_dir_all(staged.root())?;
        download_and_unpack(&apt, &packages_for(lacking, &home, &apt)?, staged.root(), progress)?;
        point_gcc_links_at_system(&staged)?;
        check(&Store { unpacked: vec![staged], ..store.without_fetched() }, work)
    })
}

/// The version of the clang that is at hand if apt has it, and else the newest that is supported.
fn version_for(lacking: &Survey, apt: &Apt) -> Result<u32, Error> {
    let at_hand = lacking.clang.as_ref().map(|clang| clang.major_version()).transpose()?;
    for version in at_hand.filter(|version| VERSIONS.contains(version)).into_iter().chain(VERSIONS.rev()) {
        if apt.dependencies_of(&format!("clang-{version}"))?.is_some() {
            return Ok(version);
        }
    }
    Err(Error::NotInApt(apt.update_messages().to_owned()))
}

/// The packages for a new `home`, with the libraries that they need and the system does not have.
fn packages_for(lacking: &Survey, home: &Unpacked, apt: &Apt) -> Result<Vec<String>, Error> {
    let (version, prefix) = (home.version(), home.llvm_prefix());
    let clang = format!("clang-{version}");
    let (mut programs, mut libraries) = (Vec::new(), Vec::new());
    for component in lacking.missing_or_in(&[prefix.join("bin"), prefix.join("lib"), home.library_dir()]) {
        match component {
            Component::Lld => programs.push(format!("lld-{version}")),
            Component::Libomp => {
                add_library(headers_package("libomp", "libomp5-", version, apt)?, apt, &mut libraries)?
            }
            Component::Libcxx => {
                add_library(headers_package("libc++", "libc++1-", version, apt)?, apt, &mut libraries)?
            }
            Component::Clang => programs.push(clang.clone()),
        }
    }
    if !lacking.has_cxx_headers {
        // The headers come as a dependency of clang, in the version that the distribution pairs it with.
        programs.push(clang);
    }
    Ok([libraries, apt.needed_to_install(&programs)?].concat())
}

fn add_library(package: String, apt: &Apt, packages: &mut Vec<String>) -> Result<(), Error> {
    if packages.contains(&package) {
        return Ok(());
    }
    let mut needed = apt.dependencies_of(&package)?.unwrap_or_default();
    needed.retain(|name| LIBRARY_PREFIXES.iter().any(|prefix| name.starts_with(prefix)));
    packages.push(package);
    needed.into_iter().try_for_each(|name| add_library(name, apt, packages))
}

/// The package with the headers of `name`, whose shared library's package starts with `library`. Debian 12 pairs LLVM
/// 22's headers with 19's libraries, which lack functions that they call and give their constants other meanings. So this
/// takes the headers of the library's own version.
fn headers_package(name: &str, library: &str, version: u32, apt: &Apt) -> Result<String, Error> {
    let needed = apt.dependencies_of(&format!("{name}-{version}-dev"))?.unwrap_or_default();
    let of_library = needed.iter().find_map(|package| package.strip_prefix(library)?.parse().ok());
    Ok(format!("{name}-{}-dev", of_library.unwrap_or(version)))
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

/// GCC's `libstdc++.so` and its like are links to libraries that the system has and we did not fetch. Left
/// dangling, they would silently make the linker take the static libraries.
fn point_gcc_links_at_system(staged: &Unpacked) -> io::Result<()> {
    let Some(gcc_dir) = staged.gcc_dir() else { return Ok(()) };
    let system_libraries = Unpacked::at("/".into(), staged.version()).library_dir();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dangling_gcc_links_lead_to_the_system_libraries() {
        let folder = tempfile::tempdir().unwrap();
        let staged = Unpacked::at(folder.path().into(), 22);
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
