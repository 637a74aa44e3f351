//! Where the linker and the libraries that go with a clang are.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{Clang, Component, Error, Unpacked, VERSIONS, on_path};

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

    /// The folder that holds the `omp.h` of libomp's own version. Its constants differ between versions.
    pub fn openmp_headers(&self) -> Result<PathBuf, Error> {
        self.omp_h_for(&self.locate(Component::Libomp)?).ok_or(Error::Missing(Component::Libomp))
    }

    /// The flag and the folder by which this clang finds that `omp.h`, unless it does so by itself.
    pub fn search_for_omp_h(&self) -> Option<[OsString; 2]> {
        let (folder, own) = (self.openmp_headers().ok()?, self.own_headers(&self.prefix)?);
        // The folder goes first only to hide another version's `omp.h`, and never if it would hide clang's own headers.
        let hides_another = own.join("omp.h").exists() && !folder.join("stddef.h").exists();
        (folder != own).then(|| [if hides_another { "-isystem" } else { "-idirafter" }.into(), folder.into()])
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
        // Debian may pair a clang with the libraries of another version.
        let unpacked = self.store.unpacked.iter().flat_map(|unpacked| {
            let others = VERSIONS.rev().filter(|&version| version != unpacked.version());
            let others = others.map(|version| Unpacked::at(unpacked.root().into(), version).llvm_prefix());
            [unpacked.root().join("usr"), unpacked.llvm_prefix()].into_iter().chain(others)
        });
        [self.prefix.clone()].into_iter().chain(conda).chain(unpacked)
    }

    /// LLVM installs `omp.h` among clang's own headers, or in `include` if libomp was built alone.
    fn omp_h_for(&self, libomp: &Path) -> Option<PathBuf> {
        let in_prefix = |prefix: &Path| {
            let of_clangs = entries(&prefix.join("lib/clang")).into_iter().rev().map(|folder| folder.join("include"));
            Vec::from_iter(self.own_headers(prefix).into_iter().chain(of_clangs).chain([prefix.join("include")]))
        };
        let is_of_a_version = |prefix: &&Path| prefix.file_name().is_some_and(|it| it.as_bytes().starts_with(b"llvm-"));
        let real = fs::canonicalize(libomp).ok()?;
        let folders = match real.ancestors().nth(2).filter(is_of_a_version) {
            // Debian 12's libomp.so for clang 22 is a link into `llvm-19`.
            Some(prefix) if fs::canonicalize(libomp.ancestors().nth(2)?).ok()? != prefix => in_prefix(prefix),
            // Fedora has the library in `/usr/lib64/llvm22/lib64`, and clang's headers under `/usr/lib`.
            _ => {
                let shared = libomp.ancestors().nth(4).and_then(|prefix| self.own_headers(prefix));
                prefixes_of(libomp).flat_map(in_prefix).chain(shared).collect()
            }
        };
        folders.into_iter().find(|folder| folder.join("omp.h").is_file())
    }

    /// Where a clang of this version has its own headers, if it is installed under `prefix`.
    fn own_headers(&self, prefix: &Path) -> Option<PathBuf> {
        Some(prefix.join(format!("lib/clang/{}/include", self.major_version().ok()?)))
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
        assert_eq!(clang.search_for_omp_h(), None);
    }

    #[test]
    fn a_libomp_of_another_version_serves_only_with_its_own_header() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().canonicalize().unwrap().join(name);
        install(&path("lib/llvm-22/lib/clang/22/include/omp.h"));
        let older = install(&path("lib/llvm-19/lib/libomp.so.5"));
        std::os::unix::fs::symlink(older, path("lib/llvm-22/lib/libomp.so")).unwrap();
        let clang = clang_in(&path(""), "lib/llvm-22/bin/clang", vec![Unpacked::at(path("fetched"), 22)]);
        assert!(matches!(clang.locate(Component::Libomp), Err(Error::Missing(_))));

        let fetched = install(&path("fetched/usr/lib/llvm-19/lib/libomp.so"));
        install(&path("fetched/usr/lib/llvm-19/lib/clang/19/include/omp.h"));
        assert_eq!(clang.locate(Component::Libomp).unwrap(), fetched);
        let headers = path("fetched/usr/lib/llvm-19/lib/clang/19/include");
        assert_eq!(clang.search_for_omp_h(), Some(["-isystem".into(), headers.into()]));
    }
}
