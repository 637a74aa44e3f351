//! `ptxkit run`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, Args, CommandFactory, Parser};
use ptxkit_compile::{CachedProgram, Mode, Options, is_image};
use ptxkit_cuapi::{Choice, Driver};
use ptxkit_loader::{Image, Settings};
use ptxkit_target::Arch;

use crate::cc::{FLAGS_HELP, become_program, environment, override_architectures, show};
use crate::check::CheckFlags;
use crate::device::{self, CPU_BOARD_VARIABLE, Device};
use crate::embedded;

#[derive(Args)]
#[command(override_usage = "ptxkit run [--device D] [--check] [FLAGS] FILE... [-- ARGS]", after_help = format!("{FLAGS_HELP}

C and C++ without CUDA or -fopenmp are a whole program: main itself runs on the device. FILE may also be an image
that is already linked.

The exit status is the program's own, 125 if it could not be built or started, 134 if a whole program faults, and
66 if --check found an error.

Examples:
  ptxkit run saxpy.cu
  ptxkit run --check saxpy.cu
  ptxkit run -fopenmp heat.c
  ptxkit run --threads 32 hello.c
  ptxkit run --device cpu -O2 main.cu util.cpp -- input.txt"))]
pub struct Arguments {
    #[command(flatten)]
    own: OwnFlags,
    /// Flags and files, then after `--` the program's own arguments
    #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

/// Returns only on failure or under `-###`: this process becomes the program, so signals and statuses are its own.
pub fn main(arguments: Arguments) -> Result<()> {
    let mut request = RunRequest::new(arguments)?;
    let is_checked = request.own.checking.supervise()?;
    let choice = device::choice(request.own.device.as_deref())?;
    if let [file] = &request.flags[..]
        && is_image(Path::new(file))
    {
        return load(&PathBuf::from(file), request, choice);
    }
    request.flags.extend(is_checked.then(|| "--check".to_owned()));
    let mut options = Options::parse(&request.flags, Mode::Run)?;
    // For CUDA, `--threads` is nvcc's flag, which changes no result.
    let unused = Settings { threads: None, ..request.own.settings.clone() };
    let threads = request.own.settings.threads.filter(|_| !options.has_cuda_source());
    ensure!(
        options.is_whole_program() || unused == Settings::default() && threads.is_none(),
        "--threads, --blocks, --stack, --heap and --timeout are for whole programs, not for CUDA or OpenMP"
    );
    let device = Device::find(choice)?;
    ensure!(
        options.toolkit.is_none() || options.only_prints() || !matches!(device, Device::Cpu),
        "--cuda-path builds with NVIDIA's runtime, which runs only on a GPU; leave it out to use the CPU device"
    );
    let is_ours_to_choose = matches!(device, Device::Cpu) && device::chosen_cpu_board()?.is_none();
    let board_for = |options: &Options| options.board_to_present().filter(|_| is_ours_to_choose);
    let named = board_for(&options);
    override_architectures(&mut options, named)?;
    let board = board_for(&options).filter(|&board| board != Arch::CPU_DEFAULT);
    let board_setting = board.map(|board| (CPU_BOARD_VARIABLE, board.to_string()));
    if options.is_whole_program() && board.is_some() {
        // The CPU device is going to run in this very process, and reads its settings from the environment.
        let mut again = Command::new(std::env::current_exe()?);
        return Err(again.args(std::env::args_os().skip(1)).envs(board_setting).exec())
            .context("cannot start ptxkit again");
    }
    let environment = environment(&options, choice, options.needs_native_board().then_some(&device))?;

    let mut cached = CachedProgram::find(&options, &environment)?;
    if let Some(build) = cached.pending_build() {
        show(build, &options);
    }
    if options.only_prints() {
        return Ok(());
    }
    let program = cached.update()?;
    if options.is_whole_program() {
        let image = program.to_owned();
        // No `exec` is going to release the entry's lock.
        drop(cached);
        return load(&image, request, choice);
    }
    let mut command = Command::new(program);
    command.args(request.program_arguments).envs(request.own.device.map(|name| ("PTXKIT_DEVICE", name)));
    command.envs(board_setting);
    become_program(command, &options, &device, &environment.sysroot)
}

fn load(image: &Path, request: RunRequest, choice: Choice) -> Result<()> {
    let driver = Driver::select(choice, Some(&embedded::sysroot()?.cpu_driver()))?;
    let arguments: Vec<_> = [image.into()].into_iter().chain(request.program_arguments).collect();
    match ptxkit_loader::run(&Image::read(image)?, &arguments, &request.own.settings, &driver)? {}
}

/// The flags of `run` that are not the compiler's.
#[derive(Parser)]
#[command(name = "ptxkit run", no_binary_name = true, args_override_self = true, about = None, long_about = None)]
struct OwnFlags {
    /// Where kernels run: auto, gpu or cpu [default: PTXKIT_DEVICE, else auto]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    #[command(flatten)]
    checking: CheckFlags,
    #[command(flatten, next_help_heading = "Whole programs")]
    settings: Settings,
}

struct RunRequest {
    own: OwnFlags,
    flags: Vec<String>,
    program_arguments: Vec<OsString>,
}

impl RunRequest {
    /// clap stops at the first of clang's flags, so it leaves `--` and any later flag of our own among them.
    fn new(arguments: Arguments) -> Result<Self> {
        let known = OwnFlags::command();
        let names = known.get_arguments().filter_map(Arg::get_long_and_visible_aliases).flatten();
        let names: Vec<_> = names.map(|name| format!("--{name}")).collect();
        let (mut own_words, mut flags) = (Vec::new(), Vec::new());
        let mut words = arguments.words.into_iter();
        while let Some(word) = words.next().filter(|word| word != "--") {
            let word = word.into_string().map_err(|word| anyhow!("{word:?} is not valid UTF-8"))?;
            if names.contains(&word) {
                let value = if word == "--check" { None } else { words.next() };
                own_words.extend([word.into()].into_iter().chain(value));
            } else if word.split_once('=').is_some_and(|(name, _)| names.iter().any(|known| known == name)) {
                own_words.push(word.into());
            } else {
                flags.push(word);
            }
        }
        let mut own = arguments.own;
        own.try_update_from(own_words).map_err(|error| {
            let message = error.to_string();
            anyhow!("{}", message.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
        Ok(Self { own, flags, program_arguments: words.collect() })
    }
}
