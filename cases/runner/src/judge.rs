//! Whether a run of a case is what the case expects. Each error is one line that says what is wrong.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;

use crate::Header;
use crate::tools::TIMED_OUT;

/// The exit status of a run in which `--check` found an error.
const FOUND: i32 = 66;

/// What a run of a case must give.
#[derive(Clone, Debug)]
pub struct Expected {
    /// The source with the header.
    pub main: PathBuf,
    pub header: Header,
    /// The whole of stdout, if the case has a file with it.
    pub stdout: Option<Vec<u8>>,
}

impl Expected {
    pub fn of(main: &Path) -> Result<Self> {
        let header = Header::parse(&fs::read_to_string(main)?).with_context(|| format!("in {}", main.display()))?;
        let stdout = Some(main.with_extension("out")).filter(|file| file.exists()).map(fs::read).transpose()?;
        Ok(Self { main: main.to_owned(), header, stdout })
    }

    /// Judges the status and output of a run. `flags` are those that it was built with.
    pub fn judge(&self, run: &Output, flags: &[&str]) -> Result<()> {
        let [stdout, stderr] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let Header { finds, provokes, status, .. } = &self.header;
        let has_provoked = flags.contains(&"--check") && !provokes.is_empty();
        let status = if finds.is_some() || has_provoked { FOUND } else { *status };
        if run.status.code() != Some(status) {
            ensure!(run.status.code() != Some(TIMED_OUT), "it did not end in time");
            let last_line = stderr.trim().lines().last().or(stdout.trim().lines().last()).unwrap_or_default();
            bail!("{}, not {status}: {last_line}", run.status);
        }

        let found = BTreeSet::from_iter(stderr.lines().filter_map(|it| it.strip_prefix("error[")?.split(']').next()));
        if let Some((kind, line)) = finds {
            let place = format!("{}:{line}:", self.main.file_name().unwrap_or_default().display());
            ensure!(found.contains(kind.as_str()) && stderr.contains(&place), "no error[{kind}] at line {line}");
            return Ok(());
        }
        ensure!(!has_provoked || found.iter().eq(provokes), "--check found {found:?}, not {provokes:?}");
        match &self.stdout {
            Some(expected) => ensure!(run.stdout == *expected, "stdout differs from the case's .out file"),
            None => ensure!(stdout.lines().last() == Some("ok"), "the last line is not `ok`"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    fn case(header: &str, stdout: Option<&str>) -> Expected {
        Expected { main: "k.cu".into(), header: Header::parse(header).unwrap(), stdout: stdout.map(Vec::from) }
    }

    fn run(status: i32, stdout: &str, stderr: &str) -> Output {
        Output { status: ExitStatus::from_raw(status << 8), stdout: stdout.into(), stderr: stderr.into() }
    }

    fn verdict(result: Result<()>) -> String {
        result.map_or_else(|problem| problem.to_string(), |()| "passes".into())
    }

    #[test]
    fn a_run_passes_only_with_the_status_output_and_findings_of_its_case() {
        let race = "error[race]: two writes\n  at k.cu:12:3\n";
        for (case, flag, run, expected) in [
            (case("", None), "-O2", run(0, "1\nok\n", ""), "passes"),
            (case("", None), "-O2", run(0, "ok\nnot ok\n", ""), "the last line is not `ok`"),
            (case("", None), "-O2", run(1, "ok\n", "first\nlast\n"), "exit status: 1, not 0: last"),
            (case("", None), "-O2", run(124, "", ""), "it did not end in time"),
            (case("// status: 7", Some("7\n")), "-O2", run(7, "7\n", ""), "passes"),
            (case("", Some("7\n")), "-O2", run(0, "7\nok\n", ""), "stdout differs from the case's .out file"),
            (case("// finds: race 12", None), "--check", run(66, "", race), "passes"),
            (case("// finds: race 1", None), "--check", run(66, "", race), "no error[race] at line 1"),
            (case("// finds: leak 12", None), "--check", run(66, "", race), "no error[leak] at line 12"),
            (case("// provokes: race", None), "-O2", run(0, "ok\n", ""), "passes"),
            (case("// provokes: race", None), "--check", run(66, "ok\n", race), "passes"),
            (case("// provokes: a", None), "--check", run(66, "ok\n", race), r#"--check found {"race"}, not {"a"}"#),
        ] {
            assert_eq!(verdict(case.judge(&run, &[flag])), expected, "{case:?}");
        }
    }
}
