//! What the system and a folder of unpacked packages provide between them.

use std::fmt;
use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_toolchain::{self as toolchain, Clang, Component, Unpacked};

use crate::{Error, output_of, run};

pub struct Survey {
    pub found: Vec<(Component, PathBuf)>,
    pub missing: Vec<Component>,
    /// False also if there is no clang to ask.
    pub has_cxx_headers: bool,
}

/// A missing piece, as the user is told of it.
pub struct Gap {
    pub name: String,
    pub adds: &'static str,
    /// For a machine on which it cannot be fetched.
    pub remedy: &'static str,
}

impl Survey {
    pub fn of(unpacked: &Unpacked) -> Result<Self, Error> {
        let mut survey = Self { found: Vec::new(), missing: Vec::new(), has_cxx_headers: false };
        let clang = match Clang::find_with(unpacked.clone()) {
            Err(toolchain::Error::Missing(_)) => return Ok(Self { missing: Component::ALL.into(), ..survey }),
            other => other?,
        };
        for component in Component::ALL {
            match clang.locate(component) {
                Err(toolchain::Error::Missing(_)) => survey.missing.push(component),
                other => survey.found.push((component, other?)),
            }
        }
        let probe = output_of(clang.command().args(["-fsyntax-only", "-include", "cstdlib", "-xc++", "/dev/null"]))?;
        Ok(Self { has_cxx_headers: probe.status.success(), ..survey })
    }

    pub fn is_complete(&self) -> bool {
        self.missing.is_empty() && self.has_cxx_headers
    }

    /// Whether it builds CUDA and whole programs.
    pub fn is_usable(&self) -> bool {
        self.missing.iter().all(|&component| component == Component::OpenMpRuntime) && self.has_cxx_headers
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let of_component = |component: &Component| {
            let (adds, remedy) = match component {
                Component::Clang => ("compiling, and the CPU device's JIT", "ptxkit setup --clang PLACE"),
                Component::Lld => ("linking CUDA and OpenMP programs, and the JIT", "ptxkit setup --lld PLACE"),
                Component::Libclc => {
                    ("device math, which all device code is built with", "ptxkit setup --libclc PLACE")
                }
                Component::OpenMpRuntime => ("OpenMP offload (-fopenmp)", "ptxkit setup --openmp PLACE"),
            };
            Gap { name: component.to_string(), adds, remedy }
        };
        let lacks_headers = !self.has_cxx_headers && !self.missing.contains(&Component::Clang);
        let headers = lacks_headers.then(|| Gap {
            name: "the C++ standard library".into(),
            adds: "compiling CUDA and C++",
            remedy: "install g++",
        });
        self.missing.iter().map(of_component).chain(headers)
    }
}

/// Lists what is missing.
impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.gaps().map(|gap| gap.name)).join(", "))
    }
}

/// Shows that clang and lld start, and find the C and C++ libraries.
pub fn build_trial_program(clang: &Clang, folder: &Path) -> Result<(), Error> {
    let source = folder.join("trial.cpp");
    fs::write(&source, "#include <new>\nint main() { delete new int; }\n")?;
    let mut command = clang.command();
    command.args(["--driver-mode=g++", "-fuse-ld=lld"]).arg(source).arg("-o").arg(folder.join("trial"));
    run(&mut command, "build a C++ program with the toolchain").map(drop)
}
