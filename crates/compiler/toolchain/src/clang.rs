use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use crate::{Component, Error, Store, Unpacked, VERSIONS, variable, version};

/// A clang that exists, and the way to run it.
#[derive(Clone, Debug)]
pub struct Clang {
    pub(crate) program: PathBuf,
    /// The folder above the `bin` that really holds the program.
    pub(crate) prefix: PathBuf,
    pub(crate) store: Store,
    identity: String,
    version: OnceLock<u32>,
}

impl Clang {
    /// The first of: `PTXKIT_CLANG`, the one that `ptxkit setup` was pointed at, the one that it fetched or fetched
    /// parts for, one on `PATH`, and one in Debian's folders.
    pub fn find() -> Result<Self, Error> {
        Self::find_with(&Store::in_data_dir()?)
    }

    /// As [`Clang::find`], with other fetched parts.
    pub fn find_with(store: &Store) -> Result<Self, Error> {
        if let Some(clang) = Self::named_by_user(store)? {
            return Ok(clang);
        }
        let at = |program| Self::at(program, store);
        let of_debian = |version| PathBuf::from(format!("/usr/lib/llvm-{version}/bin/clang"));
        let of_conda = store.conda.iter().map(|conda| conda.prefix().join("bin/clang"));
        let with_unpacked = store.unpacked.iter().flat_map(|unpacked| {
            let (own, version) = (unpacked.llvm_prefix().join("bin/clang"), unpacked.version());
            [own].into_iter().chain(on_path(format!("clang-{version}"))).chain([of_debian(version)])
        });
        let path = env::var_os("PATH").unwrap_or_default();
        let in_folder = |folder: PathBuf| {
            let numbered = VERSIONS.rev().find_map(|version| at(folder.join(format!("clang-{version}"))));
            numbered.or_else(|| at(folder.join("clang")).filter(Self::is_supported))
        };
        (of_conda.chain(with_unpacked).find_map(at))
            .or_else(|| env::split_paths(&path).filter(|folder| folder.is_absolute()).find_map(in_folder))
            .or_else(|| VERSIONS.rev().map(of_debian).find_map(at))
            .ok_or(Error::Missing(Component::Clang))
    }

    /// The one that `PTXKIT_CLANG` names, else the one that `ptxkit setup` was pointed at. No other may take its place.
    pub fn named_by_user(store: &Store) -> Result<Option<Self>, Error> {
        let Some(named) = variable("PTXKIT_CLANG").map(PathBuf::from) else {
            return Ok(store.chosen.file(Component::Clang)?.and_then(|program| Self::at(program, store)));
        };
        let is_bare_name = named.components().count() == 1;
        let candidates = if is_bare_name { on_path(&named) } else { vec![named.clone()] };
        let clang = candidates.into_iter().find_map(|program| Self::at(program, store));
        clang.map(Some).ok_or(Error::BadClangVariable(named))
    }

    /// The major version, such as 22. Only a wrapper is ever started for this, and the cache keeps its answer.
    pub fn major_version(&self) -> Result<u32, Error> {
        if let Some(&version) = self.version.get() {
            return Ok(version);
        }
        let version = version::asked_once(self.command(), &self.identity)?;
        Ok(*self.version.get_or_init(|| version))
    }

    /// Whether it is one of the [`VERSIONS`].
    pub fn is_supported(&self) -> bool {
        self.major_version().is_ok_and(|version| VERSIONS.contains(&version))
    }

    /// A command that runs this clang, in which `-fuse-ld=lld` works.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        let lld = self.locate(Component::Lld).ok();
        if self.store.chosen.link(Component::Lld).exists() {
            command.arg("-B").arg(self.store.chosen.folder());
        } else if let Some(folder) = lld.as_deref().and_then(Path::parent)
            && folder != self.prefix.join("bin")
            && self.is_fetched(folder)
        {
            command.arg("-B").arg(folder);
        }
        // Without this they would fail to start, or take another version's libLLVM from the system.
        let unpacked = [Some(&self.program), lld.as_ref()].map(|program| self.unpacked_with(program?));
        let mut folders = Vec::from_iter(unpacked.iter().flatten().map(|it| it.library_dir().into_os_string()));
        if !folders.is_empty() {
            folders.dedup();
            folders.extend(variable("LD_LIBRARY_PATH"));
            command.env("LD_LIBRARY_PATH", folders.join(OsStr::new(":")));
        }
        // conda's clang comes with a GCC installation of its own.
        if let Some(gcc_dir) = self.store.unpacked.iter().find_map(Unpacked::gcc_dir)
            && !self.prefix.join("conda-meta").exists()
        {
            command.arg(OsString::from_iter(["--gcc-install-dir=".into(), gcc_dir.into_os_string()]));
        }
        command
    }

    /// Text that changes whenever the compiler does, for cache keys.
    pub fn identity(&self) -> String {
        self.identity.clone()
    }

    /// Whether `ptxkit setup` fetched the file at `path`.
    fn is_fetched(&self, path: &Path) -> bool {
        self.unpacked_with(path).is_some() || self.store.conda.iter().any(|conda| path.starts_with(conda.prefix()))
    }

    fn unpacked_with(&self, file: &Path) -> Option<&Unpacked> {
        self.store.unpacked.iter().find(|unpacked| file.starts_with(unpacked.root()))
    }

    fn at(program: PathBuf, store: &Store) -> Option<Self> {
        let file = fs::metadata(&program).ok().filter(|file| file.is_file() && file.mode() & 0o111 != 0)?;
        let real = fs::canonicalize(&program).ok()?;
        // An unpacked clang needs its libraries, by whatever path it is named.
        let in_store = store.unpacked.iter().map(|unpacked| unpacked.llvm_prefix().join("bin/clang"));
        let mut in_store = in_store.filter(|own| fs::canonicalize(own).is_ok_and(|own| own == real));
        let program = std::path::absolute(in_store.next().unwrap_or(program)).ok()?;
        let links = Component::ALL.into_iter().filter_map(|part| fs::read_link(store.chosen.link(part)).ok());
        let links: String = links.map(|file| format!(" {}", file.display())).collect();
        // ccache stands in for several compilers, and tells them apart by the name that it is called by.
        let name = program.file_name()?.display();
        let mut clang = Self {
            identity: format!("{name} {} {} {}.{}{links}", real.display(), file.len(), file.mtime(), file.mtime_nsec()),
            version: version::shown_by_layout(&real).map_or_else(OnceLock::new, OnceLock::from),
            prefix: real.ancestors().nth(2)?.to_owned(),
            store: store.clone(),
            program,
        };
        // A fetched clang keeps the path by which the store knows it, even if the data folder is behind a link.
        if clang.is_fetched(&clang.program) {
            clang.prefix = clang.program.ancestors().nth(2)?.to_owned();
        }
        Some(clang)
    }
}

/// The programs of this name, apart from those that depend on the working folder.
pub fn on_path(name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    which::which_all_global(name).into_iter().flatten().filter(|program| program.is_absolute()).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::Chosen;

    pub fn install(file: &Path) -> PathBuf {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "#!/bin/sh\n").unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        file.to_owned()
    }

    fn store_in(folder: &Path, unpacked: Vec<Unpacked>) -> Store {
        Store { chosen: Chosen::at(folder.join("chosen")), conda: None, unpacked }
    }

    pub fn clang_in(folder: &Path, program: &str, unpacked: Vec<Unpacked>) -> Clang {
        Clang::at(install(&folder.join(program)), &store_in(folder, unpacked)).unwrap()
    }

    #[test]
    fn an_installed_clang_borrows_the_unpacked_lld_only_if_it_has_none() {
        let folder = tempfile::tempdir().unwrap();
        let unpacked = Unpacked::at(folder.path().join("un packed"), 22);
        let lld = install(&unpacked.llvm_prefix().join("bin/ld.lld"));
        let clang = clang_in(folder.path(), "system/bin/clang", vec![unpacked]);

        let command = clang.command();
        assert_eq!(command.get_args().collect::<Vec<_>>(), [Path::new("-B"), lld.parent().unwrap()]);
        assert_eq!(command.get_envs().count(), 1);

        install(&folder.path().join("system/bin/ld.lld"));
        let command = clang.command();
        assert_eq!((command.get_args().count(), command.get_envs().count()), (0, 0));
    }

    #[test]
    fn the_identity_follows_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let program = install(&folder.path().join("bin/clang"));
        let identity = || Clang::at(program.clone(), &store_in(folder.path(), Vec::new())).unwrap().identity();
        let before = identity();
        assert_eq!(identity(), before);
        fs::write(&program, "#!/bin/sh\nexit 1\n").unwrap();
        assert_ne!(identity(), before);
    }
}
