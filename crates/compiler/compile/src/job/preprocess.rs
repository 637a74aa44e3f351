//! The jobs of `-E`, `-M` and `-MM`.

use std::path::{Path, PathBuf};

use super::compile::compile;
use super::{Job, Planner};
use crate::action::{ActionId, in_working_folder};
use crate::device_target::DeviceTarget;
use crate::invocation::Invocation;
use crate::options::Source;

impl Planner<'_> {
    /// For the host, unless there is a target. What `device_sides` gave is added to it.
    pub(super) fn preprocess(
        &self,
        source: &Source,
        target: Option<DeviceTarget>,
        device_sides: &[(ActionId, DeviceTarget)],
        destination: &Path,
    ) -> Job {
        let mut command = match target {
            Some(target) => self.device_compiler(source, target, destination),
            None => self.host_compiler(source, destination),
        };
        let dependencies = &self.options.dependencies;
        let default = dependencies.are_wanted().then(|| in_working_folder(&source.path, "d"));
        let depfile = dependencies.file.clone().or(default);
        command.push(["-E"]);
        self.ask_for_rules(&mut command, source, destination);
        command.push(depfile.iter().flat_map(|file| [Path::new("-MF"), file]));
        let mut job = compile(task_of(source), command, source, self.temporary(&source.path, "ii"));
        // `-M` writes nothing but its rules, which `-MF` sends elsewhere.
        let writes_output = depfile.is_none() || dependencies.are_wanted();
        job.destination = writes_output.then(|| destination.to_owned());

        let sides = device_sides.iter().map(|&(side, target)| (&self.jobs[side.0], target));
        if dependencies.are_the_output() && depfile.is_none() {
            job.depfile = Some(job.output.clone());
            job.device_depfiles = sides.map(|(side, _)| side.output.clone()).collect();
            return job;
        }
        job.device_depfiles = sides.clone().filter_map(|(side, _)| side.depfile.clone()).collect();
        job.depfile = depfile;
        if !dependencies.are_the_output() {
            job.device_texts = sides.map(|(side, target)| (side.output.clone(), target)).collect();
        }
        job
    }

    /// The device's side of a source, for another job to read.
    pub(super) fn preprocess_aside(&self, source: &Source, target: DeviceTarget, product: &Path) -> Job {
        let mut command = self.device_compiler(source, target, product);
        command.push(["-E", "-w"]);
        let dependencies = &self.options.dependencies;
        let mut depfile: Option<PathBuf> = None;
        if self.options.is_only_preprocessing() {
            depfile =
                (dependencies.are_wanted() || dependencies.file.is_some()).then(|| self.temporary(&source.path, "d"));
            self.ask_for_rules(&mut command, source, product);
            command.push(depfile.iter().flat_map(|file| [Path::new("-MF"), file]));
        }
        let output = self.temporary(&source.path, &format!("{}.ii", target.arch));
        Job { depfile, ..compile(task_of(source), command, source, output) }
    }

    /// Left to itself under `-MD`, clang would name our scratch file as the target.
    fn ask_for_rules(&self, command: &mut Invocation, source: &Source, product: &Path) {
        let dependencies = &self.options.dependencies;
        command.push(&dependencies.flags);
        if dependencies.are_wanted() && !dependencies.name_a_target() {
            let target = if product == Path::new("-") { in_working_folder(&source.path, "o") } else { product.into() };
            command.push([Path::new("-MQ"), &target]);
        }
    }
}

fn task_of(source: &Source) -> String {
    format!("preprocessing {}", source.path.display())
}
