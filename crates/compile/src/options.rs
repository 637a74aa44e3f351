//! The command line, sorted by who needs each flag. Flags that are not named here go to clang, which judges them.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use ptxkit_target::Arch;

use crate::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `ptxkit cc`
    #[default]
    Compile,
    /// `ptxkit run`
    Run,
}

/// What the build stops at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Goal {
    Ptx,
    Object,
    #[default]
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cuda,
    C,
    Cxx,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub language: Language,
}

/// Something whose place on the link line matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Source(Source),
    /// An object, an archive or a shared library.
    Linkable(PathBuf),
    LinkerFlag(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArchRequest {
    Native,
    Named(Arch),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-###`
    pub only_print_jobs: bool,
    /// `-v`
    pub verbose: bool,
    /// `-lcuda`
    pub links_driver: bool,
    pub(crate) mode: Mode,
    pub(crate) goal: Goal,
    pub(crate) output: Option<PathBuf>,
    pub(crate) inputs: Vec<Input>,
    /// Never empty once parsed.
    pub(crate) architectures: Vec<ArchRequest>,
    /// For both passes and the link.
    pub(crate) common_flags: Vec<String>,
    /// For the host pass and the link.
    pub(crate) host_flags: Vec<String>,
    /// For the device pass, where they override `common_flags`.
    pub(crate) device_flags: Vec<String>,
    pub(crate) c_standard: Option<String>,
    pub(crate) cxx_standard: Option<String>,
    /// The folders named by `-I`, `-L` and their like.
    pub(crate) search_dirs: Vec<PathBuf>,
}

const OPENMP: &str = "OpenMP";
const RELOCATABLE: &str = "relocatable device code";
const WHOLE_PROGRAM: &str = "running a whole C or C++ program on the device";

/// Flags of clang and nvcc that are known to need something we lack. One that ends in `=` stands for any value.
const UNSUPPORTED_FLAGS: &[(&str, &[&str])] = &[
    (OPENMP, &["-fopenmp", "-fopenmp=", "-fopenmp-targets="]),
    (RELOCATABLE, &["-rdc", "-rdc=", "--relocatable-device-code", "--relocatable-device-code=", "-fgpu-rdc"]),
    (RELOCATABLE, &["-fcuda-rdc", "-dc", "--device-c", "-dlink", "--device-link", "-lcudadevrt"]),
    ("checking", &["--check", "--check="]),
    ("using a CUDA toolkit", &["--cuda-path", "--cuda-path="]),
    ("cross-compiling", &["-m32", "-mx32", "-target", "--target="]),
    ("static linking of the CUDA runtime", &["-static", "-static-pie"]),
    ("choosing the host compiler", &["-ccbin", "-ccbin=", "--compiler-bindir", "--compiler-bindir="]),
    ("naming architectures other than by -arch", &["-gencode", "-gencode=", "--generate-code", "--generate-code="]),
    ("naming architectures other than by -arch", &["-code", "-code=", "-march-map="]),
    ("passing options to ptxas", &["-Xptxas", "-Xptxas=", "--ptxas-options=", "-maxrregcount", "-maxrregcount="]),
    ("a default stream per thread", &["--default-stream", "--default-stream=", "-fgpu-default-stream=per-thread"]),
    ("this kind of output", &["-E", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-cubin", "-fatbin", "-lib", "-r"]),
    ("this kind of output", &["--cuda-host-only", "--offload-host-only", "-ccc-print-phases"]),
    (
        "keeping intermediate files",
        &["-save-temps", "--save-temps", "-save-temps=", "--save-temps=", "-keep", "--keep"],
    ),
];

/// Flags that ask for what happens anyway.
const IMPLIED_FLAGS: &[&str] = &[
    "-lcudart",
    "-lcudart_static",
    "-lineinfo",
    "--generate-line-info",
    "-rdc=false",
    "--relocatable-device-code=false",
    "--expt-relaxed-constexpr",
    "--expt-extended-lambda",
    "--extended-lambda",
    "-Wno-deprecated-gpu-targets",
];

/// clang's flags whose value is the next argument, which must not be taken for a file.
const FLAGS_WITH_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-B",
    "-include",
    "-imacros",
    "-isysroot",
    "--sysroot",
    "--param",
    "-mllvm",
    "-Xclang",
    "-Xpreprocessor",
    "-Xassembler",
    "-Xarch_host",
    "-Xarch_device",
];

impl Options {
    pub fn parse(arguments: &[String], mode: Mode) -> Result<Self, Error> {
        let mut parser = Parser {
            options: Self { mode, ..Self::default() },
            rest: arguments.iter(),
            forced_language: None,
            device_only: false,
        };
        while let Some(argument) = parser.rest.next() {
            parser.take(argument)?;
        }
        parser.finish()
    }

    /// Whether the build depends on the boards of this machine.
    pub fn needs_native_board(&self) -> bool {
        self.architectures.contains(&ArchRequest::Native) && self.sources().any(|s| s.language == Language::Cuda)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(Source { path, .. }) | Input::Linkable(path) => Some(path.as_path()),
            Input::LinkerFlag(_) => None,
        })
    }

    /// Checks that the inputs exist, and that the output would not destroy one.
    pub(crate) fn check_files(&self) -> Result<(), Error> {
        let output = self.output.as_ref().and_then(|path| path.metadata().ok());
        for path in self.files() {
            let unreadable = |cause| Error::Input { path: path.to_owned(), cause };
            let input = path.metadata().map_err(unreadable)?;
            if input.is_dir() {
                return Err(unreadable(io::ErrorKind::IsADirectory.into()));
            }
            if output.as_ref().is_some_and(|output| (output.dev(), output.ino()) == (input.dev(), input.ino())) {
                return Err(Error::Usage(format!("the output would overwrite the input {}", path.display())));
            }
        }
        Ok(())
    }
}

struct Parser<'a> {
    options: Options,
    rest: std::slice::Iter<'a, String>,
    /// `-x`
    forced_language: Option<Language>,
    device_only: bool,
}

impl<'a> Parser<'a> {
    fn take(&mut self, argument: &'a str) -> Result<(), Error> {
        if IMPLIED_FLAGS.contains(&argument) {
            return Ok(());
        }
        refuse_unsupported(argument)?;
        if !argument.starts_with('-') {
            return self.take_file(argument);
        }
        if !self.take_switch(argument)? && !self.take_flag_with_value(argument)? {
            self.options.common_flags.push(argument.into());
        }
        Ok(())
    }

    fn take_file(&mut self, name: &str) -> Result<(), Error> {
        let path = PathBuf::from(name);
        let extension = path.extension().unwrap_or_default();
        let is_linkable = ["o", "a", "so"].iter().any(|known| extension == *known) || name.contains(".so.");
        let input = match self.forced_language.or_else(|| language_of(&path)) {
            _ if is_linkable => Input::Linkable(path),
            Some(language) => Input::Source(Source { path, language }),
            None if extension == "ptx" => return Err(unsupported("linking PTX files", name)),
            None => {
                return Err(Error::Usage(format!(
                    "cannot tell what kind of file `{name}` is: inputs end in .cu, .c, .cpp, .cc, .cxx, .o, .a or .so, \
                     or follow `-x cu`, and a program's own arguments follow `--`"
                )));
            }
        };
        self.options.inputs.push(input);
        Ok(())
    }

    fn take_switch(&mut self, flag: &str) -> Result<bool, Error> {
        let options = &mut self.options;
        match flag {
            "-" => return Err(unsupported("reading a source from stdin", flag)),
            "-###" => options.only_print_jobs = true,
            "-v" | "--verbose" => options.verbose = true,
            "-c" | "--compile" => options.goal = options.goal.min(Goal::Object),
            "-S" | "-ptx" | "--ptx" => options.goal = Goal::Ptx,
            "--cuda-device-only" | "--offload-device-only" => self.device_only = true,
            "-lcuda" => options.links_driver = true,
            "-G" | "--device-debug" => options.device_flags.push("-O0".into()),
            "-use_fast_math" | "--use_fast_math" => {
                let flags = ["-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero"];
                options.device_flags.extend(flags.map(String::from));
            }
            "-g0" | "-gline-tables-only" | "-gline-directives-only" => {
                options.host_flags.push(flag.into());
                options.device_flags.push(if flag == "-g0" { flag } else { "-gline-directives-only" }.into());
            }
            "-MD" | "-MMD" | "-MP" => self.take_dependency_flag(&[flag])?,
            _ if flag.starts_with("-Wl,") => options.inputs.push(Input::LinkerFlag(flag.into())),
            // DWARF in PTX would turn the driver's optimiser off. The device keeps its line tables.
            _ if flag.starts_with("-g") => options.host_flags.push(flag.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_flag_with_value(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(name) =
            self.value(flag, &["-arch=", "--gpu-architecture=", "--offload-arch=", "--cuda-gpu-arch="])?
        {
            self.take_architecture(name)?;
        } else if let Some(name) = flag.strip_prefix("-march=").filter(|name| name.starts_with("sm_")) {
            self.take_architecture(name)?;
        } else if let Some(path) = self.value(flag, &["--output-file=", "-o"])? {
            self.options.output = Some(path.into());
        } else if let Some(name) = self.value(flag, &["-x"])? {
            self.forced_language = named_language(name.trim_start_matches('='))?;
        } else if let Some(name) = self.value(flag, &["-std=", "--std="])? {
            let options = &mut self.options;
            let standard = if name.contains("++") { &mut options.cxx_standard } else { &mut options.c_standard };
            *standard = Some(format!("-std={name}"));
        } else if let Some(list) = self.value(flag, &["-Xcompiler=", "--compiler-options="])? {
            for flag in list.split([',', ' ']).filter(|flag| !flag.is_empty()) {
                refuse_unsupported(flag)?;
                self.options.host_flags.push(flag.into());
            }
        } else if let Some(setting) = self.value(flag, &["-fmad=", "--fmad="])? {
            self.options.device_flags.push(match setting {
                "true" => "-ffp-contract=fast".into(),
                "false" => "-ffp-contract=off".into(),
                _ => return Err(Error::Usage(format!("`--fmad` is true or false, not `{setting}`"))),
            });
        } else if let Some(value) = self.value(flag, &["-Xlinker="])? {
            self.options.inputs.extend(["-Xlinker", value].map(|flag| Input::LinkerFlag(flag.into())));
        } else if let Some(name) = self.value(flag, &["-l"])? {
            self.options.inputs.push(Input::LinkerFlag(format!("-l{name}")));
        } else if let Some((name, folder)) =
            self.named_value(flag, &["-I", "-L", "-isystem", "-iquote", "-idirafter"])?
        {
            self.options.search_dirs.push(folder.into());
            self.options.common_flags.extend([name, folder].map(String::from));
        } else if let Some((name, value)) = self.named_value(flag, &["-MF", "-MT", "-MQ"])? {
            self.take_dependency_flag(&[name, value])?;
        } else if ["-u", "-z", "-T"].contains(&flag) {
            let value = self.next_value(flag)?;
            self.options.inputs.extend([flag, value].map(|flag| Input::LinkerFlag(flag.into())));
        } else if FLAGS_WITH_VALUE.contains(&flag) {
            let value = self.next_value(flag)?;
            self.options.common_flags.extend([flag, value].map(String::from));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_architecture(&mut self, name: &str) -> Result<(), Error> {
        self.options.architectures.push(match name {
            "native" => ArchRequest::Native,
            _ => ArchRequest::Named(name.parse()?),
        });
        Ok(())
    }

    fn take_dependency_flag(&mut self, words: &[&str]) -> Result<(), Error> {
        if self.options.mode == Mode::Run {
            return Err(Error::Usage(format!("`{}` is for `ptxkit cc`; `run` tracks headers itself", words[0])));
        }
        self.options.host_flags.extend(words.iter().map(|&word| word.into()));
        Ok(())
    }

    /// The value of `flag` if it is one of `spellings`: what is joined to the spelling, or else the next argument.
    fn value(&mut self, flag: &'a str, spellings: &[&'static str]) -> Result<Option<&'a str>, Error> {
        Ok(self.named_value(flag, spellings)?.map(|(_, value)| value))
    }

    fn named_value(&mut self, flag: &'a str, spellings: &[&'static str]) -> Result<Option<(&'a str, &'a str)>, Error> {
        for &spelling in spellings {
            if flag == spelling.trim_end_matches('=') {
                return Ok(Some((spelling, self.next_value(flag)?)));
            }
            if let Some(value) = flag.strip_prefix(spelling) {
                return Ok(Some((spelling, value)));
            }
        }
        Ok(None)
    }

    fn next_value(&mut self, flag: &str) -> Result<&'a str, Error> {
        self.rest.next().map(String::as_str).ok_or_else(|| Error::Usage(format!("`{flag}` needs a value")))
    }

    fn finish(self) -> Result<Options, Error> {
        let mut options = self.options;
        if options.architectures.is_empty() {
            options.architectures.push(ArchRequest::Native);
        }
        if self.device_only && options.goal != Goal::Ptx {
            return Err(unsupported("device-only output other than PTX", "--cuda-device-only without -S"));
        }
        match contradiction_in(&options) {
            Some(message) => Err(Error::Usage(message)),
            None if is_whole_program(&options) => Err(unsupported(WHOLE_PROGRAM, "no source is CUDA")),
            None => Ok(options),
        }
    }
}

fn contradiction_in(options: &Options) -> Option<String> {
    let source_count = options.sources().count();
    let stops_early = options.goal != Goal::Program;
    if options.files().next().is_none() {
        Some("no input files".into())
    } else if options.mode == Mode::Run && (stops_early || options.output.is_some()) {
        Some("`run` keeps what it builds in its cache; -o, -c, -S and -ptx are for `ptxkit cc`".into())
    } else if stops_early && source_count != options.files().count() {
        Some("objects and libraries cannot be inputs with -c, -S or -ptx, which do not link".into())
    } else if stops_early && source_count > 1 && options.output.is_some() {
        Some("-o names one file, but -c, -S and -ptx write one for each source".into())
    } else if options.goal == Goal::Ptx && options.sources().any(|source| source.language != Language::Cuda) {
        Some("-S and -ptx write the PTX of CUDA sources, and take no others".into())
    } else if options.goal == Goal::Ptx && options.architectures.len() > 1 {
        Some("-S and -ptx write PTX for one architecture".into())
    } else {
        let output = options.output.as_ref().filter(|path| language_of(path).is_some())?;
        Some(format!("the output {} is named like a source file; is the name after -o missing?", output.display()))
    }
}

/// Under `run`, plain C or C++ is meant for the device. Running it on the host would look like success.
fn is_whole_program(options: &Options) -> bool {
    let has_cuda = options.sources().any(|source| source.language == Language::Cuda);
    options.mode == Mode::Run && options.sources().next().is_some() && !has_cuda
}

fn refuse_unsupported(argument: &str) -> Result<(), Error> {
    if argument.starts_with("--target=nvptx") {
        return Err(unsupported(WHOLE_PROGRAM, argument));
    }
    if argument.starts_with('@') {
        return Err(unsupported("a response file", argument));
    }
    let name = argument.find('=').map_or(argument, |equals| &argument[..=equals]);
    match UNSUPPORTED_FLAGS.iter().find(|(_, flags)| flags.contains(&name) || flags.contains(&argument)) {
        Some((feature, _)) => Err(unsupported(feature, argument)),
        None => Ok(()),
    }
}

fn unsupported(feature: &'static str, cause: &str) -> Error {
    Error::Unsupported { feature, cause: cause.to_owned() }
}

fn language_of(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "cu" => Some(Language::Cuda),
        "c" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Language::Cxx),
        _ => None,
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

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn parse(line: &str, mode: Mode) -> Result<Options, Error> {
        Options::parse(&shlex::split(line).unwrap(), mode)
    }

    #[test]
    fn flags_go_to_the_pass_that_needs_them() {
        let line = "-O2 -g -G -D N=a.cu -Iinc -Xcompiler -fPIC,-Wall -std=c++17 -std c11 --fmad=false k.cu";
        let options = parse(line, Mode::Compile).unwrap();
        assert_eq!(options.common_flags, ["-O2", "-D", "N=a.cu", "-I", "inc"]);
        assert_eq!(options.host_flags, ["-g", "-fPIC", "-Wall"]);
        assert_eq!(options.device_flags, ["-O0", "-ffp-contract=off"]);
        assert_eq!(options.cxx_standard.as_deref(), Some("-std=c++17"));
        assert_eq!(options.c_standard.as_deref(), Some("-std=c11"));
        assert_eq!(options.files().collect::<Vec<_>>(), [Path::new("k.cu")]);
    }

    #[test]
    fn every_spelling_of_an_architecture_means_the_same() {
        let expected = [ArchRequest::Named("sm_75".parse().unwrap())];
        for flag in
            ["-arch=sm_75", "-arch compute_75", "--offload-arch=sm_75", "-march=sm_75", "--gpu-architecture sm_75"]
        {
            let options = parse(&format!("{flag} k.cu"), Mode::Compile).unwrap();
            assert_eq!(options.architectures, expected, "{flag}");
            assert!(!options.needs_native_board());
        }
        assert!(parse("k.cu", Mode::Compile).unwrap().needs_native_board());
        assert!(!parse("k.o", Mode::Compile).unwrap().needs_native_board());
    }

    #[test]
    fn link_inputs_keep_their_order() {
        let options = parse("a.o -l m -x cu k.txt libz.so.1 -lcudart -Wl,-s", Mode::Compile).unwrap();
        let expected = [
            Input::Linkable("a.o".into()),
            Input::LinkerFlag("-lm".into()),
            Input::Source(Source { path: "k.txt".into(), language: Language::Cuda }),
            Input::Linkable("libz.so.1".into()),
            Input::LinkerFlag("-Wl,-s".into()),
        ];
        assert_eq!(options.inputs, expected);
    }

    #[test]
    fn refusals_name_their_cause() {
        for (line, mode, expected) in [
            ("-fopenmp a.c", Mode::Run, "OpenMP is not supported yet (-fopenmp)"),
            ("-Xcompiler -O2,-fopenmp k.cu", Mode::Compile, "OpenMP"),
            ("-rdc=true k.cu", Mode::Compile, "relocatable device code is not supported yet (-rdc=true)"),
            ("--check=races k.cu", Mode::Run, "--check=races"),
            ("a.c b.cpp c.o", Mode::Run, "whole C or C++ program"),
            ("--target=nvptx64-nvidia-cuda a.c", Mode::Compile, "whole C or C++ program"),
            ("-gencode arch=compute_70,code=sm_70 k.cu", Mode::Compile, "-gencode"),
            ("-arch=sm_81 k.cu", Mode::Compile, "`sm_81` is not a known GPU architecture"),
            ("k.cu -o", Mode::Compile, "`-o` needs a value"),
            ("-O2", Mode::Compile, "no input files"),
            ("k.cu 100", Mode::Run, "arguments follow `--`"),
            ("-c k.cu", Mode::Run, "are for `ptxkit cc`"),
            ("-c a.cu b.cu -o a.o", Mode::Compile, "one for each source"),
            ("-ptx a.cpp", Mode::Compile, "CUDA sources"),
            ("-o main.cu other.cu", Mode::Compile, "main.cu is named like a source file"),
        ] {
            let message = parse(line, mode).unwrap_err().to_string();
            assert!(message.contains(expected), "{line}: {message}");
        }
    }
}
