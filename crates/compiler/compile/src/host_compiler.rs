//! The compiler that `-ccbin` names. It compiles C and C++ and links. Only clang reads CUDA, so clang is made to use
//! the same C++ library.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Error;
use crate::invocation::answer_of;

pub(crate) struct HostCompiler {
    pub program: PathBuf,
    /// The GCC whose C++ headers it uses, if there is one.
    pub gcc_dir: Option<PathBuf>,
}

impl HostCompiler {
    /// As for nvcc, `named` is a program, or a folder that has g++.
    pub fn find(named: &Path) -> Result<Self, Error> {
        let program = if named.is_dir() { named.join("g++") } else { named.to_owned() };
        let start_file = PathBuf::from(answer_of(Command::new(&program).arg("-print-file-name=crtbegin.o"))?);
        let gcc_dir = start_file.parent().filter(|folder| folder.is_absolute()).map(Path::to_owned);
        Ok(Self { program, gcc_dir })
    }
}
