//! Joins OpenMP bitcode with the device runtime, optimises the whole, and makes PTX of it.

use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_repair::openmp;

use crate::Error;
use crate::device_target::DeviceTarget;
use crate::invocation::{Invocation, report};
use crate::pipeline::{Pipeline, read_text};

pub(crate) struct Optimiser {
    /// Its libraries are the device runtime and math. The back end links them again, but takes nothing that has state.
    pub pipeline: Pipeline,
    /// How the names of intermediate files start.
    pub scratch: PathBuf,
}

impl Optimiser {
    /// Takes the kernels of `roots`, and from all the modules what those need.
    pub fn link(&self, roots: &[&[u8]], others: &[&[u8]], target: DeviceTarget) -> Result<String, Error> {
        self.compile(roots, others, target, false)
    }

    /// For showing one source's code, with the functions that no kernel of its own calls.
    pub fn compile_alone(&self, module: &[u8], target: DeviceTarget) -> Result<String, Error> {
        self.compile(&[module], &[], target, true)
    }

    fn compile(
        &self,
        roots: &[&[u8]],
        others: &[&[u8]],
        target: DeviceTarget,
        keeps_functions: bool,
    ) -> Result<String, Error> {
        let file = |name: &str| self.scratch.with_added_extension(format!("{}.{name}", target.arch));
        let task = format!("linking the OpenMP device code for {}", target.arch);
        let ir = file("ll");
        let mut optimise = self.pipeline.optimiser(target);
        optimise.push([Path::new("-S"), Path::new("-o"), &ir]);
        let mut add_runtime = optimise.clone();
        add_runtime.push(["-Xclang", "-disable-llvm-passes"]);

        let mut join = add_runtime.clone();
        for (number, bitcode) in roots.iter().chain(others).enumerate() {
            let module = file(&format!("{number}.bc"));
            fs::write(&module, bitcode)?;
            match number {
                0 => join.push([&module]),
                _ if number < roots.len() => join.push(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).push([&module]),
                _ => join.link_bitcode(&module),
            };
        }
        run_join(&join, &task)?;
        fs::write(&ir, openmp::before_runtime(read_text(&ir)?, target.arch)?)?;
        self.pipeline.link_libraries(add_runtime.push([&ir]));
        add_runtime.run(&task)?;
        fs::write(&ir, openmp::before_optimising(read_text(&ir)?, keeps_functions)?)?;
        optimise.push([&ir]).run(&task)?;
        fs::write(&ir, openmp::finish(read_text(&ir)?)?)?;
        self.pipeline.back_end(target, &ir, &file("ptx")).run(&task)
    }
}

/// Objects from several versions of clang give a warning that their data layouts differ, in types that neither uses.
fn run_join(join: &Invocation, task: &str) -> Result<(), Error> {
    let output = join.held(task)?;
    let said = String::from_utf8_lossy(&output.stderr);
    match said.split_once("Producer: 'LLVM").and_then(|(_, rest)| rest.split_once('\'')) {
        _ if output.status.success() => Ok(()),
        Some((version, _)) => Err(Error::Usage(format!(
            "an OpenMP object was compiled by clang {version}, and an older clang cannot link it; link with that version"
        ))),
        None => report(&output, task),
    }
}
