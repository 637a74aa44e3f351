//! The jobs that each work on one source.

use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_toolchain::Component;

use super::{Job, Planner, Work};
use crate::action::{ActionId, in_working_folder};
use crate::invocation::Invocation;
use crate::options::{Goal, Language, Source};
use crate::targets::DeviceTarget;
use crate::{Environment, Error, key_of};

impl Planner<'_> {
    /// Built apart from the user's code, where a function that happens to be named like one of OpenCL's would take
    /// the place of libclc's.
    pub(super) fn math_library(&self, triple: &str) -> Result<Job, Error> {
        let Environment { clang, sysroot, cache, .. } = self.environment;
        let mut command = Invocation::from(clang.command());
        command.push([&format!("--target={triple}"), "-march=sm_50", "--cuda-feature=+ptx60", "-nostdlibinc"]);
        command.push(["-O2", "-fno-math-errno", "-ffp-contract=off", "-w", "-emit-llvm", "-c"]);
        let processor = triple.split('-').next().unwrap_or_default();
        let libclc = clang.locate(Component::Libclc)?.with_file_name(format!("{processor}--nvidiacl.bc"));
        link_bitcode(&mut command, &libclc);

        let mut sources =
            fs::read_dir(sysroot.math_dir())?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>, Error>>()?;
        sources.sort();
        let mut key = sources.into_iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        key.extend([clang.identity().into_bytes(), command.to_string().into_bytes()]);
        let output = cache.join("math").join(key_of(key)).with_extension("bc");
        command.push([&sysroot.math_dir().join("library.c"), Path::new("-o"), &output]);
        Ok(Job::new("building the device math library".into(), Work::RunOnce(command), output))
    }

    pub(super) fn preprocess(&self, source: &Source, target: Option<DeviceTarget>, destination: &Path) -> Job {
        let mut command = match target {
            Some(target) => self.device_compiler(source, target, destination),
            None => self.host_compiler(source, destination),
        };
        let dependencies = &self.options.dependencies;
        command.push(["-E"]).push(&dependencies.flags);
        let default = dependencies.are_wanted().then(|| in_working_folder(&source.path, "d"));
        command.push(dependencies.file.iter().chain(&default).take(1).flat_map(|file| [Path::new("-MF"), file]));
        let output = self.temporary(&source.path, "ii");
        // `-M` writes nothing but its rules, which `-MF` sends elsewhere.
        let writes_output = dependencies.file.is_none() || dependencies.are_wanted();
        let job = compile(format!("preprocessing {}", source.path.display()), command, source, output);
        Job { destination: writes_output.then(|| destination.to_owned()), ..job }
    }

    pub(super) fn device_pass(
        &self,
        source: &Source,
        target: DeviceTarget,
        math: Option<ActionId>,
        product: &Path,
    ) -> Job {
        let mut command = self.device_compiler(source, target, product);
        command.push(["-S", "-fno-lto"]);
        if let Some(math) = math {
            link_bitcode(&mut command, self.output_of(math));
        }
        let depfile = self.list_inputs(&mut command, product, self.temporary(&source.path, "d"));
        let output = self.temporary(&source.path, &format!("{}.ptx", target.arch));
        let task = format!("compiling {} for {}", source.path.display(), target.arch);
        Job { depfile, ..compile(task, command, source, output) }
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

    pub(super) fn host_pass(&self, source: &Source, fatbin: Option<ActionId>, product: &Path) -> Job {
        let mut command = self.host_compiler(source, product);
        command.push([if self.options.goal == Goal::Assembly { "-S" } else { "-c" }]);
        if let Some(fatbin) = fatbin {
            command.push(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"]).push([self.output_of(fatbin)]);
            // The device link finds its input in a section, which bitcode does not have.
            command.push(self.options.relocatable.then_some("-fno-lto"));
        }
        let depfile = self.list_inputs(&mut command, product, self.users_depfile(source, product));
        let device_depfiles = fatbin.map_or_else(Vec::new, |fatbin| self.device_depfiles(&self.jobs[fatbin.0].after));
        let output = match self.options.goal {
            Goal::Program => self.temporary(&source.path, "o"),
            _ => product.to_owned(),
        };
        let task = format!("compiling {} for the host", source.path.display());
        let object_id = fatbin.filter(|_| self.options.relocatable).map(|_| self.compilation_id(source, product));
        Job { depfile, device_depfiles, object_id, ..compile(task, command, source, output) }
    }

    fn device_compiler(&self, source: &Source, target: DeviceTarget, product: &Path) -> Invocation {
        let DeviceTarget { triple, arch, isa } = target;
        let mut command = self.cuda_compiler(source, product);
        command.push(["--cuda-device-only", "-fno-verbose-asm", &format!("--offload-arch={arch}")]);
        // Left to itself, clang gives 64-bit device pointers to an x32 host.
        command.push(["-Xclang", "-triple", "-Xclang", triple]);
        // As with nvcc, kernels are optimised unless the user says otherwise.
        command.push([&format!("--cuda-feature=+ptx{}{}", isa.major, isa.minor), "-O3", "-gline-directives-only"]);
        self.with_users_flags(command, source, &self.options.device_flags)
    }

    fn host_compiler(&self, source: &Source, product: &Path) -> Invocation {
        let command = match source.language {
            Language::Cuda => {
                let mut command = self.cuda_compiler(source, product);
                command.push(["--cuda-host-only"]);
                command
            }
            Language::C | Language::Cxx => self.chosen_compiler().unwrap_or_else(|| self.clang()),
        };
        self.with_users_flags(command, source, &self.options.host_flags)
    }

    /// What the two passes have in common.
    fn cuda_compiler(&self, source: &Source, product: &Path) -> Invocation {
        let sysroot = &self.environment.sysroot;
        let mut command = self.clang();
        if let Some(toolkit) = &self.toolkit {
            command.push([&format!("--cuda-path={}", toolkit.root.display()), "-Wno-unknown-cuda-version"]);
            command.push(["--no-cuda-version-check", "-idirafter"]).push([sysroot.toolkit_fillers_dir()]);
            command.push(["-include"]).push([sysroot.include_dir().join("ptxkit/qualifiers.h")]);
        } else {
            // The dead-end path keeps clang from finding a toolkit. The version selects the current way to launch.
            command.push(["--cuda-path=/dev/null", "-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.5"]);
            command.push(["-include", "ptxkit/prelude.h"]);
        }
        if self.options.relocatable {
            command.push(["-fgpu-rdc", "--no-offload-new-driver", "-D__CUDACC_RDC__"]);
            // File-local kernels and variables are told apart by this. clang 19 heeds one spelling in each pass.
            let id = format!("-cuid={}", self.compilation_id(source, product));
            command.push([&id, "-Xclang", &id]);
        }
        command
    }

    /// The same for both passes, and not for a source of this name in another folder, nor for this with other macros.
    fn compilation_id(&self, source: &Source, product: &Path) -> String {
        let folder = std::env::current_dir().unwrap_or_default();
        key_of([format!("{folder:?} {:?} {product:?} {:?}", source.path, self.options.common_flags)])
    }

    fn with_users_flags(&self, mut command: Invocation, source: &Source, own_side: &[String]) -> Invocation {
        let standard =
            if source.language == Language::C { &self.options.c_standard } else { &self.options.cxx_standard };
        command.push(standard).push(&self.options.common_flags).push(own_side);
        let headers = match &self.toolkit {
            Some(toolkit) => toolkit.include_dirs().collect(),
            None => vec![self.environment.sysroot.include_dir()],
        };
        command.push(headers.iter().flat_map(|folder| [Path::new("-isystem"), folder]));
        command
    }

    /// Has the compiler list what it reads, for the cache or in `file` for Make, and returns where.
    fn list_inputs(&self, command: &mut Invocation, product: &Path, file: PathBuf) -> Option<PathBuf> {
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

    fn users_depfile(&self, source: &Source, product: &Path) -> PathBuf {
        let is_shared = self.options.goal == Goal::Program && self.options.sources().count() > 1;
        let usual = match is_shared || product == Path::new("-") {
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
    fn of_device_code(&self, job: Job, source: &Source, passes: &[ActionId], destination: Option<PathBuf>) -> Job {
        let Some(product) = &destination else { return job };
        let depfile = self.options.dependencies.are_wanted().then(|| self.users_depfile(source, product));
        Job { depfile, device_depfiles: self.device_depfiles(passes), destination, ..job }
    }
}

fn compile(task: String, mut command: Invocation, source: &Source, output: PathBuf) -> Job {
    let language = match source.language {
        Language::Cuda => "cuda",
        Language::Cxx => "c++",
        Language::C => "c",
    };
    command.push(["-x", language]).push([&source.path, Path::new("-o"), &output]);
    Job::new(task, Work::Run(command), output)
}

/// Takes from `library` what the source uses, and makes it private.
fn link_bitcode(command: &mut Invocation, library: &Path) {
    command.push(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).push([library]);
}
