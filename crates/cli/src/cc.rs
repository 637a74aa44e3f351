//! `ptxkit cc`.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use ptxkit_compile::{Build, Capabilities, Environment, Machine, Mode, Options, Question, Sysroot};
use ptxkit_cuapi::{Choice, nvidia_driver_version};
use ptxkit_target::{Arch, CudaVersion};
use ptxkit_toolchain::{Clang, Thrust};

use crate::device::Device;
use crate::exec::offer_cpu_driver;
use crate::report::report;
use crate::{cache, embedded};

pub const FLAGS_HELP: &str = "\
Flags are clang's, and nvcc's:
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
    /// Flags and files: .cu, .hip, .c, .cpp, .ptx, .o, .a and .so
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let mut options = Options::parse(&arguments.words, Mode::Compile)?;
    if let Some(question) = options.question {
        return answer(question, &arguments.words);
    }
    let choice = Choice::from_environment()?;
    if options.built_program.is_none() {
        override_architectures(&mut options, None)?;
        build(&options, choice)?;
    }
    if !options.runs_program || options.only_prints() {
        return Ok(());
    }
    let program = options.built_program.clone().unwrap_or_else(|| options.program());
    let mut command = Command::new(Path::new(".").join(program));
    command.args(&options.program_arguments);
    become_program(command, &options, &Device::find(choice)?, &embedded::sysroot()?)
}

fn build(options: &Options, choice: Choice) -> Result<()> {
    let device = options.needs_native_board().then(|| Device::find(choice)).transpose();
    let device = device.context("cannot find the native architecture; name one with -arch")?;
    let build = Build::plan(options, &environment(options, choice, device.as_ref())?)?;
    show(&build, options);
    if !options.only_prints() {
        build.run()?;
    }
    Ok(())
}

fn answer(question: Question, words: &[String]) -> Result<()> {
    let list = |line: fn(u16) -> String| -> Result<String> {
        Ok(Capabilities::of_tool("clang")?.all().map(|arch| line(arch.number())).collect())
    };
    let text = match question {
        Question::ForClang => return Err(Clang::find()?.command().args(words).exec()).context("cannot start clang"),
        // CMake, Meson and Make files each look for a part of this.
        Question::Release => format!(
            "ptxkit {}, standing in for nvcc: NVIDIA (R) Cuda compiler driver\n\
             Cuda compilation tools, release {release}, V{release}.0\n",
            env!("CARGO_PKG_VERSION"),
            release = CudaVersion::TOOLKIT
        ),
        Question::Help => Arguments::augment_args(clap::Command::new("cc")).render_help().to_string(),
        Question::VirtualArchitectures => list(|number| format!("compute_{number}\n"))?,
        Question::RealArchitectures => list(|number| format!("sm_{number}\n"))?,
        Question::PairsOfArchitectures => list(|number| format!("arch=compute_{number},code=sm_{number}\n"))?,
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

/// Applies `PTXKIT_ARCH`. `presented` is the board that the CPU device is going to be told to present.
pub fn override_architectures(options: &mut Options, presented: Option<Arch>) -> Result<()> {
    match std::env::var("PTXKIT_ARCH").unwrap_or_default().as_str() {
        "" => {}
        "cpu" => options.build_only_for(presented.map_or_else(|| Device::Cpu.arch(), Ok)?),
        list => options.replace_architectures(list).context("PTXKIT_ARCH is `cpu`, or what -arch takes")?,
    }
    Ok(())
}

/// Makes this process the program that `options` built. It returns only on failure.
pub fn become_program(mut command: Command, options: &Options, device: &Device, sysroot: &Sysroot) -> Result<()> {
    if options.links_driver && matches!(device, Device::Cpu) {
        offer_cpu_driver(&mut command, sysroot)?;
    }
    Err(command.exec()).with_context(|| format!("cannot start {}", command.get_program().display()))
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
