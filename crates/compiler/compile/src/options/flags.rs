//! The flags that need no more than looking up. In the tables, a name that ends in `=` stands for any value.

use crate::Error;

pub(super) const OWN_PACKAGING: &str = "clang's own packaging of device code";

/// Flags of clang and nvcc that need something we lack. clang would take some of nvcc's for -o, -l or -g with a value.
const UNSUPPORTED: &[(&str, &[&str])] = &[
    ("this kind of output", &["-fsyntax-only", "-emit-llvm", "-cubin", "--cubin", "-lib", "--lib", "-r", "-cuda"]),
    ("this kind of output", &["-optix-ir", "-ltoir", "-gen-opt-lto", "-ewp", "-run", "--run"]),
    ("choosing nvcc's folders", &["-odir", "-odir=", "--output-directory", "--output-directory=", "-ldir", "-ldir="]),
    (OWN_PACKAGING, &["--offload="]),
    ("taking an architecture off the list", &["--no-offload-arch=", "--no-cuda-gpu-arch="]),
    ("reporting on optimisation", &["-opt-info", "-opt-info="]),
];

/// Flags that ask for what happens anyway, or that change only speed or warnings.
pub(super) const IMPLIED: &[&str] = &[
    "-link",
    "--link",
    "-lineinfo",
    "--generate-line-info",
    "-expt-relaxed-constexpr",
    "--expt-relaxed-constexpr",
    "-expt-extended-lambda",
    "--expt-extended-lambda",
    "-extended-lambda",
    "--extended-lambda",
    "-Wno-deprecated-gpu-targets",
    "-forward-unknown-to-host-compiler",
    "--forward-unknown-to-host-compiler",
    "-forward-unknown-to-host-linker",
    "--forward-unknown-to-host-linker",
    "-allow-unsupported-compiler",
    "--allow-unsupported-compiler",
    "-dlto",
    "--dlink-time-opt",
    "-src-in-ptx",
    "--source-in-ptx",
    "-res-usage",
    "--resource-usage",
    "-no-compress",
    "--no-compress",
    "--no-offload-new-driver",
];

/// As [`IMPLIED`], with a value. ptxkit uses every core and compresses nothing.
pub(super) const IMPLIED_WITH_VALUE: &[&str] =
    &["-t=", "--threads=", "-diag-suppress=", "--diag-suppress=", "-Xfatbin=", "-compress-mode=", "--compress-mode="];

/// nvcc and ptxas spell it alike.
pub(super) const MAX_REGISTERS: &[&str] = &["-maxrregcount=", "--maxrregcount="];

/// The runtime is always linked, and always as a shared library.
pub(super) const IMPLIED_LIBRARIES: &[&str] = &["cudart", "cudart_static", "cudadevrt"];

/// Flags of nvcc that are implied with these values, and unsupported with any other.
pub(super) const IMPLIED_SETTINGS: &[(&str, &[&str], &[&str])] = &[
    ("approximate division", &["-prec-div=", "--prec-div="], &["true"]),
    ("approximate square root", &["-prec-sqrt=", "--prec-sqrt="], &["true"]),
    ("linking without the CUDA runtime", &["-cudart=", "--cudart="], &["shared", "static"]),
    ("this word size", &["-m=", "--machine="], &["64"]),
];

/// The flags that pass options to NVIDIA's own tools, each with how the options start that change no result.
pub(super) const TOOL_OPTIONS: &[(&[&str], &[&str])] = &[
    (
        &["-Xptxas=", "--ptxas-options=", "-Xcuda-ptxas="],
        &["-v", "--verbose", "-O", "--opt-level=", "-warn-", "--warn-"],
    ),
    (&["-Xcudafe="], &["--diag_suppress=", "--display_error_number"]),
    (&["-Xnvlink=", "--nvlink-options="], &["-v", "--verbose", "--suppress-"]),
];

/// clang's flags whose value is the next argument, which must not be taken for a file.
pub(super) const CLANG_WITH_VALUE: &[&str] = &[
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

pub(super) fn refuse_unsupported(argument: &str) -> Result<(), Error> {
    let name = argument.find('=').map_or(argument, |equals| &argument[..=equals]);
    match UNSUPPORTED.iter().find(|(_, flags)| flags.contains(&name) || flags.contains(&argument)) {
        Some((feature, _)) => Err(unsupported(feature, argument)),
        None => Ok(()),
    }
}

pub(crate) fn unsupported(feature: &'static str, cause: &str) -> Error {
    Error::Unsupported { feature, cause: cause.to_owned() }
}
