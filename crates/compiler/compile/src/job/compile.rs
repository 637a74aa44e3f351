//! The jobs that each work on one source.

use std::path::{Path, PathBuf};

use super::host_pass::HostPass;
use super::{Job, Planner, Renaming, Work};
use crate::action::{ActionId, in_working_folder};
use crate::invocation::Invocation;
use crate::key::{digest_of_folder, key_of};
use crate::options::{DISCARDED, Goal, Language, Mode, Source};
use crate::{Environment, Error};

impl Planner<'_> {
    /// Built apart from the user's code, so that no flag or macro of the user's changes its arithmetic.
    pub(super) fn math_library(&self, triple: &str) -> Result<Job, Error> {
        let Environment { clang, sysroot, .. } = self.environment;
        let mut command = Invocation::from(clang.command());
        command.push([&format!("--target={triple}"), "-march=sm_50", "--cuda-feature=+ptx60", "-nostdlibinc"]);
        command.push(["-std=c++17", "-fno-exceptions", "-O2", "-fno-math-errno", "-ffp-contract=off", "-w", "-c"]);
        self.bitcode_library("math", command, &sysroot.math_dir())
    }

    /// Compiles the `library.cpp` or `library.c` of `folder` into the cache.
    pub(super) fn bitcode_library(&self, name: &str, mut command: Invocation, folder: &Path) -> Result<Job, Error> {
        let Environment { clang, cache, .. } = self.environment;
        // Its functions get unset arguments from the user's code, which `ptxkit_repair::prepare` allows.
        command.hold_diagnostics().push(ptxkit_repair::flags::MEANING).push(["-Xclang", "-no-enable-noundef-analysis"]);
        command.push(ptxkit_repair::flags::OPTIMISER);
        let key = key_of([digest_of_folder(folder)?, clang.identity(), command.to_string()]);
        let output = cache.join(name).join(key).with_extension("bc");
        let source = Some(folder.join("library.cpp")).filter(|it| it.exists()).unwrap_or(folder.join("library.c"));
        command.push([&source, Path::new("-o"), &output]);
        Ok(Job::new(format!("building the device {name} library"), Work::RunOnce(command), output))
    }

    pub(super) fn fatbin(&self, source: &Source, modules: &[ActionId], destination: Option<PathBuf>) -> Job {
        let work = Work::PackFatbin {
            source: source.path.clone(),
            modules: modules.iter().map(|&module| self.output_of(module).to_owned()).collect(),
            relocatable: self.options.relocatable,
        };
        let task = format!("packing the PTX of {}", source.path.display());
        self.of_device_code(Job::new(task, work, self.temporary(&source.path, "fatbin")), source, modules, destination)
    }

    pub(super) fn ptx(&self, source: &Source, module: ActionId, destination: &Path) -> Job {
        let work = Work::CheckPtx {
            source: source.path.clone(),
            module: self.output_of(module).to_owned(),
            relocatable: self.options.relocatable,
        };
        let task = format!("checking the PTX of {}", source.path.display());
        let job = Job::new(task, work, self.temporary(&source.path, "ptx"));
        self.of_device_code(job, source, &[module], Some(destination.to_owned()))
    }

    pub(super) fn host_pass(&self, source: &Source, device_code: Option<ActionId>, product: &Path) -> Job {
        let mut command = self.host_compiler(source, product);
        command.push([if self.options.goal == Goal::Assembly { "-S" } else { "-c" }]);
        let fatbin = device_code.filter(|_| source.language == Language::Cuda);
        if let Some(fatbin) = fatbin {
            command.embed_fatbin(self.output_of(fatbin));
            // ptxkit edits the object's sections, and the device link reads them. Bitcode has none.
            command.push(["-fno-lto"]);
        } else if let Some(bundle) = device_code {
            self.embed_bundle(&mut command, bundle, &self.compilation_id(source, product));
        }
        let depfile = self.list_inputs(&mut command, product, self.users_depfile(source, product));
        let device_depfiles = device_code.map_or_else(Vec::new, |code| self.device_depfiles(&self.jobs[code.0].after));
        let output = if self.options.joins_objects() { self.temporary(&source.path, "o") } else { product.to_owned() };
        let task = format!("compiling {} for the host", source.path.display());
        let renaming = match fatbin {
            Some(_) => {
                self.options.relocatable.then(|| Renaming::RelocatableHook(self.compilation_id(source, product)))
            }
            None => device_code.map(|_| Renaming::LocalRegions(self.compilation_id(source, product))),
        };
        name_files(&mut command, source, &output);
        let shows_assembly = (self.options.mode == Mode::Run).then(|| self.showing_assembly(source, product));
        let work = match fatbin.and_then(|fatbin| Some((self.prelude(source, None)?, self.output_of(fatbin)))) {
            Some((prelude, fatbin)) => Work::HostPass(HostPass::new(command, prelude, fatbin.to_owned())),
            None => Work::Run(command),
        };
        Job {
            depfile,
            device_depfiles,
            shows_assembly,
            renaming,
            registers_kernels: fatbin.is_some(),
            ..Job::new(task, work, output)
        }
    }

    /// It writes LLVM IR, since clang's own assembly has the contents of an embedded file in place of its name.
    fn showing_assembly(&self, source: &Source, product: &Path) -> Invocation {
        let mut command = match self.host_compiler {
            Some(_) if source.language != Language::Cuda => {
                self.with_users_flags(self.clang(), source, &self.options.host_flags)
            }
            _ => self.host_compiler(source, product),
        };
        name_files(command.push(["-w"]).push(ptxkit_repair::flags::FRONT_END), source, Path::new("/dev/null"));
        command
    }

    pub(super) fn host_compiler(&self, source: &Source, product: &Path) -> Invocation {
        let command = match source.language {
            Language::Cuda => return self.cuda_compiler(source, None, product),
            Language::C | Language::Cxx if self.options.openmp => self.openmp_host_compiler(),
            Language::C | Language::Cxx => self.chosen_compiler().unwrap_or_else(|| self.clang()),
        };
        self.with_users_flags(command, source, &self.options.host_flags)
    }

    /// The same for both passes, and not for a source of this name in another folder, nor for this with other macros.
    pub(super) fn compilation_id(&self, source: &Source, product: &Path) -> String {
        let folder = std::env::current_dir().unwrap_or_default();
        key_of([format!("{folder:?} {:?} {product:?} {:?}", source.path, self.options.common_flags)])
    }

    pub(super) fn with_users_flags(&self, mut command: Invocation, source: &Source, own_side: &[String]) -> Invocation {
        command.push(self.standard_of(source)).push(&self.options.common_flags).push(own_side);
        self.with_cuda_headers(command)
    }

    pub(super) fn with_cuda_headers(&self, mut command: Invocation) -> Invocation {
        let headers: Vec<_> = match &self.toolkit {
            Some(toolkit) => toolkit.include_dirs().collect(),
            None => {
                [self.environment.sysroot.include_dir()].into_iter().chain(self.environment.thrust.clone()).collect()
            }
        };
        command.push(headers.iter().flat_map(|folder| [Path::new("-isystem"), folder]));
        command
    }

    pub(super) fn standard_of(&self, source: &Source) -> &Option<String> {
        if source.language == Language::C { &self.options.c_standard } else { &self.options.cxx_standard }
    }

    /// Has the compiler list what it reads, for the cache or in `file` for Make, and returns where.
    pub(super) fn list_inputs(&self, command: &mut Invocation, product: &Path, file: PathBuf) -> Option<PathBuf> {
        let dependencies = &self.options.dependencies;
        let file = match self.depfile_for_cache() {
            Some(for_cache) => {
                command.push(["-MD", "-MT", "output"]);
                for_cache
            }
            None if dependencies.are_wanted() => {
                command.push(&dependencies.flags);
                command.push([Path::new("-MQ"), product].into_iter().filter(|_| !dependencies.name_a_target()));
                file
            }
            None => return None,
        };
        command.push([Path::new("-MF"), &file]);
        Some(file)
    }

    pub(super) fn users_depfile(&self, source: &Source, product: &Path) -> PathBuf {
        let is_shared = self.options.joins_objects() && self.options.sources().count() > 1;
        let usual = match is_shared || product == Path::new("-") || product == Path::new(DISCARDED) {
            true => in_working_folder(&source.path, "d"),
            false => product.with_extension("d"),
        };
        self.options.dependencies.file.clone().unwrap_or(usual)
    }

    fn device_depfiles(&self, passes: &[ActionId]) -> Vec<PathBuf> {
        let wanted = passes.iter().filter(|_| self.options.dependencies.are_wanted());
        wanted.filter_map(|pass| self.jobs[pass.0].depfile.clone()).collect()
    }

    /// Completes a job whose output is the user's if it has a destination.
    pub(super) fn of_device_code(
        &self,
        job: Job,
        source: &Source,
        passes: &[ActionId],
        destination: Option<PathBuf>,
    ) -> Job {
        let Some(product) = &destination else { return job };
        let depfile = self.options.dependencies.are_wanted().then(|| self.users_depfile(source, product));
        Job { depfile, device_depfiles: self.device_depfiles(passes), destination, ..job }
    }
}

pub(super) fn compile(task: String, mut command: Invocation, source: &Source, output: PathBuf) -> Job {
    name_files(&mut command, source, &output);
    Job::new(task, Work::Run(command), output)
}

pub(super) fn name_files(command: &mut Invocation, source: &Source, output: &Path) {
    let language = match source.language {
        Language::Cuda => "cuda",
        Language::Cxx => "c++",
        Language::C => "c",
    };
    command.push(["-x", language]).push([&source.path, Path::new("-o"), output]);
}
