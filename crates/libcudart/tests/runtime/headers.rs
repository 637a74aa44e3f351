//! The host headers say what the libraries have.

use std::collections::BTreeSet;
use std::process::Command;

use ptxkit_cuapi::Status;
use ptxkit_cuapi::abi::CPU_DRIVER_MARK;

use crate::RUNTIME;
use crate::support::{DRIVER, Install, host_compiler, run};

/// What compilers call without a declaration.
const REGISTRATION: [&str; 5] = [
    "__cudaRegisterFatBinary",
    "__cudaRegisterFatBinaryEnd",
    "__cudaRegisterFunction",
    "__cudaRegisterVar",
    "__cudaUnregisterFatBinary",
];

fn preprocessed(header: &str) -> String {
    run(host_compiler("cc").args(["-E", "-P", "-include", header, "-x", "c", "/dev/null"])).stdout
}

/// The identifier with which `text` ends.
fn last_name(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn the_headers_declare_exactly_what_the_libraries_export() {
    let install = Install::with_driver();
    install.add("libcudart.so", RUNTIME);
    let hidden_in_driver = [CPU_DRIVER_MARK, "cuLinkCreate", "cuLinkAddData"];
    for (header, library, undeclared) in
        [("cuda.h", DRIVER, &hidden_in_driver[..]), ("cuda_runtime_api.h", RUNTIME, &REGISTRATION)]
    {
        let text = preprocessed(header);
        let functions = text.split('(').map(last_name).filter(|name| name.trim_start_matches('_').starts_with("cu"));
        let expected: BTreeSet<_> = functions.chain(undeclared.iter().copied()).collect();
        let symbols = run(Command::new("nm").args(["-D", "--defined-only"]).arg(install.path(library))).stdout;
        let exported: BTreeSet<_> = symbols.lines().map(last_name).collect();
        assert_eq!(expected.symmetric_difference(&exported).collect::<Vec<_>>(), [] as [&&str; 0], "{header}");
    }
}

#[test]
fn the_headers_and_the_libraries_give_each_error_the_same_name() {
    let apis = [
        ("cuda.h", "CUDA_ERROR_", Status::driver_name as fn(_) -> _),
        ("cuda_runtime_api.h", "cudaError", Status::runtime_name),
    ];
    for (header, prefix, name_of) in apis {
        let text = preprocessed(header);
        let enumerators = text.split(',').filter_map(|item| item.trim().split_once(" = "));
        let declared: Vec<(u32, &str)> = enumerators
            .filter(|(name, _)| name.starts_with(prefix))
            .map(|(name, code)| (code.parse().unwrap(), name))
            .collect();
        let known: Vec<_> =
            (1..=10_000).filter_map(|code| Some((code, name_of(Status(code))?.to_str().ok()?))).collect();
        assert_eq!(declared, known);
    }
}

#[test]
fn the_headers_are_valid_in_old_and_new_c_and_cpp() {
    for (language, standard) in [("c", "-std=c99"), ("c++", "-std=c++11"), ("c++", "-std=c++20")] {
        let headers = ["-include", "cuda_runtime_api.h", "-include", "cuda.h"];
        let flags = ["-fsyntax-only", "-pedantic", standard, "-x", language, "/dev/null"];
        assert_eq!(run(host_compiler("cc").args(headers).args(flags)).stderr, "");
    }
}
