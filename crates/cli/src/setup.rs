//! `ptxkit setup`: the progress display and the summary.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ptxkit_setup::Progress;

pub fn main() -> anyhow::Result<()> {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {elapsed:>3} {wide_msg}")?.progress_chars("=> ");
    let bar = ProgressBar::new(100).with_style(style);
    let mut last_step = None;
    let mut show = |progress: Progress| {
        let (step, detail, percent) = match progress {
            Progress::WaitingForAnotherSetup => ("Waiting for another `ptxkit setup`".to_owned(), "", 0),
            Progress::ReadingPackageLists => ("Reading the package lists".to_owned(), "", 0),
            Progress::Downloading { packages, percent } => {
                (format!("Downloading {packages} packages"), "", percent.into())
            }
            Progress::Unpacking { package, done, total } => ("Unpacking".to_owned(), package, 100 * done / total),
        };
        if last_step.replace(step.clone()).as_ref() != Some(&step) {
            // Off a terminal there is no bar, and these lines are all the progress.
            bar.suspend(|| eprintln!("{step}"));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar.set_message(detail.to_owned());
        bar.set_position(percent as u64);
    };
    let found = ptxkit_setup::setup(&mut show).map(|parts| (parts, ptxkit_setup::setup_thrust(&mut show)));
    bar.finish_and_clear();
    let (parts, thrust) = found?;
    for (component, path) in parts {
        println!("{:<26}{}", component.to_string(), path.display());
    }
    match thrust {
        Ok(path) => println!("{:<26}{}", "Thrust and CUB", path.display()),
        // The toolchain is whole without them.
        Err(error) => eprintln!("ptxkit: warning: Thrust and CUB were not fetched: {error}"),
    }
    Ok(())
}
