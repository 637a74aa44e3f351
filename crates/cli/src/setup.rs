//! `ptxkit setup`: the flags, the progress display and the summary.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use ptxkit_setup::{Error, Progress, Survey, THRUST};
use ptxkit_toolchain::{Component, Store, Thrust, VERSIONS};

use crate::report::report;
use crate::toolkit;

#[derive(Args)]
#[command(after_help = "A PLACE is the file itself, a folder above it, or a program on PATH. ptxkit remembers it.

Examples:
  ptxkit setup
  ptxkit setup --clang /opt/llvm-22 --no-fetch")]
pub struct Arguments {
    /// Use this clang, and the lld and libraries that are installed with it
    #[arg(long, value_name = "PLACE")]
    clang: Option<PathBuf>,
    /// Use this ld.lld
    #[arg(long, value_name = "PLACE")]
    lld: Option<PathBuf>,
    /// Use this OpenMP runtime for the host (libomp.so)
    #[arg(long, value_name = "PLACE")]
    openmp: Option<PathBuf>,
    /// Use this libc++ for -stdlib=libc++ (libc++.so)
    #[arg(long, value_name = "PLACE")]
    libcxx: Option<PathBuf>,
    /// Drop the places that were given before
    #[arg(long, conflicts_with_all = ["clang", "lld", "openmp", "libcxx"])]
    forget: bool,
    /// Download nothing
    #[arg(long)]
    no_fetch: bool,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let Arguments { clang, lld, openmp, libcxx, forget, no_fetch } = &arguments;
    if *forget {
        ptxkit_setup::forget_choices()?;
    }
    let places = Component::ALL.into_iter().zip([clang, lld, openmp, libcxx]);
    ptxkit_setup::choose(&Vec::from_iter(places.filter_map(|(part, place)| Some((part, place.as_deref()?)))))?;
    let fetched = if *no_fetch { Ok(()) } else { fetch() };

    toolkit::follow_toolchain(&ptxkit_toolchain::data_dir()?)?;

    let (survey, mut out) = (Survey::of(&Store::in_data_dir()?)?, std::io::stdout());
    for (name, path) in survey.named_parts() {
        writeln!(out, "{name:<26}{}", path.display())?;
    }
    if let Some(path) = Thrust::in_data_dir()?.include_dir() {
        writeln!(out, "{THRUST:<26}{}", path.display())?;
    }
    for gap in survey.gaps() {
        report(format_args!(
            "ptxkit: {} is missing. It would add {}. To supply it: {}",
            gap.name, gap.adds, gap.remedy
        ));
    }
    if survey.clang.as_ref().is_some_and(|clang| !clang.is_supported()) {
        report(format_args!("ptxkit: warning: only clang {} to {} are tested", VERSIONS.start(), VERSIONS.end()));
    }
    let lacks_only_options = survey.gaps().all(|gap| gap.is_optional);
    match fetched {
        Err(Error::NoSource(_)) if lacks_only_options => {}
        Err(error @ Error::NoSource(_)) => report(format_args!("ptxkit: {error}")),
        Err(error) if lacks_only_options => report(format_args!("ptxkit: warning: {error}")),
        other => other?,
    }
    ensure!(survey.is_usable(), "the toolchain is not complete");
    Ok(())
}

fn fetch() -> Result<(), Error> {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {elapsed:>3} {wide_msg}").expect("it is valid");
    let bar = ProgressBar::new(100).with_style(style.progress_chars("=> "));
    let mut last_step = None;
    let mut show = |progress: Progress| {
        let (step, detail, percent) = match progress {
            Progress::WaitingForAnotherSetup => ("Waiting for another `ptxkit setup`".to_owned(), "", 0),
            Progress::ReadingPackageLists => ("Reading the package lists".to_owned(), "", 0),
            Progress::Downloading { packages, percent } => {
                (format!("Downloading {packages} packages"), "", percent.into())
            }
            Progress::Unpacking { package, done, total } => ("Unpacking".to_owned(), package, 100 * done / total),
            Progress::FetchingFromConda { client } => (format!("Fetching from conda-forge with {client}"), "", 0),
            Progress::FetchingCccl { client } => (format!("Fetching {THRUST} with {client}"), "", 0),
        };
        if last_step.replace(step.clone()).as_ref() != Some(&step) {
            // Off a terminal there is no bar, and these lines are all the progress.
            bar.suspend(|| report(step));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar.set_message(detail.to_owned());
        bar.set_position(percent as u64);
    };
    let toolchain = ptxkit_setup::setup(&mut show);
    let thrust = matches!(toolchain, Ok(()) | Err(Error::NoSource(_))).then(|| ptxkit_setup::setup_thrust(&mut show));
    bar.finish_and_clear();
    // The toolchain is whole without them.
    if let Some(Err(error)) = thrust {
        report(format_args!("ptxkit: warning: {THRUST} were not fetched:\n{error}"));
    }
    toolchain
}
