//! Joins OpenMP bitcode with the device runtime, optimises the whole, and makes PTX of it.

use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_repair::Kind;
use ptxkit_target::Arch;

use super::{effects, kernels};
use crate::Error;
use crate::back_end::{BackEnd, Changes};
use crate::invocation::Invocation;
use crate::targets::DeviceTarget;

pub(crate) struct Optimiser {
    /// Has the level of optimisation.
    pub clang: Invocation,
    /// Ours, each before those that it calls or overrides.
    pub libraries: Vec<PathBuf>,
    /// Has LLVM's device runtime, a file for each architecture.
    pub runtime_dir: PathBuf,
    /// How the names of intermediate files start.
    pub scratch: PathBuf,
    pub is_for_checking: bool,
}

impl Optimiser {
    /// Takes all of `roots`, and from `others` what those need.
    pub fn compile(&self, roots: &[&[u8]], others: &[&[u8]], target: DeviceTarget) -> Result<String, Error> {
        let file = |name: &str| self.scratch.with_added_extension(format!("{}.{name}", target.arch));
        let runtime = self.runtime_for(target.arch)?;
        let mut clang = self.clang.clone();
        clang.compile_for(target);

        let mut join = clang.clone();
        // A kernel's own state machine would call runtime functions that have been dropped by then.
        join.push(["-S", "-emit-llvm", "-mllvm", "-openmp-opt-disable-state-machine-rewrite"]);
        let ir = file("ll");
        let mut optimise = join.clone();
        optimise.push([&ir, Path::new("-o"), &ir]);
        join.push(["-Xclang", "-disable-llvm-passes"]);
        for (number, bitcode) in roots.iter().chain(others).enumerate() {
            let module = file(&format!("{number}.bc"));
            fs::write(&module, bitcode)?;
            match number {
                0 => join.push([&module]),
                _ if number < roots.len() => join.push(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).push([&module]),
                _ => join.link_bitcode(&module),
            };
        }
        join.push([Path::new("-o"), &ir]);
        // Both times, since the optimiser and the repairs add calls. None is of a function that has state.
        for command in [&mut join, &mut clang] {
            self.libraries.iter().chain([&runtime]).for_each(|library| _ = command.link_bitcode(library));
        }
        let task = format!("linking the OpenMP device code for {}", target.arch);
        join.run(&task)?;
        let read_ir = || fs::read(&ir).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let round = || {
            fs::write(&ir, effects::forget_argument_memory(&read_ir()?))?;
            optimise.run(&task)
        };
        round()?;
        // With the runtime inlined, a second round drops its code for generic mode. Where a kernel is in that mode,
        // LLVM 19 would lose sight of what the main thread stores for its workers.
        if !kernels::has_generic(&read_ir()?) {
            round()?;
        }
        fs::write(&ir, kernels::finish(&read_ir()?))?;

        let changes = Changes { repairs: Some(Kind::Offload), for_checking: self.is_for_checking };
        BackEnd::new(clang, changes, &ir, &file("ptx")).run(&task)
    }

    fn runtime_for(&self, target: Arch) -> Result<PathBuf, Error> {
        let architecture = |name: &str| name.strip_prefix("libomptarget-nvptx-")?.strip_suffix(".bc")?.parse().ok();
        let files = fs::read_dir(&self.runtime_dir)?.flatten();
        let best = target.best_of(files.filter_map(|file| architecture(file.file_name().to_str()?)));
        let best = best.ok_or_else(|| Error::Usage(format!("the OpenMP device runtime has nothing for {target}")))?;
        Ok(self.runtime_dir.join(format!("libomptarget-nvptx-{best}.bc")))
    }
}
