//! The jobs of whole programs.

use std::path::{Path, PathBuf};

use ptxkit_repair::flags;

use super::{Job, Planner, Work};
use crate::action::{ActionId, Graph};
use crate::device_target::DeviceTarget;
use crate::invocation::{Invocation, answer_of};
use crate::options::{Language, Source};
use crate::relocatable::Given;
use crate::whole_program::{CLibrary, ImageLink};
use crate::{Build, Error, library};

const NO_C_HEADERS: [&str; 2] = ["-nostdinc", "-nostdlibinc"];

impl Planner<'_> {
    /// The host's libstdc++ serves on the device as far as it is in headers.
    pub(super) fn cxx_library_headers(&self) -> Result<Vec<PathBuf>, Error> {
        let options = self.options;
        let has_cxx = options.whole_program && options.sources().any(|source| source.language == Language::Cxx);
        if !has_cxx || options.has_any(&NO_C_HEADERS) || options.has_any(&["-nostdinc++"]) {
            return Ok(Vec::new());
        }
        let answer = answer_of(self.environment.clang.command().args(["-E", "-v", "-x", "c++", "/dev/null"]))?;
        let folders =
            answer.lines().skip_while(|line| !line.starts_with("#include <")).filter_map(|line| line.strip_prefix(' '));
        Ok(folders.map(PathBuf::from).filter(|folder| folder.iter().any(|name| name == "c++")).collect())
    }

    pub(super) fn c_library(&self, target: DeviceTarget) -> Result<Job, Error> {
        let flushes_subnormals = self.options.flushes_subnormals();
        let archive = CLibrary::archive(target, flushes_subnormals, self.environment)?;
        let plan = || {
            let sysroot = &self.environment.sysroot;
            let options = CLibrary::options(sysroot, flushes_subnormals);
            let graph = Graph::of_c_library(&CLibrary::in_sysroot(sysroot), &options, target, &archive);
            Build::of_graph(graph, &options, &Given::default(), self.environment)
        };
        let build = (!library::is_whole(&archive)).then(plan).transpose()?;
        Ok(Job::new(format!("building the device C library for {}", target.arch), Work::BuildOnce(build), archive))
    }

    pub(super) fn archive(&self, members: &[(ActionId, Source)], destination: &Path) -> Job {
        let name =
            |source: &Source| source.path.with_extension("o").file_name().unwrap_or_default().display().to_string();
        let members = members.iter().map(|(object, source)| (name(source), self.output_of(*object).to_owned()));
        let job = Job::new("archiving".into(), Work::Archive(members.collect()), self.temporary(destination, "a"));
        Job { destination: Some(destination.to_owned()), ..job }
    }

    pub(super) fn image(
        &self,
        objects: &[ActionId],
        library: Option<ActionId>,
        destination: &Path,
    ) -> Result<Job, Error> {
        let objects: Vec<_> = objects.iter().map(|&object| self.output_of(object)).collect();
        let link = ImageLink::new(self.options, &objects, library.map(|library| self.output_of(library)))?;
        let job = Job::new("linking".into(), Work::LinkImage(link), self.temporary(destination, "out"));
        Ok(Job { destination: Some(destination.to_owned()), ..job })
    }

    pub(super) fn whole_program_compiler(&self, source: &Source, target: DeviceTarget) -> Invocation {
        let options = self.options;
        let mut command = Invocation::from(self.environment.clang.command());
        command.push(["-Qunused-arguments"]).compile_for(target).push(flags::MEANING);
        command.push(["-fmath-errno", "-fno-builtin-printf", "-gline-directives-only", "-nostdlibinc"]);
        let is_cxx = source.language == Language::Cxx;
        // Libraries then do without exceptions, and a `throw` of the user's own is refused with the reason.
        command.push(
            ["-U__cpp_exceptions", "-U__EXCEPTIONS", "-Wno-builtin-macro-redefined"].into_iter().filter(|_| is_cxx),
        );
        // As in CUDA, -g adds nothing to the line tables: DWARF in PTX would turn the driver's optimiser off.
        let is_for_debugger = |flag: &&String| flag.starts_with("-g") || *flag == "--debug";
        command.push(self.standard_of(source)).push(&options.common_flags);
        command.push(options.host_flags.iter().filter(|flag| !is_for_debugger(flag))).push(&options.device_flags);
        if !options.has_any(&NO_C_HEADERS) {
            let ours = self.environment.sysroot.c_library_dir().join("include");
            let for_cxx = [ours.join("c++")].into_iter().chain(self.cxx_headers.clone()).filter(|_| is_cxx);
            for folder in for_cxx.chain([ours]) {
                command.push([Path::new("-isystem"), &folder]);
            }
        }
        command
    }
}
