//! Runs jobs, side by side where none waits for another.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fs_err as fs;
use ptxkit_link::fatbin;

use crate::device_module::for_nvidia;
use crate::job::{Job, Renaming, Work};
use crate::offload::{container, make_local_regions_unique};
use crate::whole_program::{CLibrary, with_probes_spelled_out};
use crate::{Error, constructor, depfile, device_module, dialect, library, relocatable, workers, write_output};

pub(crate) fn run(jobs: &[Job]) -> Result<(), Error> {
    // A step is a job, or the part of a host pass that waits for nothing.
    let (mut steps, mut after, mut step_of_job) = (Vec::new(), Vec::new(), Vec::new());
    for job in jobs {
        let mut inputs: Vec<usize> = job.after.iter().map(|input| step_of_job[input.0]).collect();
        if let Work::HostPass(pass) = &job.work {
            inputs.push(steps.len());
            steps.push((job, Some(pass)));
            after.push(Vec::new());
        }
        step_of_job.push(steps.len());
        steps.push((job, None));
        after.push(inputs);
    }
    workers::in_turn(&after, |step| match steps[step] {
        (job, Some(pass)) => pass.begin(job),
        (job, None) => run_job(job),
    })
}

fn run_job(job: &Job) -> Result<(), Error> {
    match &job.work {
        Work::Run(command) => dialect::run(command, &job.task)?,
        Work::RunOnce(command) => library::make_once(&job.output, &[], || command.run(&job.task))?,
        Work::FrontEnd(front_end) => front_end.run(job)?,
        Work::Optimise(step) => step.run(&job.task)?,
        Work::BackEnd(step) => fs::write(&job.output, for_nvidia(&with_probes_spelled_out(step.run(&job.task)?)))?,
        Work::HostPass(pass) => pass.finish(job)?,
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
        Work::PackBundle(modules) => {
            let containers = modules.iter().map(|(bitcode, target)| Ok(container::write(&fs::read(bitcode)?, *target)));
            fs::write(&job.output, containers.collect::<io::Result<Vec<_>>>()?.concat())?;
        }
        Work::OffloadPtx { bitcode, target, optimiser } => {
            fs::write(&job.output, for_nvidia(&optimiser.compile_alone(&fs::read(bitcode)?, *target)?))?;
        }
        Work::LinkOffload(link) => fs::write(&job.output, link.run()?)?,
        Work::BuildOnce(None) => {}
        Work::BuildOnce(Some(build)) => {
            library::make_once(&job.output, &[CLibrary::start_object(&job.output)], || {
                log::info!("{}", job.task);
                build.run()
            })?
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
    match job.renaming.as_ref().filter(|_| job.output.is_file()) {
        Some(Renaming::RelocatableHook(id)) => relocatable::rename_hook(&job.output, id)?,
        Some(Renaming::LocalRegions(id)) => make_local_regions_unique(&job.output, id)?,
        None => {}
    }
    if job.registers_kernels && job.output.is_file() {
        constructor::register_first(&job.output)?;
    }
    for (text, target) in &job.device_texts {
        // A compiler that is given the result skips this, and a cache that goes by it does not.
        let side = [format!("#if 0 /* for {target} */\n").as_bytes(), &fs::read(text)?, b"\n#endif\n"].concat();
        fs::OpenOptions::new().append(true).open(&job.output)?.write_all(&side)?;
    }
    if let Some(file) = job.depfile.as_ref().filter(|_| !job.device_depfiles.is_empty()) {
        // Only a compiler has written rules of its own. Anything else there is from an earlier build.
        let own = if matches!(job.work, Work::Run(_) | Work::HostPass(_)) { fs::read(file)? } else { Vec::new() };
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
