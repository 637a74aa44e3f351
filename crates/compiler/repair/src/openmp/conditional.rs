//! `lastprivate(conditional:)`.
//!
//! clang keeps the latest value and its iteration in two global variables, which all teams would share and no later run
//! of the loop would reset. Here each thread has them on its stack, and the threads of a loop compare theirs at its end.

use super::loops::{CHUNK_PARAMETER, DISTRIBUTE};
use super::references::value_in;
use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::{Kind, Token, text};
use crate::module::{Global, Instruction, Module, Sort};

const TAKE_LATEST: &str = "@__ptxkit1_take_latest";
const COPY_OUT: &str = ".omp.lastprivate.then";

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for value in module.all(Sort::Variable).filter(|it| is_latest_value(&it.name)) {
        let name = format!("_{}$iv", value.name.unquoted());
        let Some(iteration) = module.all(Sort::Variable).find(|it| it.name.unquoted() == name) else { continue };
        for function in &module.globals {
            let Some(first) = function.body.iter().find(|line| names(line, value)) else { continue };
            if privatise(module, function, value, iteration, edits).is_none() {
                let problem = "this `lastprivate(conditional:)` is not supported on the device: it takes a scalar that \
                               is assigned in the loop itself, with no `distribute`; find the last iteration with \
                               `reduction(max:)`";
                edits.refuse(module, function, Some(first), problem);
            }
        }
    }
}

/// Whether this names one of clang's variables for the latest value.
pub(super) fn is_latest_value(name: &Token<'_>) -> bool {
    name.kind == Kind::Global && name.unquoted().starts_with("pl_cond_")
}

fn names(line: &Instruction<'_>, variable: &Global<'_>) -> bool {
    line.tokens.iter().any(|token| token.is(variable.name.text()))
}

fn privatise(
    module: &Module<'_>,
    function: &Global<'_>,
    value: &Global<'_>,
    iteration: &Global<'_>,
    edits: &mut Edits,
) -> Option<()> {
    let (ty, index_type) = (value.content()?.0, text(iteration.content()?.0));
    let size = module.scalar_size(ty)?.to_string();
    // The rank is one more than the latest iteration that has assigned the variable, or zero.
    let (own_value, rank) = (edits.reserve(function, text(ty)), edits.reserve(function, "i64"));
    edits.insert_before(&function.first_instruction()?.tokens, format!("store i64 0, ptr {rank}\n  "));

    let mut is_copied_out = false;
    for (at, line) in function.body.iter().enumerate() {
        let mut code = edits.code_for(line);
        match line.opcode() {
            // A thread takes its iterations in order, so each assignment is its latest.
            "load" if names(line, iteration) => code.result(format!("freeze {index_type} 0")),
            "store" if names(line, iteration) => {
                let mut number = line.operands()[0].last()?.text().to_owned();
                if index_type != "i64" {
                    number = code.value(format!("zext {index_type} {number} to i64"));
                }
                let next = code.value(format!("add i64 {number}, 1"));
                code.line(format!("store i64 {next}, ptr {rank}"));
            }
            "store" if names(line, value) => code.line(format!("{}, ptr {own_value}", text(line.operands()[0]))),
            // The value goes to the private copy, and from there to the original, which stays if nothing was assigned.
            "load" if names(line, value) => {
                let copy_back = function.body.get(at + 3).filter(|it| it.opcode() == "store")?;
                let original = copy_back.operands().get(1).and_then(|it| value_in(it).or(Some(text(it.get(1..)?))))?;
                let latest = code.value(format!("load i64, ptr {rank}"));
                let is_assigned = code.value(format!("icmp ne i64 {latest}, 0"));
                let source = code.value(format!("select i1 {is_assigned}, ptr {own_value}, ptr {original}"));
                code.result(format!("load {}, ptr {source}", text(ty)));
                code.replace();
                end_loop(module, function, at, [&own_value, &size, &rank], edits)?;
                is_copied_out = true;
                continue;
            }
            _ if names(line, value) || names(line, iteration) => return None,
            _ => continue,
        }
        code.replace();
    }
    is_copied_out.then_some(())
}

/// Has all the threads agree before the one with the last iteration copies out, at `copy`, and then forget.
fn end_loop(
    module: &Module<'_>,
    function: &Global<'_>,
    copy: usize,
    [value, size, rank]: [&str; 3],
    edits: &mut Edits,
) -> Option<()> {
    let is_label = |line: &Instruction<'_>, name| line.is_label() && line.tokens[0].text().starts_with(name);
    let label = function.body[..copy].iter().rposition(|line| is_label(line, COPY_OUT));
    let is_open = |&label: &usize| !function.body[label..copy].iter().any(|it| is_label(it, ".omp.lastprivate.done"));
    let end = match label.filter(is_open) {
        Some(label) => {
            // Teams cannot compare theirs.
            let is_distribute =
                |line: &Instruction<'_>| Call::of(line).is_some_and(|it| it.name().starts_with(DISTRIBUTE));
            if function.head.iter().any(|parameter| parameter.is(CHUNK_PARAMETER))
                || function.body.iter().any(is_distribute)
            {
                return None;
            }
            let [barrier, branch] = function.body[..label].last_chunk()?;
            Call::of(barrier).filter(|call| call.name().ends_with("barrier"))?;
            let mut code = edits.code_for(branch);
            let own = code.value(format!("load i64, ptr {rank}"));
            let call = code.call(module, "i64", TAKE_LATEST, &[("ptr", value), ("i64", size), ("i64", &own)]);
            let latest = code.value(call + " convergent");
            code.line(format!("store i64 {latest}, ptr {rank}"));
            code.insert_before();
            function.body[copy..].iter().find(|line| is_label(line, ".omp.lastprivate.done"))?
        }
        // One thread has all of a `simd` loop.
        None => &function.body[copy + 3],
    };
    edits.insert_after(&end.tokens, format!("\n  store i64 0, ptr {rank}"));
    Some(())
}
