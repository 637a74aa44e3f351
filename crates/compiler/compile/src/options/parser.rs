//! Takes the command line apart, a flag at a time.

mod openmp;
mod words;

use std::path::PathBuf;

use ptxkit_target::Arch;

use self::words::items_of;
use super::architectures::{self, ArchRequest};
use super::flags::{self, refuse_unsupported, unsupported};
use super::ir::{FLUSH_SUBNORMALS, KEEP_SUBNORMALS};
use super::{Goal, Input, Language, Mode, Options, Side, Source, is_linkable, language_of};
use crate::Error;
use crate::device_target::is_device_triple;

pub(super) fn parse(arguments: &[String], mode: Mode) -> Result<Options, Error> {
    let options = Options { mode, ..Options::default() };
    let mut parser =
        Parser { options, rest: arguments.iter(), forced_language: None, code: Vec::new(), for_openmp: Vec::new() };
    while let Some(argument) = parser.rest.next() {
        parser.take(argument)?;
    }
    parser.finish_openmp()?;
    let Parser { mut options, code, .. } = parser;
    if options.architectures.is_empty() {
        options.architectures = if code.is_empty() { vec![ArchRequest::Native] } else { code };
    } else {
        architectures::check_code(&options.architectures, &code)?;
    }
    Ok(options)
}

struct Parser<'a> {
    options: Options,
    rest: std::slice::Iter<'a, String>,
    /// `-x`
    forced_language: Option<Language>,
    /// `-code`
    code: Vec<ArchRequest>,
    /// The flags that mean something only with `-fopenmp`.
    for_openmp: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, argument: &'a str) -> Result<(), Error> {
        if !argument.starts_with('-') {
            return self.take_file(argument);
        }
        refuse_unsupported(argument)?;
        // The first five come before those in which -o, -l and -g claim whatever starts like them.
        let is_known = self.take_implied(argument)?
            || self.take_openmp_flag(argument)?
            || self.take_stage(argument)?
            || self.take_target(argument)?
            || self.take_device_flag(argument)?
            || self.take_dependency_flag(argument)?
            || self.take_linker_flag(argument)?
            || self.take_compiler_flag(argument)?;
        if !is_known {
            self.options.common_flags.push(argument.into());
        }
        Ok(())
    }

    fn take_file(&mut self, name: &str) -> Result<(), Error> {
        let path = PathBuf::from(name);
        let input = match self.forced_language.or_else(|| language_of(&path)) {
            _ if is_linkable(name) => Input::Linkable(path),
            _ if name.ends_with(".ptx") || name.ends_with(".s") && self.options.whole_program => Input::Ptx(path),
            Some(language) => Input::Source(Source { path, language }),
            None => {
                return Err(Error::Usage(format!(
                    "cannot tell what kind of file `{name}` is: inputs end in .cu, .c, .cpp, .cc, .cxx, .ptx, .o, .a \
                     or .so, or follow `-x cu`, and a program's own arguments follow `--`"
                )));
            }
        };
        self.options.inputs.push(input);
        Ok(())
    }

    fn take_implied(&mut self, flag: &'a str) -> Result<bool, Error> {
        for (feature, spellings, implied) in flags::IMPLIED_SETTINGS {
            match self.named_value(flag, spellings)? {
                Some((_, value)) if implied.contains(&value) => return Ok(true),
                Some((name, value)) => return Err(unsupported(feature, &format!("{name}{value}"))),
                None => {}
            }
        }
        for (spellings, harmless) in flags::TOOL_OPTIONS {
            let Some((name, list)) = self.named_value(flag, spellings)? else { continue };
            for option in items_of(list, &[',', ' ']) {
                if let Some(count) = flags::MAX_REGISTERS.iter().find_map(|start| option.strip_prefix(start)) {
                    self.options.max_registers = register_limit(count)?;
                } else if !harmless.iter().any(|start| option.starts_with(start)) {
                    return Err(Error::Usage(format!(
                        "`{name}{option}` is for a tool that ptxkit does not run, and leaving it out could change results"
                    )));
                }
            }
            return Ok(true);
        }
        let is_thread_count = flag.strip_prefix("-t").is_some_and(|count| count.parse::<u32>().is_ok());
        Ok(is_thread_count || flags::IMPLIED.contains(&flag) || self.value(flag, flags::IMPLIED_WITH_VALUE)?.is_some())
    }

    /// How far the build goes, and what it shows and keeps.
    fn take_stage(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(folder) = self.value(flag, &["-keep-dir=", "--keep-dir="])? {
            self.options.keep_dir = folder.into();
            return Ok(true);
        }
        let options = &mut self.options;
        let mut stop_at = |goal| options.goal = options.goal.min(goal);
        match flag {
            "-" => return Err(unsupported("reading a source from stdin", flag)),
            "-E" | "--preprocess" => stop_at(Goal::Preprocessed),
            "-M" | "-MM" => {
                stop_at(Goal::Preprocessed);
                options.dependencies.flags.push(flag.into());
            }
            "-S" => stop_at(Goal::Assembly),
            "-ptx" | "--ptx" => {
                stop_at(Goal::Assembly);
                options.side = Some(Side::Device);
            }
            "--check" => options.is_for_checking = true,
            "-fatbin" | "--fatbin" => stop_at(Goal::Fatbin),
            "-c" | "--compile" => stop_at(Goal::Object),
            "-dc" | "--device-c" | "-dw" | "--device-w" => {
                stop_at(Goal::Object);
                options.relocatable = matches!(flag, "-dc" | "--device-c");
            }
            "-dlink" | "--device-link" => stop_at(Goal::DeviceLink),
            "--cuda-device-only" | "--offload-device-only" => options.side = Some(Side::Device),
            "--cuda-host-only" | "--offload-host-only" => options.side = Some(Side::Host),
            "-###" | "-dryrun" | "--dryrun" => options.only_print_jobs = true,
            "-ccc-print-phases" => options.only_print_phases = true,
            "-v" | "--verbose" => options.verbose = true,
            "-keep" | "--keep" | "-save-temps" | "--save-temps" | "-save-temps=cwd" | "--save-temps=cwd" => {
                options.keeps_temporaries = true;
            }
            "-save-temps=obj" | "--save-temps=obj" | "-objtemp" | "--objdir-as-tempdir" => {
                options.keeps_temporaries |= flag.ends_with("=obj");
                options.keeps_beside_output = true;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Which boards and which host the build is for, and with which tools.
    fn take_target(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(list) =
            self.value(flag, &["-arch=", "--gpu-architecture=", "--offload-arch=", "--cuda-gpu-arch="])?
        {
            self.options.architectures.extend(architectures::in_list(list)?);
        } else if let Some(list) = flag.strip_prefix("-march=").filter(|list| list.starts_with("sm_")) {
            self.options.architectures.extend(architectures::in_list(list)?);
        } else if let Some(board) = self.value(flag, &["-march-map="])? {
            self.options.architectures.push(match board {
                "native" => ArchRequest::Native,
                _ => ArchRequest::BestFor(Arch::parse_board(board)?),
            });
        } else if let Some(value) = self.value(flag, &["-gencode=", "--generate-code="])? {
            self.options.architectures.extend(architectures::in_gencode(value)?);
        } else if let Some(list) = self.value(flag, &["-code=", "--gpu-code="])? {
            self.code.extend(architectures::in_list(list)?);
        } else if let Some(triple) = self.value(flag, &["--target=", "-target="])? {
            match triple {
                _ if is_device_triple(triple) => self.options.whole_program = true,
                _ if triple.starts_with("nvptx") => return Err(unsupported("a whole program for this device", triple)),
                _ => self.take_host(triple)?,
            }
        } else if flag == "-m32" {
            self.take_host("i686-linux-gnu")?;
        } else if flag == "-mx32" {
            self.take_host("x86_64-linux-gnux32")?;
        } else if let Some(program) = self.value(flag, &["-ccbin=", "--compiler-bindir="])? {
            self.options.host_compiler = Some(program.into());
        } else if let Some(folder) = self.value(flag, &["--cuda-path="])? {
            self.options.toolkit = Some(folder.into());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_host(&mut self, triple: &str) -> Result<(), Error> {
        match self.options.host_triple.replace(triple.into()) {
            Some(other) if other != triple => {
                Err(Error::Usage(format!("the flags name two hosts, {other} and {triple}")))
            }
            _ => Ok(()),
        }
    }

    fn take_device_flag(&mut self, flag: &'a str) -> Result<bool, Error> {
        let clang_flags: &[&str] = if let Some(is_on) = self.switch(flag, &["-rdc=", "--relocatable-device-code="])? {
            self.options.relocatable = is_on;
            &[]
        } else if let Some(stream) =
            self.value(flag, &["-default-stream=", "--default-stream=", "-fgpu-default-stream="])?
        {
            match stream {
                "per-thread" => self.options.common_flags.push("-DCUDA_API_PER_THREAD_DEFAULT_STREAM".into()),
                "legacy" | "null" => {}
                _ => return Err(Error::Usage(format!("the default stream is legacy or per-thread, not `{stream}`"))),
            }
            &[]
        } else if let Some(count) = self.value(flag, flags::MAX_REGISTERS)? {
            self.options.max_registers = register_limit(count)?;
            &[]
        } else if let Some(is_on) = self.switch(flag, &["-fmad=", "--fmad="])? {
            if is_on { &["-ffp-contract=fast"] } else { &["-ffp-contract=off"] }
        } else if let Some(is_on) = self.switch(flag, &["-ftz=", "--ftz="])? {
            if is_on { &[FLUSH_SUBNORMALS] } else { &[KEEP_SUBNORMALS] }
        } else {
            match flag {
                "-fgpu-rdc" | "-fcuda-rdc" | "-fno-gpu-rdc" | "-fno-cuda-rdc" => {
                    self.options.relocatable = !flag.starts_with("-fno-");
                    &[]
                }
                "-G" | "--device-debug" => {
                    self.options.common_flags.push("-D__CUDACC_DEBUG__".into());
                    &["-O0"]
                }
                "-use_fast_math" | "--use_fast_math" => &["-fgpu-approx-transcendentals", FLUSH_SUBNORMALS],
                _ => return Ok(false),
            }
        };
        self.options.device_flags.extend(clang_flags.iter().map(|&flag| flag.into()));
        Ok(true)
    }

    fn take_dependency_flag(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(file) = self.value(flag, &["--dependency-output=", "-MF"])? {
            self.options.dependencies.file = Some(file.into());
        } else if let Some((name, target)) = self.named_value(flag, &["-MT", "-MQ"])? {
            self.options.dependencies.flags.extend([name, target].map(String::from));
        } else if ["-MD", "-MMD", "-MP", "-MG"].contains(&flag) {
            self.options.dependencies.flags.push(flag.into());
        } else {
            return Ok(false);
        }
        match self.options.mode {
            Mode::Compile => Ok(true),
            Mode::Run => Err(Error::Usage(format!("`{flag}` is for `ptxkit cc`; `run` tracks headers itself"))),
        }
    }

    fn take_linker_flag(&mut self, flag: &'a str) -> Result<bool, Error> {
        let mut words = Vec::new();
        if let Some(list) = self.value(flag, &["-Xlinker=", "--linker-options="])? {
            words.extend(items_of(list, &[',']).into_iter().flat_map(|word| ["-Xlinker".into(), word]));
        } else if let Some(list) = self.value(flag, &["--library=", "-l"])? {
            for name in list.split(',').filter(|name| !flags::IMPLIED_LIBRARIES.contains(name)) {
                match name {
                    "cuda" => self.options.links_driver = true,
                    _ => words.push(format!("-l{name}")),
                }
            }
        } else if ["-u", "-z", "-T"].contains(&flag) {
            words.extend([flag, self.next_value(flag)?].map(String::from));
        } else if flag.starts_with("-Wl,") {
            words.push(flag.into());
        } else {
            return Ok(false);
        }
        self.options.inputs.extend(words.into_iter().map(Input::LinkerFlag));
        Ok(true)
    }

    fn take_compiler_flag(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(path) = self.value(flag, &["--output-file=", "-o"])? {
            self.options.output = Some(path.into());
        } else if let Some(name) = self.value(flag, &["--x=", "-x"])? {
            self.forced_language = named_language(name.trim_start_matches('='))?;
        } else if let Some(name) = self.value(flag, &["-std=", "--std="])? {
            let options = &mut self.options;
            let standard = if name.contains("++") { &mut options.cxx_standard } else { &mut options.c_standard };
            *standard = Some(format!("-std={name}"));
        } else if let Some(list) = self.value(flag, &["-Xcompiler=", "--compiler-options="])? {
            self.take_host_flags(list)?;
        } else if let Some((name, folder)) =
            self.named_value(flag, &["-I", "-L", "-isystem=", "-isystem", "-iquote", "-idirafter"])?
        {
            self.options.search_dirs.push(folder.into());
            self.options.library_dirs.extend((name == "-L").then(|| folder.into()));
            self.options.common_flags.extend([name.trim_end_matches('='), folder].map(String::from));
        } else if flags::CLANG_WITH_VALUE.contains(&flag) {
            let value = self.next_value(flag)?;
            self.options.common_flags.extend([flag, value].map(String::from));
        } else if flag == "-Werror=all-warnings" || flag == "-Werror" && self.next_is("all-warnings") {
            self.options.common_flags.push("-Werror".into());
        } else if flag == "--debug" || flag.starts_with("-g") {
            // DWARF in PTX would turn the driver's optimiser off. The device keeps its line tables.
            self.options.host_flags.push(flag.into());
            self.options.device_flags.extend((flag == "-g0").then(|| flag.into()));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// nvcc's host compiler preprocesses for both sides, so what it is told about macros and headers reaches both.
    fn take_host_flags(&mut self, list: &str) -> Result<(), Error> {
        let words = items_of(list, &[',', ' ']);
        let mut words = words.into_iter();
        while let Some(flag) = words.next() {
            refuse_unsupported(&flag)?;
            if ["-m32", "-mx32", "-target", "--target="].iter().any(|start| flag.starts_with(start)) {
                return Err(Error::Usage(format!("`{flag}` concerns the device too; give it without -Xcompiler")));
            }
            match ["-D", "-U", "-I", "-isystem", "-include"].iter().find(|start| flag.starts_with(**start)) {
                Some(start) => {
                    let value = if flag == *start { words.next() } else { None };
                    let folder = value.as_deref().unwrap_or(&flag[start.len()..]);
                    self.options.search_dirs.extend(["-I", "-isystem"].contains(start).then(|| folder.into()));
                    self.options.common_flags.extend([flag].into_iter().chain(value));
                }
                None if self.take_openmp_switch(&flag)? => {}
                None => self.options.host_flags.push(flag),
            }
        }
        Ok(())
    }
}

/// Build systems pass 0 for no limit. No board gives a thread more than 255 registers.
fn register_limit(count: &str) -> Result<Option<u32>, Error> {
    match count.parse() {
        Ok(registers) => Ok(Some(registers).filter(|registers| (1..=255).contains(registers))),
        Err(_) => Err(Error::Usage(format!("`-maxrregcount` is a number of registers, not `{count}`"))),
    }
}

fn named_language(name: &str) -> Result<Option<Language>, Error> {
    match name {
        "cu" | "cuda" => Ok(Some(Language::Cuda)),
        "c" => Ok(Some(Language::C)),
        "c++" => Ok(Some(Language::Cxx)),
        "none" => Ok(None),
        _ => Err(Error::Usage(format!("`-x` takes cu, c, c++ or none, not `{name}`"))),
    }
}
