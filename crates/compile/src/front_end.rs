//! A whole program's source to optimised LLVM IR. Some sources take more than one run of clang.

use std::path::Path;

use fs_err as fs;
use ptxkit_repair::{
    OPTIMISER_FLAGS, UNOPTIMISED_FLAGS, VARIABLE_LENGTH_ARRAY_FLAGS, has_variadic_structures,
    lacks_variable_length_arrays, regroup_variadic_structures,
};

use crate::Error;
use crate::invocation::Invocation;

/// `command` writes `ir`, and `clang` has only the target and the level of optimisation.
pub(crate) fn run(command: &Invocation, clang: &Invocation, ir: &Path, task: &str) -> Result<(), Error> {
    let compile = |command: &Invocation| -> Result<String, Error> {
        command.run_or_retry(task, lacks_variable_length_arrays, VARIABLE_LENGTH_ARRAY_FLAGS)?;
        Ok(String::from_utf8_lossy(&fs::read(ir)?).into_owned())
    };
    if !has_variadic_structures(&compile(command)?) {
        return Ok(());
    }
    let unoptimised = compile(command.clone().push(UNOPTIMISED_FLAGS))?;
    fs::write(ir, regroup_variadic_structures(&unoptimised))?;
    clang.clone().push(OPTIMISER_FLAGS).push([ir, Path::new("-o"), ir]).run(task)
}
