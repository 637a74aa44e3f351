//! Runs jobs, side by side where none waits for another.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::thread;

use fs_err as fs;
use ptxkit_link::fatbin;

use crate::job::{Job, Work};
use crate::{Error, depfile, device_module, lock, relocatable, write_output};

pub(crate) fn run(jobs: &[Job]) -> Result<(), Error> {
    let mut depths: Vec<usize> = Vec::new();
    for job in jobs {
        depths.push(job.after.iter().map(|input| depths[input.0] + 1).max().unwrap_or(0));
    }
    for depth in 0..=depths.iter().copied().max().unwrap_or(0) {
        let wave: Vec<_> =
            jobs.iter().zip(&depths).filter(|(_, of_job)| **of_job == depth).map(|(job, _)| job).collect();
        run_side_by_side(&wave)?;
    }
    Ok(())
}

/// After a failure, jobs under way finish and no more start.
fn run_side_by_side(jobs: &[&Job]) -> Result<(), Error> {
    let waiting = Mutex::new(jobs.iter());
    let failure = OnceLock::new();
    let next_job = || waiting.lock().ok()?.next().filter(|_| failure.get().is_none());
    let workers = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some(job) = next_job() {
                    if let Err(error) = run_job(job) {
                        failure.get_or_init(|| error);
                    }
                }
            });
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

fn run_job(job: &Job) -> Result<(), Error> {
    match &job.work {
        Work::Run(command) => command.run(&job.task)?,
        Work::RunOnce(command) => {
            // clang renames its output into place, so a file that exists is whole.
            let _lock = lock(&job.output)?;
            if !job.output.exists() {
                command.run(&job.task)?;
            }
        }
        Work::PackFatbin { source, modules, relocatable } => {
            let images = modules.iter().map(|module| device_module::load(module, source, *relocatable));
            fs::write(&job.output, fatbin::write(&images.collect::<Result<Vec<_>, _>>()?))?;
        }
        Work::CheckPtx { source, module, relocatable } => {
            fs::write(&job.output, device_module::load(module, source, *relocatable)?.data)?;
        }
        Work::LinkDevice(link) => {
            log::info!("{}", job.task);
            fs::write(&job.output, link.run()?)?;
        }
    }
    if let Some(id) = job.object_id.as_ref().filter(|_| job.output.is_file()) {
        relocatable::rename_hook(&job.output, id)?;
    }
    if let Some(file) = job.depfile.as_ref().filter(|_| !job.device_depfiles.is_empty()) {
        // Only a compiler has written rules of its own. Anything else there is from an earlier build.
        let own = if matches!(job.work, Work::Run(_)) { fs::read(file)? } else { Vec::new() };
        let others = job.device_depfiles.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        fs::write(file, depfile::merged(own, &others))?;
    }
    match &job.destination {
        Some(destination) => {
            deliver(&job.output, destination).map_err(|cause| Error::Output { path: destination.clone(), cause })
        }
        None => Ok(()),
    }
}

fn deliver(file: &Path, destination: &Path) -> io::Result<()> {
    let contents = fs::File::open(file)?;
    write_output(destination, &contents, contents.metadata()?.permissions().mode() & 0o777)
}
