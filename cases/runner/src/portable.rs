//! Cases that are built on one machine and run on another, which has no compiler.
//!
//! The folder has each program as `programs/NAME`, and its header in `expected/NAME.case`, with any `NAME.out` beside
//! that. A whole program is a script that starts `lib/ptxkit-loader` on its image.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use ptxkit_cases::{Case, Expected, Group, SECONDS, time_limited};

/// With the new tags, `LD_LIBRARY_PATH` on the other machine wins over the library paths of this one.
const HOST_FLAGS: [&str; 2] = ["-static-libstdc++", "-Wl,--enable-new-dtags"];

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
pub fn check(folder: &Path, logs: &Path, only: Option<&str>) -> Result<bool> {
    let mut headers = fs::read_dir(folder.join("expected"))?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    headers.retain(|file| file.extension().is_some_and(|extension| extension == "case"));
    headers.retain(|file| only.is_none_or(|name| file.file_stem().is_some_and(|stem| stem == name)));
    headers.sort();
    ensure!(!headers.is_empty(), "{} has no programs", folder.display());
    println!("{:<36} RESULT", "PROGRAM");
    let (mut failed, mut refused) = (0, 0);
    for header in &headers {
        let name = header.file_stem().unwrap_or_default().to_string_lossy();
        let output = time_limited(folder.join("programs").join(&*name), SECONDS).output()?;
        fs::write(logs.join(format!("{name}.stdout")), &output.stdout)?;
        fs::write(logs.join(format!("{name}.stderr")), &output.stderr)?;
        let expected = Expected::of(header)?;
        let was_said =
            |text: &&String| !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(*text);
        if let Some(refusal) = expected.header.refusal.as_ref().filter(was_said) {
            refused += 1;
            println!("{name:<36} left out: it {refusal}");
            continue;
        }
        let verdict = expected.judge(&output, &[]);
        failed += usize::from(verdict.is_err());
        println!("{name:<36} {}", verdict.map_or_else(|problem| format!("FAILED: {problem}"), |()| "ok".into()));
    }
    println!(
        "\n{} passed, {failed} failed. The output of each is in {}",
        headers.len() - failed - refused,
        logs.display()
    );
    Ok(failed == 0)
}
