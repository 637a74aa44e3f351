//! `ptxkit cc` and `ptxkit run`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use ptxkit_compile::{Build, CachedProgram, Environment, Machine, Mode, Options};
use ptxkit_cuapi::{Choice, nvidia_driver_version};
use ptxkit_target::CudaVersion;
use ptxkit_toolchain::Clang;

use crate::device::{self, Device};
use crate::embedded;

const FLAGS_HELP: &str = "\
Flags are clang's, plus nvcc's everyday spellings:
  -arch=sm_XY       The oldest GPU to run on, or a list such as '61;70;75' [default: native]
  -rdc=true         Link device code across files
  -O0 ... -O3       Optimisation [default: -O3 for kernels, -O0 for the host]
  -D, -I, -L, -l, -std=, -g, -Xcompiler, --use_fast_math, ...
  -###              Print the jobs and run none";

#[derive(Args)]
#[command(override_usage = "ptxkit cc [FLAGS] FILE... [-o OUT]", after_help = format!("{FLAGS_HELP}
  -c                Make objects, and do not link
  -dc, -dlink       Make relocatable objects; link their device code for another linker
  -ptx, -S          Write the device code as PTX

Examples:
  ptxkit cc -O2 -arch=sm_75 main.cu util.cpp -o app
  ptxkit cc -ptx saxpy.cu -o -"))]
pub struct CcArguments {
    /// Flags and files: .cu, .c, .cpp, .ptx, .o, .a and .so
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

#[derive(Args)]
#[command(override_usage = "ptxkit run [--device D] [FLAGS] FILE... [-- ARGS]", after_help = format!("{FLAGS_HELP}

The exit status is the program's own, or 125 if it could not be built or started.

Examples:
  ptxkit run saxpy.cu
  ptxkit run --device cpu -O2 main.cu util.cpp -- input.txt"))]
pub struct RunArguments {
    /// Where kernels run: auto, gpu or cpu [default: PTXKIT_DEVICE, else auto]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    /// Flags and files, then after `--` the program's own arguments
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

pub fn cc(arguments: CcArguments) -> Result<()> {
    let options = Options::parse(&arguments.words, Mode::Compile)?;
    let choice = Choice::from_environment()?;
    let device = options.needs_native_board().then(|| Device::find(choice)).transpose();
    let device = device.context("cannot find the native architecture; name one with -arch")?;
    let build = Build::plan(&options, &environment(&options, choice, device.as_ref())?)?;
    show(&build, &options);
    if !options.only_prints() {
        build.run()?;
    }
    Ok(())
}

/// Returns only on failure or under `-###`: this process becomes the program, so signals and statuses are its own.
pub fn run(arguments: RunArguments) -> Result<()> {
    let RunRequest { device_name, flags, program_arguments } = RunRequest::new(arguments)?;
    let options = Options::parse(&flags, Mode::Run)?;
    let choice = device::choice(device_name.as_deref())?;
    let device = Device::find(choice)?;
    ensure!(
        options.toolkit.is_none() || options.only_prints() || !matches!(device, Device::Cpu),
        "--cuda-path builds with NVIDIA's runtime, which runs only on a GPU; leave it out to use the CPU device"
    );
    let environment = environment(&options, choice, options.needs_native_board().then_some(&device))?;

    let mut cached = CachedProgram::find(&options, &environment)?;
    if let Some(build) = cached.pending_build() {
        show(build, &options);
    }
    if options.only_prints() {
        return Ok(());
    }
    let program = cached.update()?;
    let mut command = Command::new(program);
    command.args(program_arguments).envs(device_name.map(|name| ("PTXKIT_DEVICE", name)));
    if options.links_driver && matches!(device, Device::Cpu) {
        let inherited = std::env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
        let folders = [environment.sysroot.cpu_driver_dir()].into_iter();
        let folders = folders.chain(inherited.iter().flat_map(std::env::split_paths));
        command.env("LD_LIBRARY_PATH", std::env::join_paths(folders)?);
    }
    Err(command.exec()).with_context(|| format!("cannot start {}", program.display()))
}

struct RunRequest {
    device_name: Option<String>,
    flags: Vec<String>,
    program_arguments: Vec<OsString>,
}

impl RunRequest {
    /// clap stops at the first of clang's flags, so it leaves `--` and a later `--device` among them.
    fn new(arguments: RunArguments) -> Result<Self> {
        let (mut device_name, mut flags) = (arguments.device, Vec::new());
        let mut words = arguments.words.into_iter();
        let text = |word: OsString| word.into_string().map_err(|word| anyhow!("{word:?} is not valid UTF-8"));
        while let Some(word) = words.next().filter(|word| word != "--") {
            let word = text(word)?;
            match word.strip_prefix("--device=") {
                Some(name) => device_name = Some(name.to_owned()),
                None if word == "--device" => device_name = Some(text(words.next().unwrap_or_default())?),
                None => flags.push(word),
            }
        }
        Ok(Self { device_name, flags, program_arguments: words.collect() })
    }
}

fn environment(options: &Options, choice: Choice, native_device: Option<&Device>) -> Result<Environment> {
    let may_meet_driver = options.compiles_device_code() && choice != Choice::Cpu;
    let machine = Machine {
        board: native_device.map(Device::arch).transpose()?,
        driver: may_meet_driver.then(nvidia_driver_version).flatten().map(CudaVersion),
    };
    Ok(Environment {
        clang: Clang::find()?,
        sysroot: embedded::sysroot()?,
        cache: ptxkit_toolchain::cache_dir()?,
        machine,
    })
}

fn show(build: &Build, options: &Options) {
    if options.only_print_phases {
        build.phases().for_each(|phase| eprintln!("{phase}"));
    } else if options.only_print_jobs || options.verbose {
        build.describe().for_each(|job| eprintln!("{job}"));
    }
}
