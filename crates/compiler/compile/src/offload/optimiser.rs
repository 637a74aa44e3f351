//! Joins OpenMP bitcode with the device runtime, optimises the whole, and makes PTX of it.

use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_repair::openmp;
use ptxkit_target::Arch;

use crate::Error;
use crate::device_target::DeviceTarget;
use crate::pipeline::{Pipeline, read_text};

pub(crate) struct Optimiser {
    /// Has our libraries. None of their functions has state, so they can be linked twice.
    pub pipeline: Pipeline,
    /// Has LLVM's device runtime, a file for each architecture.
    pub runtime_dir: PathBuf,
    /// How the names of intermediate files start.
    pub scratch: PathBuf,
}

impl Optimiser {
    /// Takes all of `roots`, and from `others` what those need.
    pub fn compile(&self, roots: &[&[u8]], others: &[&[u8]], target: DeviceTarget) -> Result<String, Error> {
        let file = |name: &str| self.scratch.with_added_extension(format!("{}.{name}", target.arch));
        let mut pipeline = self.pipeline.clone();
        pipeline.libraries.push(self.runtime_for(target.arch)?);

        let mut join = pipeline.optimiser(target);
        // A kernel's own state machine would call runtime functions that have been dropped by then.
        join.push(["-S", "-mllvm", "-openmp-opt-disable-state-machine-rewrite"]);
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
        pipeline.link_libraries(join.push([Path::new("-o"), &ir]));
        let task = format!("linking the OpenMP device code for {}", target.arch);
        join.run(&task)?;
        let round = || {
            fs::write(&ir, openmp::before_optimising(read_text(&ir)?)?)?;
            optimise.run(&task)
        };
        round()?;
        // With the runtime inlined, a second round drops its code for generic mode. Where a kernel is in that mode,
        // LLVM 19 would lose sight of what the main thread stores for its workers.
        if !openmp::has_generic_kernel(&read_text(&ir)?) {
            round()?;
        }
        fs::write(&ir, openmp::finish(read_text(&ir)?)?)?;
        pipeline.back_end(target, &ir, &file("ptx")).run(&task)
    }

    fn runtime_for(&self, target: Arch) -> Result<PathBuf, Error> {
        let architecture = |name: &str| name.strip_prefix("libomptarget-nvptx-")?.strip_suffix(".bc")?.parse().ok();
        let files = fs::read_dir(&self.runtime_dir)?.flatten();
        let best = target.best_of(files.filter_map(|file| architecture(file.file_name().to_str()?)));
        let best = best.ok_or_else(|| Error::Usage(format!("the OpenMP device runtime has nothing for {target}")))?;
        Ok(self.runtime_dir.join(format!("libomptarget-nvptx-{best}.bc")))
    }
}
