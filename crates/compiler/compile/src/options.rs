//! The command line, sorted by who needs each flag. Flags that are not named here go to clang, which judges them.

mod architectures;
mod checks;
mod flags;
mod ir;
mod lists;
mod parser;
mod prelude_flags;
mod response;
mod table;
mod tools;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use architectures::ArchRequest;
pub(crate) use flags::unsupported;
pub(crate) use ir::FLUSH_SUBNORMALS;
pub(crate) use prelude_flags::PreludeFlags;

use self::parser::Dialect;
use crate::windows::WindowsAbi;
use crate::{Error, ptx_object};

/// The output of `-fsyntax-only`.
pub(crate) const DISCARDED: &str = "/dev/null";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `ptxkit cc`
    #[default]
    Compile,
    /// `ptxkit run`
    Run,
}

/// What a command line asks in place of a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// One by which build systems ask a compiler about itself.
    ForClang,
    /// Which release of CUDA this stands in for.
    Release,
    Help,
    /// `compute_80` and so on.
    VirtualArchitectures,
    /// `sm_80` and so on.
    RealArchitectures,
    /// Both, as `-gencode` takes them.
    PairsOfArchitectures,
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
    /// An archive of objects.
    Library,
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
    /// HIP is compiled as CUDA, with macros of its own.
    pub is_hip: bool,
}

/// Something whose place on the link line matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Source(Source),
    /// An object, an archive or a shared library.
    Linkable(PathBuf),
    /// Device code with no host side.
    Ptx(PathBuf),
    LinkerFlag(String),
}

/// One of the two compilations of a CUDA or OpenMP source.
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

/// The program that `-lib` runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Archiver {
    /// `-arbin`
    pub program: Option<PathBuf>,
    /// `-Xarchive`
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub question: Option<Question>,
    /// `-run`
    pub runs_program: bool,
    /// The only input of `-run`, if that is a program and so needs no build.
    pub built_program: Option<PathBuf>,
    /// `-run-args`
    pub program_arguments: Vec<String>,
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
    /// `--check`
    pub(crate) is_for_checking: bool,
    /// `-maxrregcount`
    pub(crate) max_registers: Option<u32>,
    /// `-rdc`
    pub(crate) relocatable: bool,
    /// Whether all of the code is for the device, `main` included.
    pub(crate) whole_program: bool,
    /// `-fopenmp`
    pub(crate) openmp: bool,
    /// `--target`
    pub(crate) host_triple: Option<String>,
    /// `-ccbin`
    pub(crate) host_compiler: Option<PathBuf>,
    /// `-lib`
    pub(crate) archiver: Option<Archiver>,
    /// `-cudart none`
    pub(crate) omits_runtime: bool,
    /// `--use_fast_math`
    pub(crate) uses_fast_math: bool,
    /// `-prec-div`, if it is given.
    pub(crate) has_precise_division: Option<bool>,
    /// `-prec-sqrt`, if it is given.
    pub(crate) has_precise_roots: Option<bool>,
    pub(crate) output: Option<PathBuf>,
    /// `-odir`, for the outputs that `-o` does not name.
    pub(crate) output_dir: Option<PathBuf>,
    /// `-fsyntax-only`
    pub(crate) discards_output: bool,
    pub(crate) inputs: Vec<Input>,
    /// Never empty once parsed.
    pub(crate) architectures: Vec<ArchRequest>,
    /// For both passes and the link.
    pub(crate) common_flags: Vec<String>,
    /// For the host pass and the link.
    pub(crate) host_flags: Vec<String>,
    /// For the device pass, where they override `common_flags`.
    pub(crate) device_flags: Vec<String>,
    /// For the compiler that `-ccbin` names. clang does not have them.
    pub(crate) gcc_flags: Vec<String>,
    /// The macros that flags define in CUDA sources alone.
    pub(crate) cuda_macros: BTreeSet<&'static str>,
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
        let arguments = response::expand(arguments)?;
        let mut options = parser::parse(&arguments, mode, Dialect::Nvcc)?;
        if (options.question.is_some() || options.built_program.is_some()) && mode == Mode::Compile {
            return Ok(options);
        }
        let is_whole_program = options.whole_program || mode == Mode::Run && options.has_nothing_for_the_host();
        if is_whole_program || options.openmp && !options.has_cuda_source() {
            options = Self { whole_program: is_whole_program, ..parser::parse(&arguments, mode, Dialect::Clang)? };
        }
        if options.is_for_checking {
            // Reports name the host's lines too.
            options.host_flags.insert(0, "-g1".into());
        }
        if let Some(message) = options.contradiction() {
            return Err(Error::Usage(message));
        }
        options.refuse_unsupported().map(|()| options)
    }

    /// The file that the build links.
    pub fn program(&self) -> PathBuf {
        self.output_or("a.out")
    }

    /// Where an output goes whose usual name is `default`, which is `-` for stdout.
    pub(crate) fn output_or(&self, default: impl Into<PathBuf>) -> PathBuf {
        let default = default.into();
        match (&self.output, &self.output_dir) {
            _ if self.discards_output && self.goal == Goal::Object => DISCARDED.into(),
            (Some(output), _) => output.clone(),
            (None, Some(folder)) if default != Path::new("-") => folder.join(default),
            (None, _) => default,
        }
    }

    /// Whether the objects of the sources are only on the way to the output.
    pub(crate) fn joins_objects(&self) -> bool {
        self.goal >= Goal::Library
    }

    fn stop_at(&mut self, goal: Goal) -> &mut Self {
        self.goal = self.goal.min(goal);
        self
    }

    fn set_standard(&mut self, name: &str) {
        let standard = if name.contains("++") { &mut self.cxx_standard } else { &mut self.c_standard };
        *standard = Some(format!("-std={name}"));
    }

    fn ask_for_list(&mut self, list: Question) {
        let is_second = self.question.is_some_and(|earlier| earlier != list);
        self.question = Some(if is_second { Question::PairsOfArchitectures } else { list });
    }

    /// Whether the build is only to be described.
    pub fn only_prints(&self) -> bool {
        self.only_print_jobs || self.only_print_phases
    }

    /// Whether the result is an image for the loader, and not a program of the host's.
    pub fn is_whole_program(&self) -> bool {
        self.whole_program
    }

    /// Whether the build depends on the architectures. The host's side of a CUDA source does, for `__CUDA_ARCH_LIST__`.
    pub fn compiles_device_code(&self) -> bool {
        let has_device_side = |source| {
            self.goal > Goal::Assembly || self.side_of(source) == Side::Device || self.preprocesses_both_sides(source)
        };
        self.whole_program || self.has_cuda_source() || self.openmp && self.sources().any(has_device_side)
    }

    pub(crate) fn is_only_preprocessing(&self) -> bool {
        self.goal == Goal::Preprocessed
    }

    /// A compiler cache goes by the output of `-E`, so that has to show all that the object depends on. A list of
    /// macros is for one side.
    pub(crate) fn preprocesses_both_sides(&self, source: &Source) -> bool {
        let has_two = self.openmp || source.language == Language::Cuda;
        has_two && self.is_only_preprocessing() && self.side.is_none() && !self.has_any(&["-dM"])
    }

    /// Whether the build depends on the boards of this machine.
    pub fn needs_native_board(&self) -> bool {
        self.architectures.contains(&ArchRequest::Native) && self.compiles_device_code() && !self.only_links_an_image()
    }

    /// Then the objects tell the architecture.
    pub(crate) fn only_links_an_image(&self) -> bool {
        self.whole_program && self.sources().next().is_none()
    }

    /// Whether one of `flags` is among those that go to clang as they are.
    pub(crate) fn has_any(&self, flags: &[&str]) -> bool {
        self.common_flags.iter().any(|flag| flags.contains(&flag.as_str()))
    }

    /// The `-D` flags, as lines of a source.
    pub(crate) fn macros(&self) -> String {
        let mut words = self.common_flags.iter().chain(&self.host_flags).chain(&self.device_flags);
        let mut lines = String::new();
        while let Some(flag) = words.next() {
            let definition = if flag == "-D" { words.next().map(String::as_str) } else { flag.strip_prefix("-D") };
            lines.extend(definition.map(|definition| format!("#define {}\n", definition.replacen('=', " ", 1))));
        }
        lines
    }

    /// Where `-l` looks for device code. As with nvcc, that is not in the system's own folders.
    pub(crate) fn library_search_path(&self) -> Vec<PathBuf> {
        let in_linker_flags = self.linker_words().filter_map(|word| word.strip_prefix("-L")).map(PathBuf::from);
        let mut folders: Vec<_> = self.library_dirs.iter().cloned().chain(in_linker_flags).collect();
        folders.extend(std::env::var_os("LIBRARY_PATH").iter().flat_map(std::env::split_paths));
        folders
    }

    /// The flags and files that go to the linker as they are.
    pub(crate) fn linker_words(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().flat_map(Input::linker_words)
    }

    /// Under `run`, plain C and C++ are meant for the device.
    fn has_nothing_for_the_host(&self) -> bool {
        let is_plain = !self.openmp && !self.has_cuda_source();
        is_plain && (self.sources().next().is_some() || self.files().all(ptx_object::holds_ptx))
    }

    /// The side whose text `-E` or `-S` writes.
    pub(crate) fn side_of(&self, source: &Source) -> Side {
        let is_ptx = source.language == Language::Cuda && self.goal == Goal::Assembly;
        self.side.unwrap_or(if is_ptx { Side::Device } else { Side::Host })
    }

    pub(crate) fn has_room_for_one_architecture(&self) -> bool {
        let is_one_file = self.goal == Goal::Preprocessed || self.goal == Goal::Assembly && self.output.is_some();
        is_one_file && self.sources().any(|source| self.side_of(source) == Side::Device)
    }

    /// The folder in which intermediate files stay after the build.
    pub(crate) fn kept_in(&self) -> Option<PathBuf> {
        let beside_output = self.output.as_ref().and_then(|output| output.parent());
        let folder = beside_output.filter(|_| self.keeps_beside_output).unwrap_or(&self.keep_dir);
        self.keeps_temporaries.then(|| Path::new(".").join(folder))
    }

    /// The ABI of the host, if that is Windows.
    pub(crate) fn windows_abi(&self) -> Option<WindowsAbi> {
        WindowsAbi::of(self.host_triple.as_ref()?)
    }

    pub fn has_cuda_source(&self) -> bool {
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
}

impl Input {
    pub fn linker_words(&self) -> Vec<&str> {
        match self {
            Self::Linkable(path) => vec![path.to_str().unwrap_or_default()],
            Self::LinkerFlag(flag) if flag == "-Xlinker" => Vec::new(),
            Self::LinkerFlag(flag) => flag.strip_prefix("-Wl,").map_or(vec![flag], |list| list.split(',').collect()),
            Self::Source(_) | Self::Ptx(_) => Vec::new(),
        }
    }
}

impl Dependencies {
    /// Whether rules are written as a side effect of compiling.
    pub fn are_wanted(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-MD" || flag == "-MMD")
    }

    /// Whether rules take the place of the preprocessor's text.
    pub fn are_the_output(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-M" || flag == "-MM")
    }

    pub fn name_a_target(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-MT" || flag == "-MQ")
    }
}

pub(crate) fn is_linkable(name: &str) -> bool {
    [".o", ".obj", ".lo", ".a", ".lib", ".so"].iter().any(|ending| name.ends_with(ending)) || name.contains(".so.")
}

fn missing_value(flag: &str) -> Error {
    Error::Usage(format!("`{flag}` needs a value"))
}

pub(crate) fn language_of(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "cu" | "hip" => Some(Language::Cuda),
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
        assert_eq!(options.common_flags, ["-O2", "-D", "__CUDACC_DEBUG__", "-D", "N=a.cu", "-I", "inc", "-D", "BOTH"]);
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
            "-gencode code=sm_75,arch=compute_75",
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
        let line = "-lineinfo -Xptxas -v,-O3 -maxrregcount 0 -t4 --threads 0 -cudart shared --default-stream legacy \
                    -lcudart,cudadevrt -dlto -Xcudafe --diag_suppress=177 -rdc=false \
                    -Xptxas=-dlcm=cg -Xptxas --opt-level -Xptxas 3 -Xcudafe '--diag_suppress 177,550' -restrict \
                    -Xnvlink --warning-as-error -Werror cross-execution-space-call k.cu";
        let described = |line| format!("{:?}", parse(line, Mode::Compile).unwrap());
        assert_eq!(described(line), described("k.cu"));
    }

    #[test]
    fn nvccs_forms_mean_what_clangs_do() {
        let described = |line| format!("{:?}", parse(line, Mode::Compile).unwrap());
        for (nvcc, clang) in [
            ("--define-macro A=1,B -D=C -U X,Y k.cu", "-DA=1 -DB -DC -UX -UY k.cu"),
            (
                "--include-path a,b -I=c -isystem=d --pre-include e,f k.cu",
                "-Ia -Ib -Ic -isystemd -include e -include f k.cu",
            ),
            ("--library m,dl --library-path a,b k.cu", "-lm -ldl -La -Lb k.cu"),
            ("-O 2 --optimize=3 -O k.cu", "-O2 -O3 -O k.cu"),
            ("-Werror all-warnings --Werror=reorder,missing-launch-bounds k.cu", "-Werror -Werror=reorder k.cu"),
            ("-Xcompiler -isystem -Xcompiler a -Xcompiler=-std=c++20 k.cu", "-isystem a -std=c++20 k.cu"),
            ("-Xptxas --fmad=false,-maxrregcount,32 k.cu", "--fmad=false -maxrregcount=32 k.cu"),
            ("-G -dopt on k.cu", "-D__CUDACC_DEBUG__ k.cu"),
            ("-cudart none -lcudart k.cu", "k.cu"),
            ("k.cpp -x=cu", "-x cu k.cpp"),
            ("a.o -lgomp", "-fopenmp a.o"),
        ] {
            assert_eq!(described(nvcc), described(clang), "{nvcc}");
        }
    }

    #[test]
    fn a_comma_splits_no_definition_where_nvcc_has_no_part() {
        for (line, mode) in [("a.c", Mode::Run), ("--target=nvptx64 a.c", Mode::Compile), ("-fopenmp a.c", Mode::Run)] {
            assert_eq!(parse(&format!("-DT=int,float {line}"), mode).unwrap().common_flags, ["-D", "T=int,float"]);
        }
    }

    #[test]
    fn a_source_is_hip_by_its_name_or_by_a_flag() {
        for (line, expected) in [
            ("a.hip b.cu c.cpp", [true, false, false]),
            ("a.cpp -x hip b.cpp -x cu c.hip", [false, true, true]),
            ("--hipcc a.cpp b.cu c.c", [true, true, false]),
            ("--hipcc -x cu a.cpp -x c++ b.cpp -x none c.cc", [true, false, true]),
        ] {
            let options = parse(line, Mode::Compile).unwrap();
            assert_eq!(Vec::from_iter(options.sources().map(|source| source.is_hip)), expected, "{line}");
            assert!(options.sources().all(|source| !source.is_hip || source.language == Language::Cuda), "{line}");
        }
    }

    #[test]
    fn link_inputs_keep_their_order() {
        let options = parse("a.o -l m -x cu k.txt libz.so.1 -lcudart -Wl,-s", Mode::Compile).unwrap();
        let expected = [
            Input::Linkable("a.o".into()),
            Input::LinkerFlag("-lm".into()),
            Input::Source(Source { path: "k.txt".into(), language: Language::Cuda, is_hip: false }),
            Input::Linkable("libz.so.1".into()),
            Input::LinkerFlag("-Wl,-s".into()),
        ];
        assert_eq!(options.inputs, expected);
    }
}
