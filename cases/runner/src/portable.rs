//! Cases that are built on one machine and run on another, which has no compiler.
//!
//! The folder has each program as `programs/NAME`, and its header in `expected/NAME.case`, with any `NAME.out` beside
//! that. A whole program is a script that starts `lib/ptxkit-loader` on its image.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fs_err as fs;
use ptxkit_cases::{Case, Expected, Group, SECONDS, time_limited};

/// With the new tags, `LD_LIBRARY_PATH` on the other machine wins over the library paths of this one.
const HOST_FLAGS: [&str; 2] = ["-static-libstdc++", "-Wl,--enable-new-dtags"];

/// How [`check`] runs the programs.
#[derive(Args)]
pub struct Pace {
    /// How many programs run at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// The time limit of each program
    #[arg(long, value_name = "SECONDS", default_value_t = SECONDS)]
    timeout: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failed,
    /// The board lacks a feature, and the program said so.
    LeftOut,
}

/// Adds `cases` to `folder`.
pub fn build(ptxkit: &OsStr, cases: &[Case], flags: &[&str], folder: &Path) -> Result<()> {
    ["programs", "expected", "lib"].iter().try_for_each(|part| fs::create_dir_all(folder.join(part)))?;
    for case in cases.iter().filter(|case| !case.expected.header.is_unportable) {
        let name = case.name.replace('/', "-");
        println!("building {name}");
        let program = folder.join("programs").join(&name);
        let mut compiler = Command::new(ptxkit);
        compiler.arg("cc").args(case.compiler_flags(flags)).args(&case.sources).arg("-o");
        if case.group == Some(Group::WholeProgram) {
            compiler.arg(folder.join(format!("lib/{name}.ptx")));
            let loader = format!("\"$lib/ptxkit-loader\" {}", case.expected.header.loader_flags.join(" "));
            fs::write(
                &program,
                format!("#!/bin/sh\nlib=$(dirname \"$0\")/../lib\nexec {loader} \"$lib/{name}.ptx\"\n"),
            )?;
            fs::set_permissions(&program, PermissionsExt::from_mode(0o755))?;
        } else {
            compiler.arg(&program).args(HOST_FLAGS);
        }
        ensure!(compiler.status().context("cannot start ptxkit")?.success(), "{name} did not build");
        fs::copy(&case.expected.main, folder.join(format!("expected/{name}.case")))?;
        if let Some(stdout) = &case.expected.stdout {
            fs::write(folder.join(format!("expected/{name}.out")), stdout)?;
        }
    }
    Ok(())
}

/// Runs each program that has a header, or `only` one. Keeps its output in `logs`, and says whether all passed.
pub fn check(folder: &Path, logs: &Path, only: Option<&str>, pace: &Pace) -> Result<bool> {
    let mut headers = fs::read_dir(folder.join("expected"))?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    headers.retain(|file| file.extension().is_some_and(|extension| extension == "case"));
    headers.retain(|file| only.is_none_or(|name| file.file_stem().is_some_and(|stem| stem == name)));
    headers.sort();
    ensure!(!headers.is_empty(), "{} has no programs", folder.display());
    let (folder, logs) = (fs::canonicalize(folder)?, fs::canonicalize(logs)?);
    println!("{:<36} RESULT", "PROGRAM");
    let next = AtomicUsize::new(0);
    let take = || headers.get(next.fetch_add(1, Ordering::Relaxed));
    let work = || iter::from_fn(take).map(|header| check_one(&folder, &logs, header, pace.timeout)).collect();
    let verdicts = thread::scope(|scope| {
        let workers = Vec::from_iter((0..pace.jobs.get()).map(|_| scope.spawn(work)));
        workers.into_iter().map(|worker| worker.join().unwrap()).collect::<Result<Vec<Vec<_>>>>()
    })?;
    let count = |verdict| verdicts.iter().flatten().filter(|&&given| given == verdict).count();
    let [passed, failed] = [Verdict::Passed, Verdict::Failed].map(count);
    println!("\n{passed} passed, {failed} failed. The output of each is in {}", logs.display());
    Ok(failed == 0)
}

/// Runs the program that `header` describes, in the folder `logs`, and prints its line of the table.
fn check_one(folder: &Path, logs: &Path, header: &Path, seconds: u32) -> Result<Verdict> {
    let name = header.file_stem().unwrap_or_default().to_string_lossy();
    let output = time_limited(folder.join("programs").join(&*name), seconds).current_dir(logs).output()?;
    fs::write(logs.join(format!("{name}.stdout")), &output.stdout)?;
    fs::write(logs.join(format!("{name}.stderr")), &output.stderr)?;
    let expected = Expected::of(header)?;
    let was_said = |text: &&String| !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(*text);
    let (verdict, result) = match (expected.header.refusal.as_ref().filter(was_said), expected.judge(&output, &[])) {
        (Some(refusal), _) => (Verdict::LeftOut, format!("left out: it {refusal}")),
        (None, Ok(())) => (Verdict::Passed, "ok".into()),
        (None, Err(problem)) => (Verdict::Failed, format!("FAILED: {problem}")),
    };
    println!("{name:<36} {result}");
    Ok(verdict)
}
