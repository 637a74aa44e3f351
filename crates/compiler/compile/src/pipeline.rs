//! The device pipeline. CUDA, OpenMP and whole programs differ in their front ends, and from LLVM IR on they take these
//! steps: [`Optimise`], for OpenMP a link of bitcode, and [`BackEnd`].

use std::path::{Path, PathBuf};
use std::{fmt, io};

use fs_err as fs;
use ptxkit_link::Mark;
use ptxkit_ptx::ast::Item;
use ptxkit_ptx::{Bodies, Outline};
use ptxkit_repair::{Kind, Settings, flags};
use ptxkit_target::limits::{PARAMETER_BYTES, parameter_bytes};

use crate::device_target::DeviceTarget;
use crate::invocation::{Invocation, quoted};
use crate::narrow_stores::with_floats_copied_for_narrow_stores;
use crate::{Error, device_module};

#[derive(Clone)]
pub(crate) struct Pipeline {
    /// Has our own flags.
    pub clang: Invocation,
    /// Those that bear on IR.
    pub users_flags: Vec<String>,
    pub settings: Settings,
    /// Bitcode from which each step takes what the module calls. Each comes before those that it calls or overrides.
    pub libraries: Vec<PathBuf>,
}

/// The front end's IR to optimised IR, or for OpenMP to bitcode that awaits a link.
pub(crate) struct Optimise {
    settings: Settings,
    ir: PathBuf,
    prepared: PathBuf,
    /// An OpenMP source, as the preprocessor gives it.
    pub directives: Option<PathBuf>,
    command: Invocation,
}

/// Optimised IR to PTX that a driver would load.
pub(crate) struct BackEnd {
    settings: Settings,
    ir: PathBuf,
    repaired: PathBuf,
    ptx: PathBuf,
    command: Invocation,
}

impl Pipeline {
    /// clang as the optimiser, with no input or output.
    pub fn optimiser(&self, target: DeviceTarget) -> Invocation {
        let mut clang = self.clang_for(target);
        clang.push(flags::OPTIMISER);
        clang.push(ptxkit_repair::openmp::OPTIMISER_FLAGS.iter().filter(|_| self.settings.kind == Kind::OpenMp));
        clang.push(flags::CHECKING.iter().filter(|_| self.settings.is_for_checking));
        clang
    }

    pub fn link_libraries(&self, command: &mut Invocation) {
        self.libraries.iter().for_each(|library| _ = command.link_bitcode(library));
    }

    pub fn optimise(&self, target: DeviceTarget, ir: &Path, output: &Path) -> Optimise {
        let (mut command, prepared) = (self.optimiser(target), ir.with_extension("prepared.ll"));
        self.link_libraries(&mut command);
        command.push(if self.settings.kind == Kind::OpenMp { &["-flto", "-c"][..] } else { &["-S"] });
        command.push(["-x", "ir"]).push([&prepared, Path::new("-o"), output]);
        Optimise { settings: self.settings, ir: ir.to_owned(), prepared, directives: None, command }
    }

    /// It links the libraries again, since the optimiser and the repairs add calls.
    pub fn back_end(&self, target: DeviceTarget, ir: &Path, ptx: &Path) -> BackEnd {
        let (mut command, repaired) = (self.clang_for(target), ir.with_extension("repaired.ll"));
        self.link_libraries(&mut command);
        command.push(flags::BACK_END).push([&repaired, Path::new("-o"), ptx]);
        BackEnd { settings: self.settings, ir: ir.to_owned(), repaired, ptx: ptx.to_owned(), command }
    }

    fn clang_for(&self, target: DeviceTarget) -> Invocation {
        self.clang.clone().compile_for(target).push(&self.users_flags).clone()
    }
}

impl Optimise {
    pub fn run(&self, task: &str) -> Result<(), Error> {
        let mut ir = read_text(&self.ir)?;
        if let Some(preprocessed) = &self.directives {
            ir = ptxkit_repair::openmp::mend(ir, &read_text(preprocessed)?)?;
        }
        fs::write(&self.prepared, ptxkit_repair::prepare(ir, self.settings)?)?;
        self.command.run(task)
    }
}

impl BackEnd {
    /// Returns the PTX.
    pub fn run(&self, task: &str) -> Result<String, Error> {
        let ir = ptxkit_repair::repair(read_text(&self.ir)?, self.settings)?;
        fs::write(&self.repaired, &ir)?;
        self.command.run(task)?;
        let mut ptx = with_floats_copied_for_narrow_stores(&with_weak_marks_external(read_text(&self.ptx)?));

        let failed = |reason| Error::Crashed { task: task.to_owned(), reason };
        let outline = ptxkit_ptx::outline(&ptx, Bodies::Trusted);
        let outline = outline.map_err(|diagnostic| failed(device_module::explain_syntax(&diagnostic, &ptx)))?;
        ptxkit_repair::check_initializers(&ir, &outline.module)?;
        check_parameters(&outline).map_err(failed)?;
        let span = outline.module.version_span;
        ptx.replace_range(span.start as usize..span.end as usize, &ptxkit_lower::needed_version(&outline).to_string());
        Ok(ptx)
    }
}

/// ptxas takes no `.weak` function that lacks a body, and a mark tells our linker that a reference is weak. The IR has
/// to say so too, or the back end would take the address to be non-null.
fn with_weak_marks_external(ptx: String) -> String {
    let mark = Mark::WeakReference("", 0).to_string();
    if !ptx.contains(&mark) {
        return ptx;
    }
    let external = |line: &str| match line.strip_prefix(".weak .func") {
        Some(rest) if rest.contains(&mark) => format!(".extern .func{rest}"),
        _ => line.to_owned(),
    };
    ptx.split_inclusive('\n').map(external).collect()
}

/// A driver would refuse the whole module for one such kernel.
fn check_parameters(Outline { module, .. }: &Outline) -> Result<(), String> {
    let (arch, most) = (module.target.arch, parameter_bytes(module.target.arch));
    for item in &module.items {
        if let Item::Function(kernel) = item
            && kernel.is_kernel
            && kernel.parameter_bytes() > most.into()
        {
            let (name, bytes) = (ptxkit_ptx::demangle(&kernel.name), kernel.parameter_bytes());
            let later = if most < PARAMETER_BYTES { format!(", and sm_70 {PARAMETER_BYTES}") } else { String::new() };
            return Err(format!("the parameters of `{name}` take {bytes} bytes; {arch} allows {most}{later}"));
        }
    }
    Ok(())
}

pub(crate) fn read_text(file: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

impl fmt::Display for Optimise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# preparing {} into {}\n{}", quoted(&self.ir), quoted(&self.prepared), self.command)
    }
}

impl fmt::Display for BackEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# repairing {} into {}\n{}", quoted(&self.ir), quoted(&self.repaired), self.command)
    }
}
