//! The jobs that join objects.

use std::path::{Path, PathBuf};

use ptxkit_toolchain::Component;

use super::{Job, Planner, Work};
use crate::action::{ActionId, LinkInput};
use crate::device_link::DeviceLink;
use crate::invocation::Invocation;
use crate::options::{ArchRequest, Source};
use crate::relocatable::Given;
use crate::{Environment, Error, Sysroot};

impl Planner<'_> {
    pub(super) fn trial_link(&self, inputs: &[LinkInput]) -> Result<Job, Error> {
        let output = self.temporary(Path::new("trial"), "out");
        let mut command = self.linker(inputs, &output)?;
        command.push(["-Wl,--unresolved-symbols=ignore-all"]);
        Ok(Job::new("finding the archive members that the host needs".into(), Work::Run(command), output))
    }

    pub(super) fn device_link(&self, objects: &[(ActionId, Source)], trial: Option<ActionId>, given: &Given) -> Job {
        let link = DeviceLink {
            objects: objects.iter().map(|(id, source)| (self.output_of(*id).to_owned(), source.path.clone())).collect(),
            given: given.units.clone(),
            trial: trial.map(|trial| self.output_of(trial).to_owned()),
            required: self.options.architectures.iter().filter_map(ArchRequest::named).collect(),
            shared_libraries: given.shared_libraries.clone(),
        };
        Job::new("linking device code".into(), Work::LinkDevice(link), self.temporary(Path::new("dlink"), "c"))
    }

    pub(super) fn registration(&self, linked: ActionId, destination: Option<PathBuf>) -> Job {
        let output = self.temporary(Path::new("dlink"), "o");
        let mut command = self.clang();
        command.push(["-c", "-fPIC", "-O1", "-w"]).push([self.output_of(linked), Path::new("-o"), &output]);
        Job { destination, ..Job::new("wrapping the linked device code".into(), Work::Run(command), output) }
    }

    pub(super) fn link(&self, inputs: &[LinkInput], destination: &Path) -> Result<Job, Error> {
        // Linked aside, so that a failure keeps the older program.
        let output = self.temporary(destination, "out");
        let mut command = self.linker(inputs, &output)?;
        let depfile = self.depfile_for_cache();
        if let Some(depfile) = &depfile {
            command.push(["-Xlinker", "--dependency-file", "-Xlinker"]).push([depfile]);
        }
        let job = Job::new("linking".into(), Work::Run(command), output);
        Ok(Job { destination: Some(destination.to_owned()), depfile, ..job })
    }

    fn linker(&self, inputs: &[LinkInput], output: &Path) -> Result<Invocation, Error> {
        let Environment { clang, sysroot, .. } = self.environment;
        let mut command = match self.chosen_compiler() {
            Some(command) => command,
            None => {
                clang.locate(Component::Lld)?;
                let mut command = self.clang();
                command.push(["--driver-mode=g++", "-fuse-ld=lld"]);
                command
            }
        };
        command.push(&self.options.common_flags).push(&self.options.host_flags);
        command.push(inputs.iter().map(|input| match input {
            LinkInput::Object(object) => self.output_of(*object),
            LinkInput::Given(word) => word,
        }));
        let runtime = match &self.toolkit {
            Some(toolkit) => toolkit.runtime()?,
            None => sysroot.library_dir().join(Sysroot::CUDART),
        };
        let runtime_dir = runtime.parent().unwrap_or(&runtime);
        command.push([&runtime, Path::new("-L"), runtime_dir]);
        command.push(self.options.links_driver.then(|| sysroot.cpu_driver()));
        let lasting = self.toolkit.is_none().then_some(&*sysroot.lasting_library_dir);
        for folder in [runtime_dir].into_iter().chain(lasting) {
            command.push(["-Xlinker", "-rpath", "-Xlinker"]).push([folder]);
        }
        // `-ccbin` may name the C compiler, which does not add these.
        command.push(["-lstdc++", "-lm"].into_iter().filter(|_| self.host_compiler.is_some()));
        command.push([Path::new("-o"), output]);
        Ok(command)
    }
}
