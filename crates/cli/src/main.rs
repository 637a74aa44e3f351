//! The `ptxkit` command.
#![forbid(unsafe_code)]
// These macros panic at a closed pipe.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod arch;
mod bundle;
mod cache;
mod cc;
mod check;
mod device;
mod doctor;
mod embedded;
mod exec;
mod gcc;
mod inspect;
mod ld;
mod report;
mod run;
mod setup;
mod toolkit;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::report::report;

/// The status of `run` and `exec` when the program could not be built or started, as with `env` and `timeout`.
const NOT_STARTED: u8 = 125;

const EXAMPLES: &str = "\
Examples:
  ptxkit setup                     Once: find or fetch clang
  ptxkit run saxpy.cu              CUDA
  ptxkit run -fopenmp heat.c       OpenMP offload
  ptxkit run hello.c               A whole program, with main() on the device
  ptxkit run --check saxpy.cu      Find memory errors, races and deadlocks
  ptxkit cc -O2 saxpy.cu -o saxpy  Build as nvcc would";

/// Builds and runs CUDA, OpenMP offload and whole C and C++ programs on any NVIDIA GPU, or on none.
#[derive(Parser)]
#[command(name = "ptxkit", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a program if it has changed, then run it
    Run(run::Arguments),
    /// Compile and link
    Cc(cc::Arguments),
    /// Run a program that another toolchain built, such as GCC's OpenMP and OpenACC offload programs
    Exec(exec::Arguments),
    /// Link PTX files and archives of them into one module
    Ld(ld::Arguments),
    /// List the device code in a file: its images, kernels, parameters and constructors
    Inspect(inspect::Arguments),
    /// Print the architecture of each GPU, or the best one that a compiler has for it
    Arch(arch::Arguments),
    /// Find clang and its libraries, and fetch what is missing (needs no root)
    Setup(setup::Arguments),
    /// Show the compiler, libraries, driver, boards and cache, and how to mend each problem
    Doctor,
    /// Show or clear the cache
    Cache(cache::Arguments),
    /// Put built programs and their libraries in a folder that runs on another machine
    Bundle(bundle::Arguments),
    /// Print a shell's script for completing ptxkit's commands
    #[command(after_help = "Example:\n  source <(ptxkit completions bash)")]
    Completions { shell: Shell },
    /// Print the path of a toolchain file with which CMake builds CUDA projects
    CmakeToolchain,
    /// Print the path of a stand-in CUDA toolkit, for Make files and Meson
    #[command(
        after_help = "Example:\n  export CUDA_HOME=\"$(ptxkit cuda-home)\"\n  PATH=\"$CUDA_HOME/bin:$PATH\" make"
    )]
    CudaHome,
    /// Print the path of the CPU device's libcuda.so.1
    CpuDriver,
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Run(arguments) => run::main(arguments),
            Self::Cc(arguments) => cc::main(arguments),
            Self::Exec(arguments) => exec::main(arguments),
            Self::Ld(arguments) => ld::main(arguments),
            Self::Inspect(arguments) => inspect::main(arguments),
            Self::Arch(arguments) => arch::main(arguments),
            Self::Setup(arguments) => setup::main(arguments),
            Self::Doctor => doctor::main(),
            Self::Cache(arguments) => cache::main(arguments),
            Self::Bundle(arguments) => bundle::main(arguments),
            Self::Completions { shell } => {
                // Given stdout, the generator would panic at a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "ptxkit", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
            Self::CmakeToolchain => toolkit::main(Some("toolchain.cmake")),
            Self::CudaHome => toolkit::main(None),
            Self::CpuDriver => device::print_cpu_driver(),
        }
    }
}

fn main() -> ExitCode {
    ptxkit_toolchain::init_logging();
    let runs_program = std::env::args_os().nth(1).is_some_and(|subcommand| subcommand == "run" || subcommand == "exec");
    let failure = if runs_program { ExitCode::from(NOT_STARTED) } else { ExitCode::FAILURE };
    let result = match Cli::try_parse() {
        Ok(Cli { command }) => command.run(),
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { failure } else { ExitCode::SUCCESS };
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(format_args!("ptxkit: error: {error:#}"));
            failure
        }
    }
}
