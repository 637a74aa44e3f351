//! What the system and the fetched parts provide between them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::{self as toolchain, Clang, Component, Store};

use crate::{Error, output_of, run};

pub struct Survey {
    pub clang: Option<Clang>,
    pub found: Vec<(Component, PathBuf)>,
    pub missing: Vec<Component>,
    /// False also if there is no clang to ask.
    pub has_cxx_headers: bool,
    /// Whether clang was built with the NVPTX back end. False also if there is no clang.
    pub has_nvptx: bool,
}

/// A missing piece, as the user is told of it.
pub struct Gap {
    pub name: String,
    pub adds: &'static str,
    /// For a machine on which it cannot be fetched.
    pub remedy: &'static str,
    /// Whether nothing needs it but a flag that few builds have.
    pub is_optional: bool,
}

impl Survey {
    pub fn of(store: &Store) -> Result<Self, Error> {
        let clang = match Clang::find_with(store) {
            Err(toolchain::Error::Missing(_)) => return Ok(Self::of_nothing()),
            other => other?,
        };
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for component in Component::ALL {
            let headers = match component {
                Component::Libomp => clang.openmp_headers().map(drop),
                Component::Libcxx => clang.libcxx().map(drop),
                _ => Ok(()),
            };
            match headers.and_then(|()| clang.locate(component)) {
                Err(toolchain::Error::Missing(_)) => missing.push(component),
                other => found.push((component, other?)),
            }
        }
        let probe = output_of(clang.command().args(["-fsyntax-only", "-include", "cstdlib", "-xc++", "/dev/null"]))?;
        let targets = output_of(clang.command().arg("-print-targets"))?.stdout;
        let has_nvptx = String::from_utf8_lossy(&targets).contains("nvptx64");
        Ok(Self { clang: Some(clang), found, missing, has_cxx_headers: probe.status.success(), has_nvptx })
    }

    pub(crate) fn of_nothing() -> Self {
        let missing = Component::ALL.into();
        Self { clang: None, found: Vec::new(), missing, has_cxx_headers: false, has_nvptx: false }
    }

    pub fn is_complete(&self) -> bool {
        self.gaps().next().is_none()
    }

    /// Whether it builds CUDA and whole programs.
    pub fn is_usable(&self) -> bool {
        let is_library = |component: &Component| matches!(component, Component::Libomp | Component::Libcxx);
        self.missing.iter().all(is_library) && self.has_cxx_headers && self.has_nvptx
    }

    /// What is missing, and what `folders` hold. They are about to be replaced, and another clang or a built program may
    /// depend on what is in them.
    pub(crate) fn missing_or_in(&self, folders: &[PathBuf]) -> Vec<Component> {
        let is_held = |component: &Component| folders.iter().any(|folder| folder.join(component.file_name()).exists());
        Component::ALL.into_iter().filter(|component| self.missing.contains(component) || is_held(component)).collect()
    }

    /// Each part that was found, and its name. A program's name has the version that the program itself reports.
    pub fn named_parts(&self) -> impl Iterator<Item = (String, &Path)> {
        self.found.iter().map(|(component, file)| {
            let version = self.clang.as_ref().and_then(|clang| reported_version(clang, *component, file));
            (version.map_or(component.to_string(), |version| format!("{component} {version}")), file.as_path())
        })
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let of_component = |&component: &Component| {
            let (adds, remedy) = match component {
                Component::Lld => ("linking CUDA and OpenMP programs, and the JIT", "ptxkit setup --lld PLACE"),
                Component::Libomp => ("OpenMP (-fopenmp)", "ptxkit setup --openmp PLACE"),
                Component::Libcxx => ("-stdlib=libc++", "ptxkit setup --libcxx PLACE"),
                Component::Clang => ("compiling, and the CPU device's JIT", "ptxkit setup --clang PLACE"),
            };
            Gap { name: component.to_string(), adds, remedy, is_optional: component == Component::Libcxx }
        };
        let of_clang = |has_it: bool, name: &str, adds, remedy| {
            (self.clang.is_some() && !has_it).then(|| Gap { name: name.into(), adds, remedy, is_optional: false })
        };
        let back_end = of_clang(
            self.has_nvptx,
            "clang's NVPTX back end",
            "device code",
            "ptxkit setup --clang PLACE, naming one that was built with NVPTX in LLVM_TARGETS_TO_BUILD",
        );
        let headers = of_clang(
            self.has_cxx_headers,
            "the C++ standard library",
            "compiling CUDA and C++",
            "install g++, which is the package gcc-c++ on RHEL and its kin",
        );
        self.missing.iter().map(of_component).chain(back_end).chain(headers)
    }
}

/// Lists what is missing.
impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.gaps().map(|gap| gap.name)).join(", "))
    }
}

/// The number in `clang version 22.1.8` or `LLD 22.1.8`.
fn reported_version(clang: &Clang, component: Component, file: &Path) -> Option<String> {
    let before = match component {
        Component::Clang => "clang version ",
        Component::Lld => "LLD ",
        _ => return None,
    };
    let mut command = Command::new(file);
    command.envs(clang.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
    let answer = run(command.arg("--version"), "ask the program for its version").ok()?;
    Some(answer.split_once(before)?.1.split_whitespace().next()?.to_owned())
}

/// Shows that clang and lld start, and find the C and C++ libraries.
pub fn build_trial_program(clang: &Clang, folder: &Path) -> Result<(), Error> {
    let source = folder.join("trial.cpp");
    fs::write(&source, "#include <new>\nint main() { delete new int; }\n")?;
    let mut command = clang.command();
    command.args(["--driver-mode=g++", "-fuse-ld=lld"]).arg(source).arg("-o").arg(folder.join("trial"));
    run(&mut command, "build a C++ program with the toolchain").map(drop)
}
