//! Compiles a CUDA source that has forms which only nvcc takes.
//!
//! A source that clang takes costs nothing more. One that it refuses is preprocessed, mended and compiled again, for as
//! long as that helps.

use std::path::Path;
use std::process::Output;

use fs_err as fs;
use ptxkit_dialect::Source;

use crate::invocation::{Invocation, has_crashed, report};
use crate::{Error, Scratch};

/// A mend can uncover further errors, but not for ever.
const MOST_ROUNDS: usize = 8;

const CXX17: &str = "-std=gnu++17";

/// The flags that concern the preprocessor alone. Each takes a value, joined to it or as the next word.
const PREPROCESSOR_FLAGS: [&str; 7] = ["-D", "-U", "-include", "-imacros", "-MF", "-MT", "-MQ"];
const DEPENDENCY_FLAGS: [&str; 5] = ["-MD", "-MMD", "-MP", "-MG", "-MV"];

#[rustfmt::skip]
const FOR_PREPROCESSED: &[&str] = &[
    "-undef", "-nocudainc", "-Wno-gnu-line-marker",
    // clang keeps quiet about these in a macro, which it can no longer see.
    "-Wno-parentheses-equality", "-Wno-unused-value", "-Wno-self-assign", "-Wno-tautological-compare",
    "-Wno-constant-logical-operand",
    // Its diagnostics are read.
    "-fdiagnostics-format=clang", "-fshow-column", "-fmessage-length=0", "-Wno-fatal-errors", "-ferror-limit=200",
];

/// How a source's last compile went.
pub(crate) struct Attempt {
    pub output: Output,
    /// It can be run again for as long as this value lives.
    pub command: Invocation,
    _mended: Option<Scratch>,
}

/// Runs a command, and mends its source if that is CUDA and needs it.
pub(crate) fn run(command: &Invocation, task: &str) -> Result<(), Error> {
    match command.cuda_source() {
        Some(_) => report(&retry(command, command.held(task)?, task)?.output, task),
        None => command.run(task),
    }
}

/// `first` is what `command` gave for the source as it is.
pub(crate) fn retry(command: &Invocation, first: Output, task: &str) -> Result<Attempt, Error> {
    let mut attempt = Attempt { output: first, command: command.clone(), _mended: None };
    let Some(path) = command.cuda_source().filter(|_| is_refusal(&attempt.output)) else { return Ok(attempt) };
    if needs_cxx17(&attempt.output) && !command.has(CXX17) {
        let newer = command.clone().push([CXX17]).clone();
        let mut attempt = retry(&newer, newer.held(task)?, task)?;
        let note = format!("ptxkit: warning: {task} as C++17, which CCCL 3 needs\n");
        attempt.output.stderr.splice(..0, note.into_bytes());
        return Ok(attempt);
    }
    if let Some(mended) = compile_mended(command, path, &attempt.output, task)? {
        attempt = mended;
    }
    if is_refusal(&attempt.output) {
        let said = String::from_utf8_lossy(&attempt.output.stderr).into_owned();
        let notes = ptxkit_dialect::advice(&said).map(|advice| format!("ptxkit: note: {advice}\n"));
        attempt.output.stderr.extend(notes.flat_map(String::into_bytes));
    }
    Ok(attempt)
}

/// `None` if there is nothing to mend.
fn compile_mended(command: &Invocation, path: &Path, first: &Output, task: &str) -> Result<Option<Attempt>, Error> {
    let scratch = Scratch::new()?;
    let copy = scratch.path().join(path.file_name().unwrap_or("source.cu".as_ref()));
    // This also writes the rules for Make.
    let preprocessed = command.clone().push(["-E", "-dD", "-o"]).push([&copy]).held(task)?;
    if !preprocessed.status.success() {
        return Ok(None);
    }
    let mut source = Source::new(&fs::read(&copy)?, command.has("-fgpu-rdc"));
    if !source.is_mended() && !ptxkit_dialect::may_mend(&String::from_utf8_lossy(&first.stderr)) {
        return Ok(None);
    }
    log::info!("rewriting what only nvcc takes in {}", path.display());
    let mut command = command.with_cuda_source(&copy).without_flags(&DEPENDENCY_FLAGS, &PREPROCESSOR_FLAGS);
    command.push(FOR_PREPROCESSED).push([format!("-fdebug-prefix-map={}={}", copy.display(), path.display())]);
    let mut rounds = 0;
    let mut output = loop {
        fs::write(&copy, source.text())?;
        let output = command.held(task)?;
        rounds += 1;
        if !is_refusal(&output) || rounds == MOST_ROUNDS || !source.mend(&String::from_utf8_lossy(&output.stderr)) {
            break output;
        }
    };
    output.stderr.splice(..0, preprocessed.stderr);
    Ok(source.is_mended().then_some(Attempt { output, command, _mended: Some(scratch) }))
}

/// CUDA 12's Thrust and CUB take C++11 and C++14, and ours stop with an `#error`.
fn needs_cxx17(output: &Output) -> bool {
    let said = String::from_utf8_lossy(&output.stderr);
    ["requires at least C++17", "requires at least C++ 17"].iter().any(|sign| said.contains(sign))
}

fn is_refusal(output: &Output) -> bool {
    output.status.code() == Some(1) && !has_crashed(output)
}
