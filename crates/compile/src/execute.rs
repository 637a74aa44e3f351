//! Runs jobs, side by side where none waits for another.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::thread;

use fs_err as fs;
use ptxkit_link::{Mark, fatbin};

use crate::device_module::for_nvidia;
use crate::job::{Job, Work};
use crate::offload::{container, reschedule};
use crate::whole_program::with_probes_spelled_out;
use crate::{Error, depfile, device_module, front_end, lock, relocatable, write_output};

pub(crate) fn run(jobs: &[Job]) -> Result<(), Error> {
    let mut depths: Vec<usize> = Vec::new();
    for job in jobs {
        depths.push(job.after.iter().map(|input| depths[input.0] + 1).max().unwrap_or(0));
    }
    for depth in 0..=depths.iter().copied().max().unwrap_or(0) {
        let wave: Vec<_> =
            jobs.iter().zip(&depths).filter(|(_, of_job)| **of_job == depth).map(|(job, _)| job).collect();
        side_by_side(&wave, |job| run_job(job))?;
    }
    Ok(())
}

/// Uses every core, and returns the results in order. After a failure, work under way finishes and no more starts.
pub(crate) fn side_by_side<Item: Sync, Made: Send + Sync>(
    items: &[Item],
    work: impl Fn(&Item) -> Result<Made, Error> + Sync,
) -> Result<Vec<Made>, Error> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let waiting = Mutex::new(items.iter().zip(&results));
    let failure = OnceLock::new();
    let next_item = || waiting.lock().ok()?.next().filter(|_| failure.get().is_none());
    let workers = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some((item, result)) = next_item() {
                    match work(item) {
                        Ok(made) => _ = result.set(made),
                        Err(error) => _ = failure.set(error),
                    }
                }
            });
        }
    });
    failure.into_inner().map_or_else(|| Ok(results.into_iter().filter_map(OnceLock::into_inner).collect()), Err)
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
        Work::Register { parts, source, command } => {
            fs::write(source, parts.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat())?;
            command.run(&job.task)?;
        }
        Work::Reschedule { ir, command } => {
            fs::write(ir, reschedule(&String::from_utf8_lossy(&fs::read(ir)?)))?;
            command.run(&job.task)?;
        }
        Work::PackBundle(modules) => {
            let containers = modules.iter().map(|(bitcode, target)| Ok(container::write(&fs::read(bitcode)?, *target)));
            fs::write(&job.output, containers.collect::<io::Result<Vec<_>>>()?.concat())?;
        }
        Work::OffloadPtx { bitcode, target, optimiser } => {
            let ptx = optimiser.compile(&[&fs::read(bitcode)?], &[], *target)?;
            // No link follows to drop this, and NVIDIA's compiler would warn of it.
            let mark = Mark::Marked.to_string();
            let ptx: String = ptx.split_inclusive('\n').filter(|line| !line.contains(&mark)).collect();
            fs::write(&job.output, for_nvidia(&ptx))?;
        }
        Work::LinkOffload(link) => fs::write(&job.output, link.run()?)?,
        Work::BuildOnce(None) => {}
        Work::BuildOnce(Some(build)) => {
            let _lock = lock(&job.output)?;
            if !job.output.exists() {
                log::info!("{}", job.task);
                build.run()?;
            }
        }
        Work::FrontEnd { command, optimiser } => front_end::run(command, optimiser, &job.output, &job.task)?,
        Work::BackEnd(back_end) => {
            fs::write(&job.output, for_nvidia(&with_probes_spelled_out(back_end.run(&job.task)?)))?
        }
        Work::Archive(members) => {
            let mut archive = ar::Builder::new(fs::File::create(&job.output)?);
            for (name, file) in members {
                let object = fs::read(file)?;
                archive.append(&ar::Header::new(name.clone().into(), object.len() as u64), &*object)?;
            }
        }
        Work::LinkImage(link) => {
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
