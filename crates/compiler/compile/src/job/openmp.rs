//! The jobs of OpenMP offload.

use std::path::Path;

use ptxkit_repair::{Kind, flags};
use ptxkit_target::DEVICE_TRIPLE;
use ptxkit_toolchain::Component;

use super::{Job, Planner, Work};
use crate::Error;
use crate::action::{ActionId, OffloadLibraries};
use crate::device_target::DeviceTarget;
use crate::invocation::Invocation;
use crate::offload::{OffloadLink, Optimiser, amended};
use crate::options::{Language, Source};

impl Planner<'_> {
    /// Fails early if the host's OpenMP library is missing, since clang would only miss `omp.h`.
    pub(super) fn check_openmp_compiler(&self) -> Result<(), Error> {
        if self.options.openmp && self.options.sources().any(|source| source.language != Language::Cuda) {
            self.environment.clang.locate(Component::Libomp)?;
        }
        Ok(())
    }

    pub(super) fn openmp_library(&self) -> Result<Job, Error> {
        let mut command = Invocation::from(self.environment.clang.command());
        command.push([&format!("--target={DEVICE_TRIPLE}"), "-march=sm_50", "--cuda-feature=+ptx63", "-nostdlibinc"]);
        command.push(["-O2", "-fconvergent-functions", "-w", "-c"]);
        self.bitcode_library("openmp", command, &self.environment.sysroot.openmp_dir())
    }

    pub(super) fn offload_bundle(&self, source: &Source, modules: &[(ActionId, DeviceTarget)]) -> Job {
        let modules = modules.iter().map(|&(module, target)| (self.output_of(module).to_owned(), target)).collect();
        let task = format!("packing the device code of {}", source.path.display());
        Job::new(task, Work::PackBundle(modules), self.temporary(&source.path, "offload"))
    }

    pub(super) fn offload_ptx(
        &self,
        source: &Source,
        module: ActionId,
        target: DeviceTarget,
        libraries: OffloadLibraries,
        destination: &Path,
    ) -> Job {
        let bitcode = self.output_of(module).to_owned();
        let work = Work::OffloadPtx { bitcode, target, optimiser: self.optimiser(libraries) };
        let task = format!("making PTX of {}", source.path.display());
        let job = Job::new(task, work, self.temporary(&source.path, "ptx"));
        self.of_device_code(job, source, &[module], Some(destination.to_owned()))
    }

    pub(super) fn offload_link(
        &self,
        objects: &[(ActionId, Source)],
        trial: Option<ActionId>,
        libraries: OffloadLibraries,
    ) -> Job {
        let link = OffloadLink {
            objects: self.objects_and_sources(objects),
            given: self.given.offloading.clone(),
            trial: trial.map(|trial| self.output_of(trial).to_owned()),
            required: self.required_boards(),
            optimiser: self.optimiser(libraries),
        };
        let output = self.temporary(Path::new("openmp"), "c");
        Job::new("linking OpenMP device code".into(), Work::LinkOffload(link), output)
    }

    pub(super) fn offload_compiler(&self, source: &Source, target: DeviceTarget) -> Invocation {
        let mut command = self.openmp_compiler();
        command.push(["--offload-device-only", &format!("--offload-arch={}", target.arch)]).use_isa_of(target);
        command.push(["-isystem"]).push([self.environment.sysroot.openmp_dir().join("include")]);
        // Math functions stay calls, which our library serves. LLVM's own `fmod` is inexact, and it has no `sin`.
        command.push(["-O3", "-gline-directives-only", "-fmath-errno"]).push(flags::MEANING);
        command.push(self.standard_of(source)).push(with_processor_flags_for_host(&self.options.common_flags));
        command.push(&self.options.device_flags);
        let mut command = self.with_cuda_headers(command);
        // The host pass gives the warnings. Here each would come again, with pages of notes on clang's own headers.
        command.push(["-w"]);
        // Distributions harden the host's code with what the device does not have.
        command.push(["-fcf-protection=none", "-Wp,-U_FORTIFY_SOURCE"]);
        command
    }

    pub(super) fn openmp_host_compiler(&self) -> Invocation {
        let mut command = self.openmp_compiler();
        // The host's code is the same for every architecture. Without line tables it has no names of variables.
        command.push(["--offload-host-only", "--offload-arch=sm_50", "-gline-tables-only"]);
        command
    }

    pub(super) fn embed_bundle(&self, command: &mut Invocation, bundle: ActionId, id: &str) {
        command.push(["-Xclang", &format!("-fembed-offload-object={}", self.output_of(bundle).display())]);
        // The bundle's first module was optimised with its source's directives at hand.
        if let Some(Work::Optimise(step)) = self.jobs[bundle.0].after.first().map(|module| &self.jobs[module.0].work) {
            command.push(step.directives.as_deref().map(amended::flag));
        }
        let header = self.environment.sysroot.openmp_dir().join("host.h");
        command.push([&format!("-D__PTXKIT_OBJECT=\"{id}\""), "-include"]).push([header]);
        // The device link finds its input in a section, which bitcode does not have.
        command.push(["-fno-lto"]);
    }

    fn openmp_compiler(&self) -> Invocation {
        let mut command = self.clang();
        command.push(["-fopenmp", "-nogpulib", "--cuda-path=/dev/null"]);
        // A nested region has one thread anyway. Without this, `teams loop` has one for each team if it calls a function.
        command.push(["-Xclang", "-fopenmp-assume-no-nested-parallelism"]);
        command
    }

    fn optimiser(&self, libraries: OffloadLibraries) -> Optimiser {
        Optimiser {
            pipeline: self.pipeline(Kind::OpenMp, [libraries.support, libraries.math]),
            scratch: self.temporary(Path::new("openmp"), "device"),
        }
    }
}

/// The device's pass compiles the host's side first. clang 22 refuses a flag such as `-mavx2` there, unless it is marked
/// as the host's.
fn with_processor_flags_for_host(flags: &[String]) -> Vec<&str> {
    let mut marked = Vec::new();
    for flag in flags {
        let is_value = marked.last().is_some_and(|last: &&str| last.starts_with("-X") || *last == "-mllvm");
        let is_for_processor = flag.starts_with("-m") && !["-m64", "-mllvm"].contains(&&**flag);
        marked.extend((is_for_processor && !is_value).then_some("-Xarch_host"));
        marked.push(flag);
    }
    marked
}
