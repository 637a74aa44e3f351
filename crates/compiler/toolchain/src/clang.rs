use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Chosen, Component, Error, LLVM_VERSION, Unpacked, variable};

/// A clang that exists, and the way to run it.
#[derive(Clone, Debug)]
pub struct Clang {
    program: PathBuf,
    /// The folder above the `bin` that really holds the program.
    prefix: PathBuf,
    identity: String,
    unpacked: Unpacked,
    chosen: Chosen,
}

impl Clang {
    /// `PTXKIT_CLANG`, else the one that `ptxkit setup` was pointed at, else an installed clang 19, else the one that
    /// `ptxkit setup` unpacked.
    pub fn find() -> Result<Self, Error> {
        Self::find_with(Unpacked::in_data_dir()?)
    }

    /// As [`Clang::find`], with another folder of unpacked packages.
    pub fn find_with(unpacked: Unpacked) -> Result<Self, Error> {
        let chosen = Chosen::in_data_dir()?;
        let first_of = |programs: Vec<PathBuf>| programs.into_iter().find_map(|it| Self::at(it, &unpacked, &chosen));
        if let Some(named) = variable("PTXKIT_CLANG").map(PathBuf::from) {
            let is_bare_name = named.components().count() == 1;
            let candidates = if is_bare_name { on_path(&named) } else { vec![named.clone()] };
            return first_of(candidates).ok_or(Error::BadClangVariable(named));
        }
        let mut candidates = Vec::from_iter(chosen.file(Component::Clang)?);
        candidates.extend(on_path(format!("clang-{LLVM_VERSION}")));
        candidates.push(format!("/usr/lib/llvm-{LLVM_VERSION}/bin/clang").into());
        candidates.push(unpacked.llvm_prefix().join("bin/clang"));
        first_of(candidates).ok_or(Error::Missing(Component::Clang))
    }

    /// A command that runs this clang, in which `-fuse-ld=lld` works.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        let lld_folder = self.unpacked.llvm_prefix().join("bin");
        let has_chosen_lld = self.chosen.link(Component::Lld).exists();
        let uses_unpacked_lld =
            !has_chosen_lld && !self.prefix.join("bin/ld.lld").exists() && lld_folder.join("ld.lld").exists();
        if has_chosen_lld {
            command.arg("-B").arg(self.chosen.folder());
        } else if uses_unpacked_lld {
            command.arg("-B").arg(lld_folder);
        }
        if uses_unpacked_lld || self.program.starts_with(self.unpacked.root()) {
            // Without this they would fail to start, or take another version's libLLVM from the system.
            let mut library_path = self.unpacked.library_dir().into_os_string();
            if let Some(inherited) = variable("LD_LIBRARY_PATH") {
                library_path.extend([":".into(), inherited]);
            }
            command.env("LD_LIBRARY_PATH", library_path);
        }
        if let Some(gcc_dir) = self.unpacked.gcc_dir() {
            command.arg(OsString::from_iter(["--gcc-install-dir=".into(), gcc_dir.into_os_string()]));
        }
        command
    }

    /// Text that changes whenever the compiler does, for cache keys.
    pub fn identity(&self) -> String {
        self.identity.clone()
    }

    /// The file that shows where `component` is.
    pub fn locate(&self, component: Component) -> Result<PathBuf, Error> {
        if component != Component::Clang
            && let Some(file) = self.chosen.file(component)?
        {
            return Ok(file);
        }
        let name = component.file_name();
        let in_prefixes =
            |folder| Vec::from([&self.prefix, &self.unpacked.llvm_prefix()].map(|it| it.join(folder).join(name)));
        let candidates = match component {
            Component::Clang => vec![self.program.clone()],
            Component::Lld => [in_prefixes("bin"), on_path(name)].concat(),
            Component::OpenMpRuntime => in_prefixes("lib"),
            Component::Libclc => {
                let prefixes = [self.unpacked.root().join("usr"), self.prefix.clone(), "/usr".into()];
                let files = ["lib", "lib64", "share"].map(|folder| format!("{folder}/clc/{name}"));
                let all = prefixes.iter().flat_map(|prefix| files.iter().map(|file| prefix.join(file)));
                let usable = |file: &PathBuf| match file.starts_with(self.unpacked.root()) {
                    true => file.is_file(),
                    false => is_bitcode_of_our_llvm(file),
                };
                all.into_iter().find(usable).into_iter().collect()
            }
        };
        candidates.into_iter().find(|file| file.is_file()).ok_or(Error::Missing(component))
    }

    fn at(program: PathBuf, unpacked: &Unpacked, chosen: &Chosen) -> Option<Self> {
        let real = fs::canonicalize(&program).ok()?;
        let file = fs::metadata(&real).ok().filter(|file| file.is_file() && file.mode() & 0o111 != 0)?;
        let links = Component::ALL.into_iter().filter_map(|component| fs::read_link(chosen.link(component)).ok());
        let links: String = links.map(|file| format!(" {}", file.display())).collect();
        Some(Self {
            program: std::path::absolute(program).ok()?,
            prefix: real.ancestors().nth(2)?.to_owned(),
            identity: format!("{} {} {}.{}{links}", real.display(), file.len(), file.mtime(), file.mtime_nsec()),
            unpacked: unpacked.clone(),
            chosen: chosen.clone(),
        })
    }
}

/// The programs of this name, apart from those that depend on the working folder.
pub fn on_path(name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    which::which_all_global(name).into_iter().flatten().filter(|program| program.is_absolute()).collect()
}

/// Every version of libclc installs the same file name, and later ones call NVIDIA's libdevice.
///
/// A bitcode file ends with its string table, in which the producer's version comes just before the triple.
pub fn is_bitcode_of_our_llvm(file: &Path) -> bool {
    let Ok(bitcode) = fs::read(file) else { return false };
    let triple = b"nvptx64-";
    let Some(end) = bitcode.windows(triple.len()).rposition(|window| window == triple) else { return false };
    String::from_utf8_lossy(&bitcode[end.saturating_sub(8)..end]).contains(&format!("{LLVM_VERSION}.1."))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn install(file: &Path) -> PathBuf {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "#!/bin/sh\n").unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        file.to_owned()
    }

    #[test]
    fn an_installed_clang_borrows_the_unpacked_lld_only_if_it_has_none() {
        let folder = tempfile::tempdir().unwrap();
        let unpacked = Unpacked::at(folder.path().join("un packed"));
        let lld = install(&unpacked.llvm_prefix().join("bin/ld.lld"));
        let clang =
            Clang::at(install(&folder.path().join("system/bin/clang")), &unpacked, &Chosen::at(folder.path().into()))
                .unwrap();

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
        let unpacked = Unpacked::at(folder.path().join("unpacked"));
        let program = install(&folder.path().join("bin/clang"));
        let identity = || Clang::at(program.clone(), &unpacked, &Chosen::at(folder.path().into())).unwrap().identity();
        let before = identity();
        assert_eq!(identity(), before);
        fs::write(&program, "#!/bin/sh\nexit 1\n").unwrap();
        assert_ne!(identity(), before);
    }

    #[test]
    fn libclc_of_another_version_is_not_taken() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (version, usable) in [("19.1.7", true), ("22.1.8", false), ("14.0.6", false)] {
            fs::write(&file, format!("BC.._Z3expf{version}nvptx64-unknown-nvidiaclllvm-link")).unwrap();
            assert_eq!(is_bitcode_of_our_llvm(file.path()), usable, "{version}");
        }
    }
}
