//! What the system and a folder of unpacked packages provide between them.

use std::fmt;
use std::path::Path;

use fs_err as fs;
use ptxkit_toolchain::{self as toolchain, Clang, Component, Unpacked};

use crate::{Error, output_of, run};

pub(crate) struct Survey {
    pub missing: Vec<Component>,
    pub has_cxx_headers: bool,
}

impl Survey {
    pub fn of(unpacked: &Unpacked) -> Result<Self, Error> {
        let clang = match Clang::find_with(unpacked.clone()) {
            Ok(clang) => clang,
            Err(toolchain::Error::Missing(_)) => {
                return Ok(Self { missing: Component::ALL.into(), has_cxx_headers: false });
            }
            Err(other) => return Err(other.into()),
        };
        let missing = Component::ALL.into_iter().filter(|&component| clang.locate(component).is_err()).collect();
        let probe = output_of(clang.command().args(["-fsyntax-only", "-include", "cstdlib", "-xc++", "/dev/null"]))?;
        Ok(Self { missing, has_cxx_headers: probe.status.success() })
    }

    pub fn is_complete(&self) -> bool {
        self.missing.is_empty() && self.has_cxx_headers
    }
}

/// Lists what is missing.
impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headers = (!self.has_cxx_headers).then(|| "the C++ standard headers (g++)".to_owned());
        let names: Vec<_> = self.missing.iter().map(Component::to_string).chain(headers).collect();
        f.write_str(&names.join(", "))
    }
}

/// Shows that clang and lld start, and find the C and C++ libraries.
pub(crate) fn build_trial_program(clang: &Clang, folder: &Path) -> Result<(), Error> {
    let source = folder.join("trial.cpp");
    fs::write(&source, "#include <new>\nint main() { delete new int; }\n")?;
    let mut command = clang.command();
    command.args(["--driver-mode=g++", "-fuse-ld=lld"]).arg(source).arg("-o").arg(folder.join("trial"));
    run(&mut command, "build a C++ program with the fetched toolchain").map(drop)
}
