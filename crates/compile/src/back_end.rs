//! LLVM IR to PTX, by way of the repairs that clang's back end needs.

use std::fmt;
use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_repair::{BACK_END_FLAGS, Kind, prepare_for_checking, repair};

use crate::Error;
use crate::invocation::{Invocation, quoted};

/// What is done to the IR on the way.
#[derive(Clone, Copy)]
pub(crate) struct Changes {
    pub repairs: Option<Kind>,
    pub for_checking: bool,
}

pub(crate) struct BackEnd {
    changes: Changes,
    ir: PathBuf,
    repaired: PathBuf,
    ptx: PathBuf,
    command: Invocation,
}

impl BackEnd {
    /// `clang` has the target and the level of optimisation.
    pub fn new(mut clang: Invocation, changes: Changes, ir: &Path, ptx: &Path) -> Self {
        let repaired = ir.with_extension("repaired.ll");
        clang.push(["-fno-verbose-asm"]).push(BACK_END_FLAGS).push([&repaired, Path::new("-o"), ptx]);
        Self { changes, ir: ir.to_owned(), repaired, ptx: ptx.to_owned(), command: clang }
    }

    /// Returns the PTX.
    pub fn run(&self, task: &str) -> Result<String, Error> {
        let mut ir = String::from_utf8_lossy(&fs::read(&self.ir)?).into_owned();
        if let Some(kind) = self.changes.repairs {
            ir = repair(&ir, kind)?;
        }
        fs::write(&self.repaired, if self.changes.for_checking { prepare_for_checking(ir) } else { ir })?;
        self.command.run(task)?;
        Ok(String::from_utf8_lossy(&fs::read(&self.ptx)?).into_owned())
    }
}

impl fmt::Display for BackEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# repairing {} into {}\n{}", quoted(&self.ir), quoted(&self.repaired), self.command)
    }
}
