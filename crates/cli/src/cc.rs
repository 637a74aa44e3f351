//! `ptxkit cc`.

use std::os::unix::process::CommandExt;

use anyhow::{Context, Result};
use clap::Args;
use ptxkit_compile::{Build, Environment, Machine, Mode, Options};
use ptxkit_cuapi::{Choice, nvidia_driver_version};
use ptxkit_target::CudaVersion;
use ptxkit_toolchain::{Clang, Thrust};

use crate::device::Device;
use crate::report::report;
use crate::{cache, embedded};

pub const FLAGS_HELP: &str = "\
Flags are clang's, plus nvcc's common spellings:
  -arch=sm_XY       The oldest GPU to run on, or a list such as '61;70;75' [default: native]
  -fopenmp          Run the target regions of C and C++ sources on the device
  -rdc=true         Link device code across files
  -O0 ... -O3       Optimisation [default: -O3 for kernels, -O0 for the host and whole programs]
  -D, -I, -L, -l, -std=, -g, -Xcompiler, --use_fast_math, ...
  -###              Print the jobs and run none";

#[derive(Args)]
#[command(override_usage = "ptxkit cc [FLAGS] FILE... [-o OUT]", after_help = format!("{FLAGS_HELP}
  --target=nvptx64-nvidia-cuda
                    Build a whole C or C++ program for the device
  -c                Make objects, and do not link
  -dc, -dlink       Make relocatable objects; link their device code for another linker
  --check           Build for `ptxkit exec --check`, which then sees more and names more lines
  -ptx, -S          Write the device code as PTX

Examples:
  ptxkit cc -O2 -arch=sm_75 main.cu util.cpp -o app
  ptxkit cc -fopenmp --offload-arch=sm_61,sm_75 heat.c -o heat
  ptxkit cc --target=nvptx64-nvidia-cuda hello.c -o hello
  ptxkit cc -ptx saxpy.cu -o -"))]
pub struct Arguments {
    /// Flags and files: .cu, .c, .cpp, .ptx, .o, .a and .so
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn main(arguments: Arguments) -> Result<()> {
    if arguments.words.iter().any(|word| is_question(word)) {
        return Err(Clang::find()?.command().args(&arguments.words).exec()).context("cannot start clang");
    }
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

/// Whether `flag` is one by which build systems ask a compiler about itself.
fn is_question(flag: &str) -> bool {
    ["--version", "-dumpversion", "-dumpmachine"].contains(&flag) || flag.starts_with("-print-")
}

pub fn environment(options: &Options, choice: Choice, native_device: Option<&Device>) -> Result<Environment> {
    let may_meet_driver = options.compiles_device_code() && choice != Choice::Cpu;
    let machine = Machine {
        board: native_device.map(Device::arch).transpose()?,
        driver: may_meet_driver.then(nvidia_driver_version).flatten().map(CudaVersion),
    };
    let cache = cache::folder()?;
    cache::trim(&cache)?;
    Ok(Environment {
        clang: Clang::find()?,
        sysroot: embedded::sysroot()?,
        thrust: Thrust::in_data_dir()?.include_dir(),
        cache,
        machine,
    })
}

pub fn show(build: &Build, options: &Options) {
    if options.only_print_phases {
        build.phases().for_each(report);
    } else if options.only_print_jobs || options.verbose {
        build.describe().for_each(report);
    }
}
