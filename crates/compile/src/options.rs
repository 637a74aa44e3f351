//! The command line, sorted by who needs each flag. Flags that are not named here go to clang, which judges them.

mod architectures;
mod flags;
mod parser;
mod response;

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub(crate) use architectures::ArchRequest;
use flags::unsupported;
use ptxkit_target::{DEVICE_TRIPLE, device_triple};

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
    Preprocessed,
    /// PTX, on the device's side.
    Assembly,
    Fatbin,
    Object,
    DeviceLink,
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
    /// Relocatable device code with no host side.
    Ptx(PathBuf),
    LinkerFlag(String),
}

/// One of the two compilations of a CUDA source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Host,
    Device,
}

/// What the user wants written for Make.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dependencies {
    /// `-MF`
    pub file: Option<PathBuf>,
    /// The other `-M` flags.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-###`
    pub only_print_jobs: bool,
    /// `-ccc-print-phases`
    pub only_print_phases: bool,
    /// `-v`
    pub verbose: bool,
    /// `-lcuda`
    pub links_driver: bool,
    /// `--cuda-path`
    pub toolkit: Option<PathBuf>,
    pub(crate) mode: Mode,
    pub(crate) goal: Goal,
    /// The only side to compile, if the user named one.
    pub(crate) side: Option<Side>,
    /// `-rdc`
    pub(crate) relocatable: bool,
    /// `--target`
    pub(crate) host_triple: Option<String>,
    /// `-ccbin`
    pub(crate) host_compiler: Option<PathBuf>,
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
    /// Those named by `-L`.
    pub(crate) library_dirs: Vec<PathBuf>,
    pub(crate) dependencies: Dependencies,
    /// `--save-temps`
    pub(crate) keeps_temporaries: bool,
    pub(crate) keeps_beside_output: bool,
    pub(crate) keep_dir: PathBuf,
}

impl Options {
    pub fn parse(arguments: &[String], mode: Mode) -> Result<Self, Error> {
        let options = parser::parse(&response::expand(arguments)?, mode)?;
        if let Some(message) = options.contradiction() {
            return Err(Error::Usage(message));
        }
        options.refuse_unsupported().map(|()| options)
    }

    /// Whether the build is only to be described.
    pub fn only_prints(&self) -> bool {
        self.only_print_jobs || self.only_print_phases
    }

    pub fn compiles_device_code(&self) -> bool {
        self.sources().any(|source| self.goal > Goal::Assembly || self.side_of(source) == Side::Device)
            && self.has_cuda_source()
    }

    /// Whether the build depends on the boards of this machine.
    pub fn needs_native_board(&self) -> bool {
        self.architectures.contains(&ArchRequest::Native) && self.compiles_device_code()
    }

    /// The side whose text `-E` or `-S` writes.
    pub(crate) fn side_of(&self, source: &Source) -> Side {
        let is_ptx = source.language == Language::Cuda && self.goal == Goal::Assembly;
        self.side.unwrap_or(if is_ptx { Side::Device } else { Side::Host })
    }

    pub(crate) fn has_room_for_one_architecture(&self) -> bool {
        self.goal == Goal::Preprocessed || self.goal == Goal::Assembly && self.output.is_some()
    }

    /// The folder in which intermediate files stay after the build.
    pub(crate) fn kept_in(&self) -> Option<PathBuf> {
        let beside_output = self.output.as_ref().and_then(|output| output.parent());
        let folder = beside_output.filter(|_| self.keeps_beside_output).unwrap_or(&self.keep_dir);
        self.keeps_temporaries.then(|| Path::new(".").join(folder))
    }

    pub(crate) fn has_cuda_source(&self) -> bool {
        self.sources().any(|source| source.language == Language::Cuda)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(Source { path, .. }) | Input::Linkable(path) | Input::Ptx(path) => Some(path.as_path()),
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

    fn contradiction(&self) -> Option<String> {
        let source_count = self.sources().count();
        let is_per_source = self.goal <= Goal::Object;
        let is_for_device = self.side == Some(Side::Device) || self.goal == Goal::Fatbin;
        let message = if self.files().next().is_none() {
            "no input files"
        } else if self.mode == Mode::Run
            && (self.goal != Goal::Program || self.output.is_some() || self.keeps_temporaries)
        {
            "`run` keeps what it builds in its cache; -o, -c, -S, -E, -ptx and --save-temps are for `ptxkit cc`"
        } else if is_per_source && source_count != self.files().count() {
            "objects and libraries cannot be inputs with -c, -S, -E or -ptx, which do not link"
        } else if is_per_source && source_count > 1 && self.output.is_some() {
            "-o names one file, but -c, -S, -E and -ptx write one for each source"
        } else if source_count > 1 && self.dependencies.file.is_some() {
            "-MF names one file, but there is one for each source"
        } else if is_for_device && self.sources().any(|source| source.language != Language::Cuda) {
            "-ptx, -fatbin and --cuda-device-only write the device code of CUDA sources, and take no others"
        } else if self.widens_a_narrow_host() {
            "-m64 contradicts the 32-bit host that -m32, -mx32 or --target names"
        } else if self.goal == Goal::DeviceLink && source_count > 0 {
            "-dlink takes objects and archives; compile the sources with -dc first"
        } else {
            let output = self.output.as_ref().filter(|path| language_of(path).is_some());
            // Preprocessed text is a source.
            let output = output.filter(|_| self.goal != Goal::Preprocessed)?.display();
            return Some(format!("the output {output} is named like a source file; is the name after -o missing?"));
        };
        Some(message.to_owned())
    }

    /// clang would heed the flag for the host alone, and the two sides would lay out data differently.
    fn widens_a_narrow_host(&self) -> bool {
        let is_narrow = |host: &String| device_triple(host).is_ok_and(|device| device != DEVICE_TRIPLE);
        let mut flags = self.common_flags.iter().chain(&self.host_flags);
        self.host_triple.as_ref().is_some_and(is_narrow) && flags.any(|flag| flag == "-m64")
    }

    fn refuse_unsupported(&self) -> Result<(), Error> {
        if self.side.is_some() && self.goal > Goal::Assembly {
            let cause = "--cuda-device-only and --cuda-host-only need -S or -E";
            return Err(unsupported("an object or program with one side of a CUDA source", cause));
        }
        // Under `run`, plain C or C++ is meant for the device. Running it on the host would look like success.
        if self.mode == Mode::Run && self.sources().next().is_some() && !self.has_cuda_source() {
            return Err(unsupported(flags::WHOLE_PROGRAM, "no source is CUDA"));
        }
        let Some(host) = &self.host_triple else { return Ok(()) };
        let is_this_machine = host.starts_with(std::env::consts::ARCH) && device_triple(host)? == DEVICE_TRIPLE;
        if self.host_compiler.is_some() && !is_this_machine {
            return Err(unsupported("cross-compiling with -ccbin", host));
        }
        if self.goal == Goal::Program && self.toolkit.is_none() && !is_this_machine {
            return Err(unsupported("linking ptxkit's runtime for another kind of host", host));
        }
        Ok(())
    }
}

impl Dependencies {
    /// Whether rules are written as a side effect of compiling.
    pub fn are_wanted(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-MD" || flag == "-MMD")
    }

    pub fn name_a_target(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-MT" || flag == "-MQ")
    }
}

pub(crate) fn is_linkable(name: &str) -> bool {
    [".o", ".a", ".so"].iter().any(|ending| name.ends_with(ending)) || name.contains(".so.")
}

fn missing_value(flag: &str) -> Error {
    Error::Usage(format!("`{flag}` needs a value"))
}

fn language_of(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "cu" => Some(Language::Cuda),
        "c" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Language::Cxx),
        _ => None,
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
        let line = "-O2 -g -G -D N=a.cu -Iinc -Xcompiler -fPIC,-DBOTH,-Wall -std=c++17 -std c11 --fmad=false k.cu";
        let options = parse(line, Mode::Compile).unwrap();
        assert_eq!(options.common_flags, ["-O2", "-D__CUDACC_DEBUG__", "-D", "N=a.cu", "-I", "inc", "-DBOTH"]);
        assert_eq!(options.host_flags, ["-g", "-fPIC", "-Wall"]);
        assert_eq!(options.device_flags, ["-O0", "-ffp-contract=off"]);
        assert_eq!(options.cxx_standard.as_deref(), Some("-std=c++17"));
        assert_eq!(options.c_standard.as_deref(), Some("-std=c11"));
        assert_eq!(options.files().collect::<Vec<_>>(), [Path::new("k.cu")]);
    }

    #[test]
    fn every_spelling_of_an_architecture_means_the_same() {
        let expected = [ArchRequest::Named("sm_75".parse().unwrap())];
        for flag in [
            "-arch=sm_75",
            "-arch compute_75 -code sm_80,sm_86",
            "--offload-arch=sm_75",
            "-march=sm_75",
            "--gpu-architecture sm_75",
            "-arch=75-real",
            "-arch=7.5+PTX",
            "-gencode arch=compute_75,code=sm_75",
            r#"-gencode=arch=compute_75,code=\"sm_80,compute_75\""#,
            "--generate-code=arch=compute_75,code=[compute_75,sm_75]",
        ] {
            let options = parse(&format!("{flag} k.cu"), Mode::Compile).unwrap();
            assert_eq!(options.architectures, expected, "{flag}");
            assert!(!options.needs_native_board());
        }
        assert!(parse("k.cu", Mode::Compile).unwrap().needs_native_board());
        assert!(!parse("k.o", Mode::Compile).unwrap().needs_native_board());
    }

    #[test]
    fn flags_that_change_no_result_reach_no_tool() {
        let line = "-lineinfo -Xptxas -v,-O3 -maxrregcount 64 -t4 --threads 0 -cudart shared --default-stream legacy \
                    -prec-div=true -lcudart,cudadevrt -dlto -Xcudafe --diag_suppress=177 -rdc=false k.cu";
        let described = |line| format!("{:?}", parse(line, Mode::Compile).unwrap());
        assert_eq!(described(line), described("k.cu"));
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
            ("-rdc=yes k.cu", Mode::Compile, "`-rdc` is true or false, not `yes`"),
            ("-dlink k.cu", Mode::Compile, "with -dc first"),
            ("-Xptxas -v,--fmad=false k.cu", Mode::Compile, "`-Xptxas=--fmad=false` is for a tool"),
            ("--default-stream per-thread k.cu", Mode::Compile, "stream per thread is not supported"),
            ("-prec-div=false k.cu", Mode::Compile, "approximate division"),
            ("-odir out k.cu", Mode::Compile, "(-odir)"),
            ("-m32 k.cu", Mode::Compile, "another kind of host"),
            ("-c -Xcompiler -m32 k.cu", Mode::Compile, "without -Xcompiler"),
            ("-c -m32 -m64 k.cu", Mode::Compile, "-m64 contradicts"),
            ("-c -m32 --target=aarch64-linux-gnu k.cu", Mode::Compile, "two hosts"),
            ("-arch= k.cu", Mode::Compile, "is empty"),
            ("-gencode arch=compute_80,code=sm_70 k.cu", Mode::Compile, "code for sm_70 cannot be made"),
            ("--check=races k.cu", Mode::Run, "--check=races"),
            ("a.c b.cpp c.o", Mode::Run, "whole C or C++ program"),
            ("--target=nvptx64-nvidia-cuda a.c", Mode::Compile, "whole C or C++ program"),
            ("-gencode sm_70 k.cu", Mode::Compile, "should look like arch="),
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
