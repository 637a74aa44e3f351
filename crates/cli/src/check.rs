//! `--check`. The program runs as a child, so that the findings of all its processes count, whatever their statuses.

use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use fs_err as fs;
use ptxkit_compile::Scratch;
use ptxkit_findings::{
    FOLDER_VARIABLE, FORMAT_VERSION, FOUND, JSON_VARIABLE, KINDS_VARIABLE, Kinds, SEED_VARIABLE, SUPPRESSIONS_VARIABLE,
    Settings, Suppressions,
};
use rustix::process::{Signal, set_parent_process_death_signal};
use serde_json::{Value, json};

use crate::NOT_STARTED;
use crate::report::report;

/// The process number of the `ptxkit` that waits for the findings.
const SUPERVISOR_VARIABLE: &str = "PTXKIT_CHECK_SUPERVISOR";

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct CheckFlags {
    /// Find memory errors, races and deadlocks, on the CPU device. `--check=leaks` adds leaks, and a list such as
    /// `--check=race,barrier` leaves the other optional checks out
    #[arg(long, value_name = "KINDS", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    check: Option<String>,
    /// Check, and write the findings to FILE as JSON
    #[arg(long, value_name = "FILE")]
    check_json: Option<PathBuf>,
    /// Leave out of a checked run the findings that FILE names, each on a line as KIND:PATTERN
    #[arg(long, value_name = "FILE")]
    suppressions: Option<PathBuf>,
    /// Shuffle the order of warps and blocks in a checked run, the same way for the same N
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl CheckFlags {
    /// Says whether the program is to be checked. If so, it returns only in a child that has the same arguments.
    pub fn supervise(&self) -> Result<bool> {
        if self.check.is_none() && self.check_json.is_none() && !ptxkit_findings::is_wanted() {
            ensure!(self.seed.is_none(), "--seed shuffles a checked run; add --check");
            ensure!(self.suppressions.is_none(), "--suppressions is for a checked run; add --check");
            return Ok(false);
        }
        if std::env::var(SUPERVISOR_VARIABLE).is_ok_and(|number| number == parent_id().to_string()) {
            // Whoever kills the supervisor means the program.
            set_parent_process_death_signal(Some(Signal::KILL))?;
            return Ok(true);
        }
        std::process::exit(self.run_child()?)
    }

    fn run_child(&self) -> Result<i32> {
        let inherited = Settings::from_environment().map_err(|reason| anyhow!(reason))?;
        self.check.iter().try_for_each(|kinds| kinds.parse::<Kinds>().map(drop)).map_err(|reason| anyhow!(reason))?;
        let by_variable = std::env::var_os(SUPPRESSIONS_VARIABLE).filter(|file| !file.is_empty()).map(PathBuf::from);
        let suppressions = self.suppressions.clone().or(by_variable);
        suppressions
            .iter()
            .try_for_each(|file| Suppressions::read(file).map(drop))
            .map_err(|reason| anyhow!(reason))?;
        // The command's processes may have other working folders.
        let suppressions = suppressions.map(std::path::absolute).transpose()?;
        let json = self.check_json.as_ref().or(inherited.as_ref().and_then(|settings| settings.json.as_ref()));
        // A file that cannot be written is better known before a long run, and an old one must not stand for this run.
        json.iter().try_for_each(|file| fs::write(file, ""))?;

        let folder = Scratch::new()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).env(SUPERVISOR_VARIABLE, std::process::id().to_string());
        command.env(FOLDER_VARIABLE, folder.path()).env_remove(JSON_VARIABLE);
        command.envs(self.check.as_deref().or(inherited.is_none().then_some("1")).map(|kinds| (KINDS_VARIABLE, kinds)));
        command.envs(self.seed.map(|seed| (SEED_VARIABLE, seed.to_string())));
        command.envs(suppressions.map(|file| (SUPPRESSIONS_VARIABLE, file)));
        let status = command.status().context("cannot start ptxkit again")?;
        let status = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(NOT_STARTED.into());

        let documents = documents_in(folder.path())?;
        if documents.is_empty() && status == 0 {
            report(format_args!("ptxkit: warning: nothing was checked, since no process used the CPU device"));
        }
        let findings: Vec<_> = documents.iter().filter_map(|it| it["findings"].as_array()).flatten().collect();
        let outer = inherited.as_ref().and_then(|it| Some(it.folder.as_ref()?.join(folder.path().file_name()?)));
        let document = format!("{:#}\n", json!({ "version": FORMAT_VERSION, "findings": findings }));
        json.into_iter().chain(&outer).try_for_each(|file| fs::write(file, &document))?;
        Ok(if findings.iter().any(|finding| finding["severity"] == "error") { FOUND.into() } else { status })
    }
}

/// In the order in which their processes started.
fn documents_in(folder: &Path) -> Result<Vec<Value>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let read = |file: &PathBuf| {
        serde_json::from_slice(&fs::read(file)?).context("a process was cut off as it wrote its findings")
    };
    files.iter().map(read).collect()
}
