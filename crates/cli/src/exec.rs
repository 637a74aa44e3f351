//! `ptxkit exec`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use ptxkit_compile::Sysroot;
use ptxkit_cuapi::{Choice, Driver};

use crate::check::CheckFlags;
use crate::device::{self, Device};
use crate::report::report;
use crate::{cache, embedded, gcc};

#[derive(Args)]
#[command(
    override_usage = "ptxkit exec [--device D] [--check] -- COMMAND...",
    after_help = "The exit status is the command's own, 125 if it could not be started, or 66 if --check found an error.

Examples:
  gcc -O2 -fopenmp -no-pie -foffload=nvptx-none heat.c && ptxkit exec -- ./a.out
  mpirun -n 4 ptxkit exec --device cpu -- ./solver input.txt
  ptxkit exec --check --check-json findings.json -- ctest"
)]
pub struct Arguments {
    /// Where kernels run: auto, gpu or cpu [default: PTXKIT_DEVICE, else auto]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    #[command(flatten)]
    checking: CheckFlags,
    /// The program and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

/// Returns only on failure: this process becomes the command, so signals and statuses are its own.
pub fn main(arguments: Arguments) -> Result<()> {
    arguments.checking.supervise()?;
    let (program, program_arguments) = arguments.words.split_first().context("there is no command")?;
    let choice = device::choice(arguments.device.as_deref())?;
    let mut command = Command::new(program);
    command.args(program_arguments);
    let (name, remark) = match Device::find(choice)? {
        Device::Gpu(_) => ("gpu", "running on the GPU"),
        Device::Cpu => {
            let sysroot = embedded::sysroot()?;
            // To GCC's runtime, a driver that does not start is a reason to use the host and say nothing.
            Driver::select(Choice::Cpu, Some(&sysroot.cpu_driver()))?;
            offer_cpu_driver(&mut command, &sysroot)?;
            // Without a cache the program still runs, on the interpreter.
            ptxkit_toolchain::cache_dir().iter().try_for_each(|folder| cache::trim(folder))?;
            ("cpu", "no NVIDIA GPU was found; running on the CPU device")
        }
    };
    if choice == Choice::Auto && std::io::stderr().is_terminal() {
        report(format_args!("ptxkit: {remark}"));
    }
    if let Some(reason) = gcc::why_host_only(program) {
        report(format_args!(
            "ptxkit: warning: {} cannot run its offload regions on a device: {reason}",
            program.display()
        ));
    }
    Err(command.env("PTXKIT_DEVICE", name).exec()).with_context(|| format!("cannot start {}", program.display()))
}

/// Makes our `libcuda.so.1` the one that the command finds.
pub fn offer_cpu_driver(command: &mut Command, sysroot: &Sysroot) -> Result<()> {
    let inherited = std::env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
    let folders = [sysroot.cpu_driver_dir()].into_iter().chain(inherited.iter().flat_map(std::env::split_paths));
    command.env("LD_LIBRARY_PATH", std::env::join_paths(folders)?);
    Ok(())
}
