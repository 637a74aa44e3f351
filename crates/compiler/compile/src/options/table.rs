//! Every flag of nvcc 12.9 and 13, and those of clang's that ptxkit has to understand. Any other goes to clang.

use super::flags::Meaning::{Clang, Does, NoEffect, Only, PassedOn, Refused, Sets, StopsAt, Toggles};
use super::flags::Passes::{Both, Device, Host};
use super::flags::{Flag, Form, is_number, switch, value};
use super::ir::{FLUSH_SUBNORMALS, KEEP_SUBNORMALS};
use super::parser::{Parser, are_warning_kinds};
use super::tools::Tool;
use super::{Goal, Input, Options, Question, Side};

const AMD: &str = "building for AMD's GPUs";
pub(super) const OWN_PACKAGING: &str = "clang's own packaging of device code";

// nvcc and ptxas both have these two.
pub(super) const MAX_REGISTERS: Flag = value("-maxrregcount --maxrregcount", Does(Parser::limit_registers));
pub(super) const FUSED_MULTIPLY_ADD: Flag = value(
    "-fmad --fmad",
    Toggles(|it, is_on| it.device_flags.push(if is_on { "-ffp-contract=fast" } else { "-ffp-contract=off" }.into())),
);

#[rustfmt::skip]
pub(super) static FLAGS: &[Flag] = &[
    // How far the build goes.
    switch("-E --preprocess", StopsAt(Goal::Preprocessed)),
    switch("-S", StopsAt(Goal::Assembly)),
    switch("-ptx --ptx", Sets(|it, _| it.stop_at(Goal::Assembly).side = Some(Side::Device))),
    switch("-fatbin --fatbin", StopsAt(Goal::Fatbin)),
    switch("-c --compile", StopsAt(Goal::Object)),
    switch("-dc --device-c", Sets(|it, _| it.stop_at(Goal::Object).relocatable = true)),
    switch("-dw --device-w", Sets(|it, _| it.stop_at(Goal::Object).relocatable = false)),
    switch("-fsyntax-only", Sets(|it, _| it.stop_at(Goal::Object).discards_output = true)),
    switch("-dlink --device-link", StopsAt(Goal::DeviceLink)),
    switch("-lib --lib", Sets(|it, _| _ = it.stop_at(Goal::Library).archiver.get_or_insert_default())),
    switch("-run --run", Sets(|it, _| it.runs_program = true)),
    value("-run-args --run-args", Does(Parser::add_program_arguments)),
    switch("--cuda-device-only --offload-device-only", Sets(|it, _| it.side = Some(Side::Device))),
    switch("--cuda-host-only --offload-host-only", Sets(|it, _| it.side = Some(Side::Host))),
    switch("-link --link", NoEffect),
    switch("-nodlink --no-device-link", NoEffect),
    switch("-fdevice-syntax-only --fdevice-syntax-only", NoEffect),
    switch("-cubin --cubin", Refused("writing a GPU's machine code, in place of the PTX of -ptx or -fatbin,")),
    switch("-cuda --cuda", Refused("translating CUDA to C++")),
    switch("-optix-ir --optix-ir", Refused("OptiX")),
    switch("-ltoir --ltoir", Refused("writing NVIDIA's IR")),
    switch("-emit-llvm", Refused("writing LLVM IR")),
    switch("-r --relocatable-link --host-relocatable-link", Refused("a relocatable link")),
    switch("-clean --clean-targets", Refused("removing a build's outputs")),
    switch("-", Refused("reading a source from stdin")),

    // Questions, which take the place of a build.
    switch("--version -dumpversion -dumpmachine -print-*", Sets(|it, _| it.question = Some(Question::ForClang))),
    switch("-V", Sets(|it, _| it.question = Some(Question::Release))),
    switch("-h --help", Sets(|it, _| it.question = Some(Question::Help))),
    switch("-arch-ls --list-gpu-arch", Sets(|it, _| it.ask_for_list(Question::VirtualArchitectures))),
    switch("-code-ls --list-gpu-code", Sets(|it, _| it.ask_for_list(Question::RealArchitectures))),

    // What it shows and keeps.
    switch("-### -dryrun --dryrun", Sets(|it, _| it.only_print_jobs = true)),
    switch("-ccc-print-phases", Sets(|it, _| it.only_print_phases = true)),
    switch("-v --verbose -v2 --verbose2", Sets(|it, _| it.verbose = true)),
    switch("--keep -keep --save-temps -save-temps", Sets(|it, _| it.keeps_temporaries = true)),
    switch("--save-temps=cwd -save-temps=cwd", Sets(|it, _| it.keeps_temporaries = true)),
    switch("--save-temps=obj -save-temps=obj", Sets(|it, _| (it.keeps_temporaries, it.keeps_beside_output) = (true, true))),
    switch("-objtemp --objdir-as-tempdir", Sets(|it, _| it.keeps_beside_output = true)),
    value("--keep-dir -keep-dir", Sets(|it, folder| it.keep_dir = folder.into())),
    value("-opt-info --optimization-info", Does(Parser::report_inlining)),
    switch("-res-usage --resource-usage", NoEffect),
    switch("-src-in-ptx --source-in-ptx", NoEffect),
    value("-time --time", Refused("timing a build")),
    value("-fdevice-time-trace --fdevice-time-trace", Refused("timing a build")),
    value("-fdevice-time-trace-granularity --fdevice-time-trace-granularity", NoEffect),

    // Files and folders.
    value("-o* --output-file", Sets(|it, path| it.output = Some(path.into()))),
    value("-odir --output-directory", Sets(|it, folder| it.output_dir = Some(folder.into()))),
    value("-x* --x", Does(Parser::force_language)),
    value("-D* --define-macro", Does(Parser::define)),
    value("-U* --undefine-macro", Does(Parser::undefine)),
    value("-include --pre-include", Does(Parser::include)),
    value("-I* --include-path", Does(|it, list| it.search("-I", list))),
    value("-isystem* --system-include", Does(|it, list| it.search("-isystem", list))),
    value("-iquote*", Does(|it, list| it.search("-iquote", list))),
    value("-idirafter*", Does(|it, list| it.search("-idirafter", list))),
    value("-imacros -isysroot --sysroot -B -stdlib++-isystem*", PassedOn),

    // Rules for Make.
    switch("-M --generate-dependencies", Does(|it, _| it.ask_for_rules(&["-M"]))),
    switch("-MM --generate-nonsystem-dependencies", Does(|it, _| it.ask_for_rules(&["-MM"]))),
    switch("-MD --generate-dependencies-with-compile", Does(|it, _| it.ask_for_rules(&["-MD"]))),
    switch("-MMD --generate-nonsystem-dependencies-with-compile", Does(|it, _| it.ask_for_rules(&["-MMD"]))),
    switch("-MP --generate-dependency-targets", Does(|it, _| it.ask_for_rules(&["-MP"]))),
    switch("-MG", Does(|it, _| it.ask_for_rules(&["-MG"]))),
    value("-MT* --dependency-target-name", Does(|it, target| it.ask_for_rules(&["-MT", target]))),
    value("-MQ*", Does(|it, target| it.ask_for_rules(&["-MQ", target]))),
    value("-MF* --dependency-output", Does(Parser::write_rules_to)),

    // Which boards and which host, and with which tools.
    value("-arch --gpu-architecture --offload-arch --cuda-gpu-arch", Does(Parser::add_architectures)),
    value("-code --gpu-code", Does(Parser::add_code)),
    value("-gencode --generate-code", Does(Parser::add_gencode)),
    value("-march", Does(Parser::add_processor)),
    value("-march-map", Does(Parser::add_best_for)),
    value("--target -target", Does(Parser::set_target)),
    switch("-m32", Does(|it, _| it.set_host("i686-linux-gnu"))),
    switch("-mx32", Does(|it, _| it.set_host("x86_64-linux-gnux32"))),
    switch("-m64 --m64", Clang(Both, "-m64")),
    value("--machine -m", Only(&["64"], "this word size")),
    value("-ccbin --compiler-bindir", Sets(|it, program| it.host_compiler = Some(program.into()))),
    value("-arbin --archiver-binary", Does(Parser::set_archiver)),
    value("--cuda-path", Sets(|it, folder| it.toolkit = Some(folder.into()))),
    switch("-allow-unsupported-compiler --allow-unsupported-compiler", NoEffect),
    switch("-noprof --dont-use-profile", NoEffect),
    value("-ldir --libdevice-directory", NoEffect),
    value("-target-dir --target-directory", NoEffect),
    value("-t+ --threads", NoEffect),
    value("-split-compile --split-compile", NoEffect),
    value("-split-compile-extended --split-compile-extended", NoEffect),
    switch("-jobserver --jobserver", NoEffect),
    value("--no-offload-arch --no-cuda-gpu-arch", Refused("taking an architecture off the list")),
    switch("--no-align-double", Refused("a host whose data layout is not the device's")),
    value("-qpp-config --qpp-config", Refused("QNX")),
    switch("-safety-compat --safety-compatibility", Refused("building for NVIDIA's safety-certified drivers")),

    // For Windows, where alone they mean something.
    switch("-use-local-env --use-local-env", NoEffect),
    switch("-force-cl-env-setup --force-cl-env-setup", NoEffect),
    switch("-forward-slash-prefix-opts --forward-slash-prefix-opts", NoEffect),
    switch("-utf-8 --utf-8", NoEffect),
    value("-dp --drive-prefix", NoEffect),
    value("-idp --input-drive-prefix", NoEffect),
    value("-ddp --dependency-drive-prefix", NoEffect),

    // For Windows hosts, in clang's words.
    value("-Xmicrosoft-windows-sys-root -Xmicrosoft-windows-sdk-root -Xmicrosoft-windows-sdk-version", PassedOn),
    value("-Xmicrosoft-visualc-tools-root -Xmicrosoft-visualc-tools-version", PassedOn),

    // HIP.
    switch("--hipcc", Does(Parser::act_as_hipcc)),
    switch("--genco", StopsAt(Goal::Fatbin)),
    switch("--hip-link", NoEffect),
    value("--hip-path --rocm-path", NoEffect),
    value("--gpu-max-threads-per-block", NoEffect),
    switch("-munsafe-fp-atomics -mno-unsafe-fp-atomics", NoEffect),
    switch("-mno-wavefrontsize64", NoEffect),
    value("-mcmodel", Clang(Host, "-mcmodel=")),
    value("-mfpmath", Clang(Host, "-mfpmath=")),
    value("-mcpu", Does(Parser::add_tuning)),
    switch("-mwavefrontsize64 -mcumode -mxnack -mno-xnack", Refused(AMD)),
    value("--amdgpu-target -mcode-object-version", Refused(AMD)),

    // The language.
    value("-std --std", Sets(Options::set_standard)),
    value("-stdlib --stdlib", Clang(Both, "-stdlib=")),
    switch("-noeh --no-exceptions", Clang(Both, "-fno-exceptions")),
    value("-ftemplate-depth --ftemplate-depth", Clang(Both, "-ftemplate-depth=")),
    switch(
        "--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda",
        Sets(|it, _| _ = it.cuda_macros.insert("__CUDACC_EXTENDED_LAMBDA__")),
    ),
    switch(
        "--expt-relaxed-constexpr -expt-relaxed-constexpr",
        Sets(|it, _| _ = it.cuda_macros.insert("__CUDACC_RELAXED_CONSTEXPR__")),
    ),
    value("--default-stream -default-stream -fgpu-default-stream", Does(Parser::set_default_stream)),
    switch("-nohdinitlist --no-host-device-initializer-list", NoEffect),
    switch("-nohdmoveforward --no-host-device-move-forward", NoEffect),
    switch("-restrict --restrict", NoEffect),
    switch("-simt-only --simt-only", NoEffect),
    value("-static-global-template-stub --static-global-template-stub", Only(&["false"], "a kernel template's own stub in each file")),
    value("-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility", Only(&["false"], "hiding kernels and device variables")),
    switch("-enable-tile --enable-tile", Refused("tile code")),
    switch("-tile-only --tile-only", Refused("tile code")),
    switch("-tilebc --tilebc", Refused("tile code")),
    switch("-tilecubin --tilecubin", Refused("tile code")),
    switch("-tilefatbin --tilefatbin", Refused("tile code")),
    value("-tile-preview --tile-preview", Refused("tile code")),
    value("-Xtileiras --tileiras-options", Refused("tile code")),

    // Optimising and debugging.
    Flag { names: "-O*", form: Form::Optional(is_number), meaning: Clang(Both, "-O") },
    value("--optimize", Clang(Both, "-O")),
    // DWARF in PTX would turn the driver's optimiser off. The device keeps its line tables.
    switch("-g*", Sets(|it, flag| it.host_flags.push(flag.into()))),
    switch("--debug", Clang(Host, "-g")),
    switch("-g0", Sets(|it, flag| [&mut it.host_flags, &mut it.device_flags].into_iter().for_each(|side| side.push(flag.into())))),
    switch("-G --device-debug", Does(Parser::debug_device)),
    value("-dopt --dopt", Does(Parser::optimise_device)),
    switch("-pg --profile", Clang(Host, "-pg")),
    switch("--check", Sets(|it, _| it.is_for_checking = true)),
    switch("-lineinfo --generate-line-info", NoEffect),
    value("-Ofc --Ofast-compile", NoEffect),
    switch("-dlto --dlink-time-opt -lto --lto", NoEffect),
    switch("-gen-opt-lto --gen-opt-lto", NoEffect),
    switch("-extra-device-vectorization --extra-device-vectorization", NoEffect),
    // Short pointers change the data layout, which the math library and the repairs take as given.
    switch("-fcuda-short-ptr -fno-cuda-short-ptr", NoEffect),
    value("-jtd --jump-table-density", NoEffect),
    value("-frandom-seed --frandom-seed", NoEffect),
    value("-device-stack-protector --device-stack-protector", Only(&["false"], "protecting the device's stacks")),
    value("-fdevice-sanitize --fdevice-sanitize", Refused("building for NVIDIA's sanitizer, in place of --check,")),
    switch("-astoolspatch --compile-as-tools-patch", Refused("building patches for NVIDIA's tools")),
    value("-apply-controls --apply-controls", Refused("controlling NVIDIA's compilers")),

    // Device code.
    value("-rdc --relocatable-device-code", Toggles(|it, is_on| it.relocatable = is_on)),
    switch("-fgpu-rdc -fcuda-rdc", Sets(|it, _| it.relocatable = true)),
    switch("-fno-gpu-rdc -fno-cuda-rdc", Sets(|it, _| it.relocatable = false)),
    MAX_REGISTERS,
    FUSED_MULTIPLY_ADD,
    switch("--use_fast_math -use_fast_math", Sets(|it, _| it.use_fast_math())),
    value("-ftz --ftz", Toggles(|it, is_on| it.device_flags.push(if is_on { FLUSH_SUBNORMALS } else { KEEP_SUBNORMALS }.into()))),
    value("-prec-div --prec-div", Toggles(|it, is_on| it.has_precise_division = Some(is_on))),
    value("-prec-sqrt --prec-sqrt", Toggles(|it, is_on| it.has_precise_roots = Some(is_on))),
    switch("-keep-device-functions --keep-device-functions", NoEffect),
    switch("-skip-ptx-semantics-check --skip-ptx-semantics-check", NoEffect),
    switch("-no-compress --no-compress", NoEffect),
    value("-compress-mode --compress-mode", NoEffect),
    switch("-concat --concat", NoEffect),
    switch("-prune --prune", NoEffect),
    switch("--no-offload-new-driver", NoEffect),
    value("--offload", Refused(OWN_PACKAGING)),
    value("--entries -e", Refused("choosing entry points")),
    switch("-ewp --extensible-whole-program", Refused("leaving device functions for the driver to link")),
    switch("-reloc-ptx --relocatable-ptx", Refused("keeping relocatable PTX beside the linked code")),

    // OpenMP.
    switch("-fopenmp -fopenmp=libomp -fopenmp=libiomp5", Sets(|it, _| it.openmp = true)),
    switch("-fno-openmp", Sets(|it, _| it.openmp = false)),
    // With libgomp, clang ignores every directive.
    switch("-fopenmp=*", Refused("a host runtime other than libomp")),
    value("-fopenmp-targets", Does(Parser::check_offload_targets)),
    switch("-Xopenmp-target*", Does(Parser::take_offload_flag)),
    switch("--offload-new-driver --offload-link -foffload-lto*", Does(Parser::note_packaging)),

    // Diagnostics.
    switch("-w --disable-warnings", Clang(Both, "-w")),
    Flag { names: "-Werror --Werror", form: Form::Optional(are_warning_kinds), meaning: Does(Parser::make_errors) },
    switch("-Wreorder --Wreorder", Clang(Both, "-Wreorder")),
    switch("-Wconversion --Wconversion", Clang(Both, "-Wconversion")),
    switch("-Wno-deprecated-declarations --Wno-deprecated-declarations", Clang(Both, "-Wno-deprecated-declarations")),
    value("-ftemplate-backtrace-limit --ftemplate-backtrace-limit", Clang(Both, "-ftemplate-backtrace-limit=")),
    // The device's pass is the one that reports, and a GCC for the host would not know this flag.
    value("-fmax-errors --fmax-errors", Clang(Device, "-ferror-limit=")),
    switch("-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets", NoEffect),
    switch("-Wdefault-stream-launch --Wdefault-stream-launch", NoEffect),
    switch("-Wmissing-launch-bounds --Wmissing-launch-bounds", NoEffect),
    switch("-Wext-lambda-captures-this --Wext-lambda-captures-this", NoEffect),
    switch("-err-no --display-error-number -display-error-number", NoEffect),
    switch("-no-err-no --no-display-error-number", NoEffect),
    value("-diag-suppress --diag-suppress", NoEffect),
    value("-diag-warn --diag-warn", NoEffect),
    value("-diag-error --diag-error", NoEffect),
    value("-brief-diag --brief-diagnostics", NoEffect),

    // Linking.
    value("-l* --library", Does(Parser::add_libraries)),
    value("-L* --library-path", Does(|it, list| it.search("-L", list))),
    switch("-shared --shared", Clang(Both, "-shared")),
    value("-cudart --cudart", Does(Parser::choose_runtime)),
    value("-cudadevrt --cudadevrt", Only(&["static", "none"], "this form of the device runtime")),
    value("-Xlinker --linker-options", Does(Parser::add_linker_options)),
    switch("-Wl,*", Sets(|it, flag| it.inputs.push(Input::LinkerFlag(flag.into())))),
    value("-u -z -T", Does(Parser::add_linker_flag)),
    value("-hls --host-linker-script", Only(&["use-lcs"], "writing a linker script")),
    switch("-aug-hls --augment-host-linker-script", Refused("writing a linker script")),

    // Flags for other tools.
    value("-Xcompiler --compiler-options", Does(Parser::add_host_flags)),
    value("-Xarchive --archive-options", Does(Parser::add_archiver_options)),
    value("-Xptxas --ptxas-options -Xcuda-ptxas", Does(|it, list| it.add_tool_options(Tool::Ptxas, list))),
    value("-Xnvlink --nvlink-options", Does(|it, list| it.add_tool_options(Tool::Nvlink, list))),
    value("-Xcudafe --cudafe-options", Does(|it, list| it.add_tool_options(Tool::Cudafe, list))),
    value("-Xclang -Xpreprocessor -Xassembler -Xarch_host -Xarch_device -mllvm --param", PassedOn),
    value("-Xfatbin --fatbin-options", NoEffect),
    value("-Xnvprune --nvprune-options", NoEffect),
    switch("-forward-unknown-opts --forward-unknown-opts", NoEffect),
    switch("-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler", NoEffect),
    switch("-forward-unknown-to-host-linker --forward-unknown-to-host-linker", NoEffect),
    value("-Xcicc --cicc-options", Refused("controlling NVIDIA's compilers")),
];

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::options::flags::{Meaning, find};
    use crate::options::{Mode, tests::parse};

    fn names_of(flag: &Flag) -> impl Iterator<Item = &'static str> {
        flag.names.split(' ').map(|name| name.trim_end_matches(['*', '+']))
    }

    /// A value that the flag takes.
    fn sample(flag: &Flag) -> &'static str {
        match (flag.meaning, names_of(flag).next().unwrap()) {
            (Only(values, _), _) => values[0],
            (Toggles(_), _) => "true",
            (_, "-arch" | "-code" | "-march" | "-march-map") => "sm_75",
            (_, "-gencode") => "arch=compute_75,code=sm_75",
            (_, "--target") => "x86_64-linux-gnu",
            (_, "-x") => "cu",
            (_, "-dopt") => "on",
            (_, "-opt-info") => "inline",
            (_, "-cudart") => "none",
            (_, "--default-stream") => "per-thread",
            (_, "-Werror") => "reorder",
            (_, "-fopenmp-targets") => "nvptx64",
            (_, "-Xptxas" | "-Xnvlink" | "-Xcudafe") => "-w",
            _ => "3",
        }
    }

    #[test]
    fn no_name_has_two_rows() {
        let mut seen = HashSet::new();
        FLAGS.iter().flat_map(names_of).for_each(|name| assert!(seen.insert(name), "{name}"));
    }

    #[test]
    fn each_spelling_of_a_flag_means_the_same_and_leaves_the_inputs_alone() {
        let described = |flags: &str| match parse(&format!("-c {flags} k.cu"), Mode::Compile) {
            Ok(options) => format!("{options:?}"),
            Err(error) => error.to_string(),
        };
        for flag in FLAGS.iter().filter(|flag| !["-Xopenmp-target*", "-u -z -T"].contains(&flag.names)) {
            let spell = |name: &'static str| match flag.form {
                Form::Switch => vec![(name, name.to_owned())],
                _ => [" ", "="].map(|gap| (name, format!("{name}{gap}{}", sample(flag)))).into(),
            };
            let spellings: Vec<(&str, String)> = names_of(flag).flat_map(spell).collect();
            for (name, spelling) in &spellings {
                let meaning: String = described(spelling);
                match flag.meaning {
                    NoEffect | Only(..) => assert_eq!(meaning, described(""), "{spelling}"),
                    Refused(_) => assert!(meaning.contains(&format!("({name}")), "{spelling}: {meaning}"),
                    PassedOn => assert!(meaning.contains(&format!(r#"["{name}", "3"]"#)), "{spelling}: {meaning}"),
                    _ if meaning.starts_with("Options") => {
                        assert_eq!(meaning, described(&spellings[0].1), "{spelling}")
                    }
                    // These need -fopenmp, or cannot go with -c.
                    _ => assert!(meaning.contains(name) || meaning.contains(spellings[0].0), "{spelling}: {meaning}"),
                }
            }
        }
    }

    #[test]
    fn the_manual_lists_each_flag_under_what_becomes_of_it() {
        let page = include_str!("../../../../../docs/flags.md");
        let section = |title: &str| page.split("\n## ").find(|section| section.starts_with(title)).unwrap();
        let quoted_in = |title: &str| {
            let words = section(title).split('`').skip(1).step_by(2);
            words.map(|text| text.split([' ', '*']).next().unwrap()).collect::<Vec<_>>()
        };
        let title_of = |meaning: Meaning| match meaning {
            NoEffect | Only(..) => "Flags with no effect",
            Refused(_) => "Refused flags",
            _ => "Flags with an effect",
        };
        for flag in FLAGS.iter().filter(|flag| !matches!(flag.meaning, PassedOn)) {
            let is_row = |word: &&str| find(FLAGS, word).is_some_and(|it| it.flag.names == flag.names);
            let title = title_of(flag.meaning);
            assert!(quoted_in(title).iter().any(is_row), "`{title}` lacks {}", flag.names);
        }
        for title in ["Flags with no effect", "Refused flags"] {
            for found in quoted_in(title).into_iter().filter_map(|word| find(FLAGS, word)) {
                let is_partly = matches!(found.flag.meaning, Only(..));
                assert!(is_partly || title_of(found.flag.meaning) == title, "`{title}` has {}", found.name);
            }
        }
    }
}
