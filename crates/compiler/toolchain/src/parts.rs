//! Where the linker and the libraries that go with a clang are.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Clang, Component, Error, on_path};

/// LLVM's C++ library, as it is installed.
#[derive(Debug)]
pub struct Libcxx {
    /// The folders of headers, in the order in which they are searched.
    pub headers: Vec<PathBuf>,
    /// The folder that the linker takes it from.
    pub link_dir: PathBuf,
    /// The folder that programs load it from.
    pub run_dir: PathBuf,
}

impl Clang {
    /// The file that shows where `component` is: the chosen one, else clang's own, else a fetched one.
    pub fn locate(&self, component: Component) -> Result<PathBuf, Error> {
        if component != Component::Clang
            && let Some(file) = self.store.chosen.file(component)?
        {
            return Ok(file);
        }
        let name = component.file_name();
        let mut libraries = self.prefixes().flat_map(|prefix| library_dirs(&prefix)).map(|folder| folder.join(name));
        let found = match component {
            Component::Clang => Some(self.program.clone()),
            Component::Lld => {
                let mut installed = self.prefixes().map(|prefix| prefix.join("bin").join(name));
                installed.find(|file| file.is_file()).or_else(|| on_path(name).into_iter().next())
            }
            Component::Libomp => libraries.find(|file| file.is_file() && self.omp_h_for(file).is_some()),
            Component::Libcxx => libraries.find(|file| file.is_file() && !libcxx_headers_for(file).is_empty()),
        };
        found.ok_or(Error::Missing(component))
    }

    /// The folder that holds libomp's `omp.h`. It may hold other headers too, so it belongs last in the search.
    pub fn openmp_headers(&self) -> Result<PathBuf, Error> {
        self.omp_h_for(&self.locate(Component::Libomp)?).ok_or(Error::Missing(Component::Libomp))
    }

    pub fn libcxx(&self) -> Result<Libcxx, Error> {
        let file = self.locate(Component::Libcxx)?;
        // `libc++.so` is a linker script. The library that it names finds libc++abi in the folder where it really lies.
        let library = fs::canonicalize(file.with_extension("so.1")).unwrap_or_else(|_| file.clone());
        let [link_dir, run_dir] = [&file, &library].map(|file| file.parent().unwrap_or(file).to_owned());
        let libcxx = Libcxx { headers: libcxx_headers_for(&file), link_dir, run_dir };
        Some(libcxx).filter(|libcxx| !libcxx.headers.is_empty()).ok_or(Error::Missing(Component::Libcxx))
    }

    /// The folders that hold a `bin` or a `lib` of LLVM's, clang's own first.
    fn prefixes(&self) -> impl Iterator<Item = PathBuf> {
        let conda = self.store.conda.iter().map(|conda| conda.prefix().to_owned());
        // Debian may pair a clang with another version's libc++, which has links in `usr`.
        let unpacked = self.store.unpacked.iter().flat_map(|it| [it.llvm_prefix(), it.root().join("usr")]);
        [self.prefix.clone()].into_iter().chain(conda).chain(unpacked)
    }

    /// LLVM installs `omp.h` among clang's own headers, or in `include` if libomp was built alone.
    fn omp_h_for(&self, libomp: &Path) -> Option<PathBuf> {
        let own = self.major_version().map(|version| self.prefix.join(format!("lib/clang/{version}/include")));
        let beside = prefixes_of(libomp).flat_map(|prefix| {
            let of_clangs = entries(&prefix.join("lib/clang")).into_iter().rev().map(|folder| folder.join("include"));
            of_clangs.chain([prefix.join("include")])
        });
        own.into_iter().chain(beside).find(|folder| folder.join("omp.h").is_file())
    }
}

/// LLVM's own builds put the runtimes in a folder that is named for the target, and so does Debian.
fn library_dirs(prefix: &Path) -> Vec<PathBuf> {
    let plain = ["lib", "lib64"].map(|name| prefix.join(name));
    plain.iter().cloned().chain(plain.iter().flat_map(|folder| for_this_machine(folder))).collect()
}

/// The folders that a library in one of [`library_dirs`] may be installed under, the nearest first.
fn prefixes_of(library: &Path) -> impl Iterator<Item = &Path> {
    library.ancestors().skip(2).take(2)
}

/// `__config_site` may lie apart from the other headers, in a folder that is named for the target.
fn libcxx_headers_for(library: &Path) -> Vec<PathBuf> {
    let mut includes = prefixes_of(library).map(|prefix| prefix.join("include"));
    let Some(include) = includes.find(|include| include.join("c++/v1/__config").is_file()) else { return Vec::new() };
    let folders = for_this_machine(&include).into_iter().chain([include]).map(|folder| folder.join("c++/v1"));
    folders.filter(|folder| folder.is_dir()).collect()
}

/// The entries of `folder` that have a name such as `x86_64-unknown-linux-gnu`.
fn for_this_machine(folder: &Path) -> Vec<PathBuf> {
    let names = ["unknown-linux-gnu", "pc-linux-gnu", "linux-gnu", "redhat-linux-gnu"];
    let paths = names.map(|rest| folder.join(format!("{}-{rest}", std::env::consts::ARCH)));
    paths.into_iter().filter(|path| path.is_dir()).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use std::env::consts::ARCH;

    use super::*;
    use crate::clang::tests::{clang_in, install};

    #[test]
    fn the_libraries_of_llvms_own_layout_are_found() {
        let folder = tempfile::tempdir().unwrap();
        let path =
            |name: &str| folder.path().join(name.replace("TRIPLE", "ARCH-unknown-linux-gnu").replace("ARCH", ARCH));
        for file in ["lib/TRIPLE/libomp.so", "lib/TRIPLE/libc++.so", "lib/clang/21/include/stddef.h"] {
            install(&path(file));
        }
        let clang = clang_in(folder.path(), "bin/clang-21", Vec::new());
        for component in [Component::Libomp, Component::Libcxx] {
            assert!(matches!(clang.locate(component), Err(Error::Missing(_))), "{component} has no headers yet");
        }

        for file in ["lib/clang/21/include/omp.h", "include/c++/v1/__config", "include/TRIPLE/c++/v1/__config_site"] {
            install(&path(file));
        }
        assert_eq!(clang.locate(Component::Libomp).unwrap(), path("lib/TRIPLE/libomp.so"));
        assert_eq!(clang.openmp_headers().unwrap(), path("lib/clang/21/include"));
        let libcxx = clang.libcxx().unwrap();
        assert_eq!(libcxx.headers, [path("include/TRIPLE/c++/v1"), path("include/c++/v1")]);
        assert_eq!(libcxx.link_dir, path("lib/TRIPLE"));
    }
}
