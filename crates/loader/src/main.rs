//! The `ptxkit-loader` command.

mod cpu_driver;

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use ptxkit_cuapi::{Choice, CompilerOptions, Driver};
use ptxkit_loader::{Image, NOT_STARTED, Settings};

/// Runs a whole C or C++ program on an NVIDIA GPU, or on ptxkit's CPU device.
///
/// IMAGE is PTX or a cubin, linked by ptxkit, against LLVM libc, or by GCC with -mmainkernel.
#[derive(Parser)]
#[command(
    name = "ptxkit-loader",
    version,
    args_override_self = true,
    override_usage = "ptxkit-loader [OPTIONS] IMAGE [ARGS]...",
    after_help = "The exit status is the program's own; 134 if it aborts, traps or faults; 124 if it times out; 125 if \
                  it cannot be started.",
    // nvptx-run's spellings, which `ptxkit run` leaves to the compiler.
    mut_arg("stack", |flag| flag.short('S')),
    mut_arg("heap", |flag| flag.short('H')),
    mut_arg("threads", |flag| flag.short('L').visible_alias("lanes"))
)]
struct Cli {
    /// Where it runs: auto, gpu or cpu [default: PTXKIT_DEVICE, else auto]
    #[arg(long, value_name = "D", value_parser = device)]
    device: Option<Choice>,
    #[command(flatten)]
    settings: Settings,
    /// Say how many registers and how much local memory each kernel takes
    #[arg(long)]
    print_resource_usage: bool,
    /// Take turns with other loaders that were given this flag
    #[arg(long)]
    no_parallelism: bool,
    /// How hard a GPU's driver optimises PTX, from 0 to 4
    #[arg(short = 'O', long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=4))]
    optlevel: Option<u8>,
    /// Have a GPU's driver keep line numbers
    #[arg(short = 'g', long)]
    lineinfo: bool,
    /// Have a GPU's driver make debugging information
    #[arg(short = 'G', long)]
    debuginfo: bool,
    /// The image, and then the program's own arguments
    #[arg(value_name = "IMAGE", required = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

fn main() -> ExitCode {
    // A failure to print is ignored, since there is nowhere left to report it.
    match Cli::try_parse().map(run) {
        Ok(Err(error)) => _ = writeln!(io::stderr(), "ptxkit-loader: error: {}", format!("{error:#}").trim_end()),
        Err(usage) => {
            let _ = usage.print();
            if !usage.use_stderr() {
                return ExitCode::SUCCESS;
            }
        }
    }
    ExitCode::from(NOT_STARTED)
}

fn run(cli: Cli) -> Result<Infallible> {
    let image = Image::read(cli.arguments[0].as_ref())?;
    let compiler =
        CompilerOptions { optimization_level: cli.optlevel, debug_info: cli.debuginfo, line_info: cli.lineinfo };
    let settings = Settings { compiler, prints_resources: cli.print_resource_usage, ..cli.settings };
    let _turn = cli.no_parallelism.then(wait_for_turn).transpose().context("cannot wait for other loaders")?;
    let choice = cli.device.map_or_else(Choice::from_environment, Ok)?;
    let driver = Driver::select_with(choice, cpu_driver::find)?;
    ptxkit_loader::run(&image, &cli.arguments, &settings, &driver)
}

fn device(name: &str) -> Result<Choice, &'static str> {
    name.parse().map_err(|_| "it takes auto, gpu or cpu")
}

fn wait_for_turn() -> io::Result<File> {
    let own_file = File::open(std::env::current_exe()?)?;
    own_file.lock().map(|()| own_file)
}
