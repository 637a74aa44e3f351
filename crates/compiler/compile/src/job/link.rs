//! The jobs that join objects.

use std::path::{Path, PathBuf};

use ptxkit_target::Arch;
use ptxkit_toolchain::{Component, Libcxx};

use super::{Job, Planner, Work};
use crate::action::{ActionId, LinkInput};
use crate::device_link::DeviceLink;
use crate::host_libraries::{LIBSTDCXX, LibraryPath, run_dir_of};
use crate::invocation::Invocation;
use crate::options::{ArchRequest, Source};
use crate::{Environment, Error, Sysroot};

impl Planner<'_> {
    pub(super) fn trial_link(&self, inputs: &[LinkInput]) -> Result<Job, Error> {
        let output = self.temporary(Path::new("trial"), "out");
        let mut command = self.linker(inputs, &output)?;
        command.push(["-Wl,--unresolved-symbols=ignore-all"]);
        Ok(Job::new("finding the archive members that the host needs".into(), Work::Run(command), output))
    }

    pub(super) fn device_link(&self, objects: &[(ActionId, Source)], trial: Option<ActionId>) -> Job {
        let link = DeviceLink {
            objects: self.objects_and_sources(objects),
            given: self.given.units.clone(),
            trial: trial.map(|trial| self.output_of(trial).to_owned()),
            required: self.required_boards(),
            shared_libraries: self.given.shared_libraries.clone(),
        };
        Job::new("linking device code".into(), Work::LinkDevice(link), self.temporary(Path::new("dlink"), "c"))
    }

    pub(super) fn objects_and_sources(&self, objects: &[(ActionId, Source)]) -> Vec<(PathBuf, PathBuf)> {
        objects.iter().map(|(id, source)| (self.output_of(*id).to_owned(), source.path.clone())).collect()
    }

    pub(super) fn required_boards(&self) -> Vec<Arch> {
        self.options.architectures.iter().filter_map(ArchRequest::named).collect()
    }

    pub(super) fn registration(&self, links: &[ActionId], destination: Option<PathBuf>) -> Job {
        let [source, output] = ["c", "o"].map(|extension| self.temporary(Path::new("dlink"), extension));
        let mut command = self.clang();
        command.push(["-c", "-O1", "-w"]).push(self.options.windows_abi().is_none().then_some("-fPIC"));
        command.push([&source, Path::new("-o"), &output]);
        let parts = links.iter().map(|&link| self.output_of(link).to_owned()).collect();
        let work = Work::Register { parts, source, command };
        Job { destination, ..Job::new("wrapping the linked device code".into(), work, output) }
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

    pub(super) fn path_of<'a>(&'a self, input: &'a LinkInput) -> &'a Path {
        match input {
            LinkInput::Object(object) => self.output_of(*object),
            LinkInput::Given(word) => word,
        }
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
        let uses_openmp = self.options.openmp || self.given.calls_openmp;
        if uses_openmp {
            // The first keeps the table of kernels under --gc-sections. With the second, our libomptarget is found
            // even if LD_LIBRARY_PATH leads to LLVM's, which would run every region on the host.
            command.push(["-Wl,-z,nostart-stop-gc", "-Wl,--disable-new-dtags"]);
        }
        command.push(&self.options.common_flags).push(&self.options.host_flags);
        let mut library_path = match self.host_compiler {
            Some(_) => LibraryPath::of(&command),
            None => LibraryPath::of_clang(&command, self.environment),
        };
        // Our libraries may need a newer glibc than that. When the program runs, they get this machine's.
        command.push(library_path.has_own_c_library().then_some("-Wl,--allow-shlib-undefined"));
        command.push(inputs.iter().map(|input| self.path_of(input)));
        let runtime = match &self.toolkit {
            Some(toolkit) => toolkit.runtime()?,
            None => sysroot.library_dir().join(Sysroot::CUDART),
        };
        let runtime_dir = runtime.parent().unwrap_or(&runtime);
        let libomp = uses_openmp.then(|| clang.locate(Component::Libomp)).transpose()?;
        // conda has libatomic beside libomp, where its clang may not look.
        library_path.0.extend(libomp.iter().filter_map(|file| Some(file.parent()?.to_owned())));
        // The host's side of a reduction or an atomic construct on a wide type calls it.
        let libatomic =
            library_path.find("libatomic.so.1").filter(|_| uses_openmp && self.options.host_triple.is_none());
        if let Some(libomp) = &libomp {
            command.push([Path::new("-Wl,--no-as-needed"), libomp, &sysroot.library_dir().join(Sysroot::OMPTARGET)]);
            command.push(["-Wl,--as-needed"]).push(&libatomic);
        }
        command.push((!self.options.omits_runtime).then_some(&runtime)).push([Path::new("-L"), runtime_dir]);
        command.push(self.options.links_driver.then(|| sysroot.cpu_driver()));
        let ours = [sysroot.library_dir(), sysroot.lasting_library_dir.clone()];
        let ours = ours.iter().map(PathBuf::as_path).filter(|_| self.toolkit.is_none() || uses_openmp);
        let toolkit = self.toolkit.is_some().then_some(runtime_dir);
        let cxx_library = match &self.libcxx {
            Some(Libcxx { link_dir, run_dir, .. }) => {
                command.push([link_dir, run_dir].into_iter().flat_map(|folder| [Path::new("-L"), folder]));
                Some(run_dir.join(Component::Libcxx.file_name()))
            }
            None => library_path.find(LIBSTDCXX).filter(|_| self.options.host_triple.is_none()),
        };
        // The C++ library comes first, since another's folder may have another version of it.
        let mut theirs =
            Vec::from_iter([&cxx_library, &libomp, &libatomic].into_iter().flatten().filter_map(|it| run_dir_of(it)));
        theirs.dedup();
        for folder in toolkit.into_iter().chain(ours).chain(theirs) {
            command.push(["-Xlinker", "-rpath", "-Xlinker"]).push([folder]);
        }
        // `-ccbin` may name the C compiler, which does not add these.
        let cxx = if self.libcxx.is_some() { "-lc++" } else { "-lstdc++" };
        command.push([cxx, "-lm"].into_iter().filter(|_| self.host_compiler.is_some()));
        command.push([Path::new("-o"), output]);
        Ok(command)
    }
}
