//! The `ptxkit` command.
#![forbid(unsafe_code)]

mod arch;
mod check;
mod cmake;
mod compile;
mod device;
mod embedded;
mod exec;
mod gcc;
mod inspect;
mod ld;
mod setup;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The status of `run` and `exec` when the program could not be built or started, as with `env` and `timeout`.
const NOT_STARTED: u8 = 125;

/// Builds and runs CUDA programs on any NVIDIA GPU, or on none.
#[derive(Parser)]
#[command(name = "ptxkit", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a program if it has changed, then run it
    Run(compile::RunArguments),
    /// Compile and link
    Cc(compile::CcArguments),
    /// Run a program that another toolchain built, such as GCC's OpenMP and OpenACC offload programs
    Exec(exec::Arguments),
    /// Link PTX files and archives of them into one module
    Ld(ld::Arguments),
    /// List the device code in a file: its images, kernels, parameters and constructors
    Inspect(inspect::Arguments),
    /// Print the architecture of each GPU, or the best one that a compiler has for it
    Arch(arch::Arguments),
    /// Find clang and its libraries, and fetch what is missing (needs no root)
    Setup,
    /// Print the path of a toolchain file with which CMake builds CUDA projects
    CmakeToolchain,
    /// Print the path of the CPU device's libcuda.so.1
    CpuDriver,
}

fn main() -> ExitCode {
    ptxkit_toolchain::init_logging();
    let runs_program = std::env::args_os().nth(1).is_some_and(|subcommand| subcommand == "run" || subcommand == "exec");
    let failure = if runs_program { ExitCode::from(NOT_STARTED) } else { ExitCode::FAILURE };
    let result = match Cli::try_parse() {
        Ok(Cli { command: Command::Run(arguments) }) => compile::run(arguments),
        Ok(Cli { command: Command::Cc(arguments) }) => compile::cc(arguments),
        Ok(Cli { command: Command::Exec(arguments) }) => exec::main(arguments),
        Ok(Cli { command: Command::Ld(arguments) }) => ld::main(arguments),
        Ok(Cli { command: Command::Inspect(arguments) }) => inspect::main(arguments),
        Ok(Cli { command: Command::Arch(arguments) }) => arch::main(arguments),
        Ok(Cli { command: Command::Setup }) => setup::main(),
        Ok(Cli { command: Command::CmakeToolchain }) => cmake::main(),
        Ok(Cli { command: Command::CpuDriver }) => device::print_cpu_driver(),
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { failure } else { ExitCode::SUCCESS };
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("ptxkit: error: {error:#}");
            failure
        }
    }
}
