//! Which thread copies out a `lastprivate` variable of `distribute parallel for` in an SPMD kernel.
//!
//! The thread with the last iteration of the inner loop copies its value to the team's variable, and then the team with
//! the last chunk copies that out. But in this mode each thread has a "team's variable" of its own, so the second copy
//! must be made by the thread that made the first. The inner loop notes which that is, through `openmp/lastprivate.c`.

use super::environment::{SPMD_MODE, kernels_in_mode};
use super::loops::{DISPATCH, DISTRIBUTE, FLAG_ARGUMENT, FOR};
use super::references::derived_name;
use super::{REGION_ARGUMENT, is_parallel};
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Global, Instruction, Module};

const LAST_THREAD: &str = "@__ptxkit_last_thread";
const NOTE: &str = "@__ptxkit1_note_last_thread";
const IS_LAST: &str = "@__ptxkit1_is_last_thread";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    let kernels =
        Vec::from_iter(kernels_in_mode(module, SPMD_MODE).map(|kernel| derived_name(kernel, "_omp_outlined")));
    let variable = format!("addrspacecast (ptr addrspace(3) {LAST_THREAD} to ptr)");
    for teams in kernels.iter().filter_map(|name| module.global(name)) {
        let outer = reads_of_flag(teams, |callee| callee.starts_with(DISTRIBUTE).then_some(FLAG_ARGUMENT));
        let regions = teams.body.iter().filter_map(Call::of).filter(is_parallel);
        let regions = regions.filter_map(|call| module.global(call.value(REGION_ARGUMENT)?));
        let inner = Vec::from_iter(regions.flat_map(|region| reads_of_flag(region, flag_argument_of_for)));
        if outer.is_empty() || inner.is_empty() {
            continue;
        }
        edits.add(module, LAST_THREAD, format!("{LAST_THREAD} = internal addrspace(3) global i32 undef, align 4"));
        edits.add(module, NOTE, format!("declare void {NOTE}(ptr, i32) convergent nounwind"));
        edits.add(module, IS_LAST, format!("declare i32 {IS_LAST}(ptr, i32) convergent nounwind"));
        for read in inner {
            let mut code = edits.code_for(read);
            code.line(format!("call void {NOTE}(ptr {variable}, i32 {})", read.result().unwrap_or_default()));
            code.insert_after();
        }
        for read in outer {
            let mut code = edits.code_for(read);
            let flag = code.value(format!("load i32, {}", text(read.operands()[1])));
            code.result(format!("call i32 {IS_LAST}(ptr {variable}, i32 {flag})"));
            code.replace();
        }
    }
}

/// Which argument of a function that starts a `for` loop is the flag for its last iteration.
fn flag_argument_of_for(callee: &str) -> Option<usize> {
    match callee.strip_prefix(DISPATCH) {
        Some(step) => step.starts_with("next_").then_some(2),
        None => callee.starts_with(FOR).then_some(FLAG_ARGUMENT),
    }
}

/// The loads of the flag that the runtime sets for the last iteration of the function's first loop.
fn reads_of_flag<'a>(function: &'a Global<'a>, argument_of: fn(&str) -> Option<usize>) -> Vec<&'a Instruction<'a>> {
    let flag = function.body.iter().filter_map(Call::of).find_map(|call| call.value(argument_of(call.name())?));
    function.body.iter().filter(|it| flag.is_some() && address_loaded(it) == flag).collect()
}

fn address_loaded<'a>(instruction: &'a Instruction<'a>) -> Option<&'a str> {
    Some((instruction.opcode() == "load").then(|| instruction.operands())?.get(1)?.last()?.text())
}
