//! The program behind `cases/run` and the GPU check.
#![forbid(unsafe_code)]

mod portable;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use ptxkit_cases::{Case, FORMAT, SECONDS, time_limited};

#[derive(Parser)]
enum Action {
    /// Run cases through `ptxkit run` (from PATH, or $PTXKIT) and list those that fail
    #[command(after_help = FORMAT, override_usage = "cases/run [OPTIONS] PATH...")]
    Run {
        #[command(flatten)]
        selection: Selection,
        /// The time limit of each case
        #[arg(long, value_name = "SECONDS", default_value_t = SECONDS)]
        timeout: u32,
        /// Print the path of each case, and run none
        #[arg(long)]
        list: bool,
    },
    /// Build cases into a folder, to be run later or elsewhere
    Build {
        folder: PathBuf,
        #[command(flatten)]
        selection: Selection,
    },
    /// Run the programs of such a folder, and print a table
    Check {
        folder: PathBuf,
        /// The folder for each program's output
        logs: PathBuf,
        /// Run only this program
        name: Option<String>,
        #[command(flatten)]
        pace: portable::Pace,
    },
}

#[derive(Args)]
struct Selection {
    /// A group's folder (cuda, hip, openmp, device or check), or one case in it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// More flags for every case, as in --flags=-O0
    #[arg(long, allow_hyphen_values = true)]
    flags: Vec<String>,
}

impl Selection {
    fn cases(&self) -> Result<Vec<Case>> {
        Ok(self.paths.iter().map(|path| Case::named_by(path)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn flags(&self) -> Vec<&str> {
        self.flags.iter().flat_map(|flags| flags.split_whitespace()).collect()
    }
}

fn main() -> ExitCode {
    let ptxkit = std::env::var_os("PTXKIT").unwrap_or("ptxkit".into());
    let has_passed = match Action::parse() {
        Action::Run { selection, list: true, .. } => list(&selection).map(|()| true),
        Action::Run { selection, timeout, .. } => run(&ptxkit, &selection, timeout),
        Action::Build { folder, selection } => {
            selection.cases().and_then(|all| portable::build(&ptxkit, &all, &selection.flags(), &folder)).map(|()| true)
        }
        Action::Check { folder, logs, name, pace } => portable::check(&folder, &logs, name.as_deref(), &pace),
    };
    match has_passed {
        Ok(has_passed) => ExitCode::from(u8::from(!has_passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn list(selection: &Selection) -> Result<()> {
    selection.cases()?.iter().for_each(|case| println!("{}", case.path.display()));
    Ok(())
}

fn run(ptxkit: &OsString, selection: &Selection, seconds: u32) -> Result<bool> {
    let (cases, flags, mut failed) = (selection.cases()?, selection.flags(), 0);
    for case in &cases {
        let output = time_limited(ptxkit, seconds).args(case.run_arguments(&flags)).output()?;
        if let Err(problem) = case.expected.judge(&output, &case.compiler_flags(&flags)) {
            failed += 1;
            println!("{}: {problem}", case.name);
        }
    }
    println!("{} passed, {failed} failed", cases.len() - failed);
    Ok(failed == 0 && !cases.is_empty())
}
