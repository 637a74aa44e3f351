//! The jobs that take one source's device code from its front end to PTX, for every kind of program.

use std::path::{Path, PathBuf};

use ptxkit_repair::{Kind, Settings, flags};

use super::compile::name_files;
use super::front_end::FrontEnd;
use super::{Job, Planner, Renaming, Work};
use crate::action::ActionId;
use crate::device_target::DeviceTarget;
use crate::invocation::Invocation;
use crate::offload::amended;
use crate::options::{Language, Source};
use crate::pipeline::Pipeline;

/// clang's own flag for `--ftz=true` is for CUDA sources alone.
const FLUSH_SUBNORMALS: [&str; 2] = ["-Xclang", "-fdenormal-fp-math-f32=preserve-sign,preserve-sign"];

impl Planner<'_> {
    pub(super) fn front_end(
        &self,
        source: &Source,
        target: DeviceTarget,
        directives: Option<ActionId>,
        product: &Path,
    ) -> Job {
        let kind = self.kind_of(source);
        let mut command = self.device_compiler(source, target, product);
        command.push(flags::FRONT_END);
        let rules = match kind {
            Kind::WholeProgram => self.users_depfile(source, product),
            _ => self.temporary(&source.path, "d"),
        };
        let depfile = self.list_inputs(&mut command, product, rules);
        let output = self.temporary(&source.path, &format!("{}.ll", target.arch));
        let mut renaming = None;
        if kind == Kind::OpenMp {
            command.push(["-foffload-lto"]).push(ptxkit_repair::openmp::FRONT_END_FLAGS);
            renaming = Some(Renaming::LocalRegions(self.compilation_id(source, product)));
        } else {
            command.push(["-fno-lto"]);
        }
        let directives = directives.map(|text| self.output_of(text).to_owned());
        command.push(directives.as_deref().map(amended::flag));
        name_files(&mut command, source, &output);
        let prelude = kind.is_cuda().then(|| self.prelude(source, Some(target))).flatten();
        let work = Work::FrontEnd(FrontEnd { kind, command, prelude, directives });
        let task = format!("compiling {} for {}", source.path.display(), target.arch);
        Job { depfile, renaming, ..Job::new(task, work, output) }
    }

    pub(super) fn optimise(
        &self,
        source: &Source,
        target: DeviceTarget,
        ir: ActionId,
        math: Option<ActionId>,
        directives: Option<ActionId>,
    ) -> Job {
        let kind = self.kind_of(source);
        let extension = if kind == Kind::OpenMp { "bc" } else { "optimised.ll" };
        let output = self.temporary(&source.path, &format!("{}.{extension}", target.arch));
        let mut step = self.pipeline(kind, math).optimise(target, self.output_of(ir), &output);
        step.directives = directives.map(|text| self.output_of(text).to_owned());
        let task = format!("optimising {} for {}", source.path.display(), target.arch);
        // It passes on the list of what the front end read.
        Job { depfile: self.jobs[ir.0].depfile.clone(), ..Job::new(task, Work::Optimise(step), output) }
    }

    pub(super) fn back_end(
        &self,
        source: &Source,
        target: DeviceTarget,
        ir: ActionId,
        math: Option<ActionId>,
        destination: Option<PathBuf>,
    ) -> Job {
        let output = self.temporary(&source.path, &format!("{}.ptx", target.arch));
        let step = self.pipeline(self.kind_of(source), math).back_end(target, self.output_of(ir), &output);
        let task = format!("making PTX of {} for {}", source.path.display(), target.arch);
        Job { destination, depfile: self.jobs[ir.0].depfile.clone(), ..Job::new(task, Work::BackEnd(step), output) }
    }

    /// clang as the front end for the device, with no input or output.
    pub(super) fn device_compiler(&self, source: &Source, target: DeviceTarget, product: &Path) -> Invocation {
        let mut command = match self.kind_of(source) {
            Kind::Cuda | Kind::RelocatableCuda => return self.cuda_compiler(source, Some(target), product),
            Kind::OpenMp => self.offload_compiler(source, target),
            Kind::WholeProgram => self.whole_program_compiler(source, target),
        };
        command.push(FLUSH_SUBNORMALS.iter().filter(|_| self.options.flushes_subnormals()));
        command
    }

    pub(super) fn pipeline(&self, kind: Kind, libraries: impl IntoIterator<Item = ActionId>) -> Pipeline {
        let options = self.options;
        let mut clang = Invocation::from(self.environment.clang.command());
        clang.push(["-Qunused-arguments", "-Wno-linker-warnings"]).push(flags::MEANING).push(flags::LONG_LABELS);
        // The level is that of the front end. Functions that were compiled with -O0 stay as they are at any level.
        clang
            .push((kind != Kind::WholeProgram).then_some("-O3"))
            .push(flags::CUDA_IR.iter().filter(|_| kind.is_cuda()));
        clang.push(FLUSH_SUBNORMALS.iter().filter(|_| options.flushes_subnormals()));
        let libraries = libraries.into_iter().map(|library| self.output_of(library).to_owned());
        let libdevice = self.toolkit.iter().filter(|_| kind.is_cuda()).map(|toolkit| toolkit.libdevice());
        let settings =
            Settings { kind, is_for_checking: options.is_for_checking, max_registers: options.max_registers };
        Pipeline {
            clang,
            users_flags: options.flags_for_ir(),
            settings,
            libraries: libraries.chain(libdevice).collect(),
        }
    }

    fn kind_of(&self, source: &Source) -> Kind {
        match source.language {
            _ if self.options.whole_program => Kind::WholeProgram,
            Language::Cuda if self.options.relocatable => Kind::RelocatableCuda,
            Language::Cuda => Kind::Cuda,
            Language::C | Language::Cxx => Kind::OpenMp,
        }
    }
}
