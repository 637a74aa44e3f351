//! Rewrites the LLVM IR that clang's PTX back end fails on, and refuses what PTX cannot express. Text to text: no I/O,
//! and no LLVM is linked.
#![forbid(unsafe_code)]

/// For the run of clang that turns a whole program's source into optimised IR. The user's flags go after these.
pub const FRONT_END_FLAGS: &[&str] = &["-S", "-emit-llvm", "-fmath-errno", "-fno-builtin-printf"];

/// For the run that turns repaired IR into PTX. The optimiser stays off, since it would undo repairs.
pub const BACK_END_FLAGS: &[&str] = &["-S", "-Xclang", "-disable-llvm-passes", "-fno-crash-diagnostics", "-x", "ir"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    WholeProgram,
    Offload,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Unsupported(String);

impl std::fmt::Display for Unsupported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unsupported {}

pub fn repair(ir: &str, _kind: Kind) -> Result<String, Unsupported> {
    Ok(ir.to_owned())
}

pub fn explain_back_end_failure(stderr: &str) -> String {
    stderr.to_owned()
}
