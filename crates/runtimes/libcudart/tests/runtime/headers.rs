//! The host headers say what the libraries have.

use std::collections::BTreeSet;
use std::process::Command;

use ptxkit_cuda_abi::Status;
use ptxkit_cuda_abi::per_thread::PER_THREAD_SUFFIXES;

use crate::RUNTIME;
use crate::support::{DRIVER, Install, host_compiler, run};

const PER_THREAD: &str = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";

fn preprocessed(header: &str, flags: &[&str]) -> String {
    run(host_compiler("cc").args(flags).args(["-E", "-P", "-include", header, "-x", "c", "/dev/null"])).stdout
}

fn declared(header: &str, flags: &[&str]) -> BTreeSet<String> {
    let text = preprocessed(header, flags);
    text.split('(')
        .map(last_name)
        .filter(|name| name.trim_start_matches('_').starts_with("cu"))
        .map(Into::into)
        .collect()
}

/// The identifier with which `text` ends.
fn last_name(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn the_libraries_export_what_the_headers_declare_and_each_twin_is_used() {
    let install = Install::with_driver();
    install.add("libcudart.so", RUNTIME);
    for (header, library) in [("cuda.h", DRIVER), ("cuda_runtime_api.h", RUNTIME)] {
        let symbols = run(Command::new("nm").args(["-D", "--defined-only"]).arg(install.path(library))).stdout;
        let exported: BTreeSet<String> = symbols.lines().map(last_name).map(Into::into).collect();
        let legacy = declared(header, &[]);
        assert_eq!(legacy.difference(&exported).collect::<Vec<_>>(), [] as [&String; 0], "{header}");
        let twin_or_itself = |name: &String| {
            let mut twins = PER_THREAD_SUFFIXES.into_iter().map(|suffix| format!("{name}{suffix}"));
            twins.find(|twin| exported.contains(twin)).unwrap_or(name.clone())
        };
        assert_eq!(declared(header, &[PER_THREAD]), legacy.iter().map(twin_or_itself).collect(), "{header}");
    }
}

#[test]
fn the_headers_and_the_libraries_give_each_error_the_same_name() {
    let apis = [
        ("cuda.h", "CUDA_ERROR_", Status::driver_name as fn(_) -> _),
        ("cuda_runtime_api.h", "cudaError", Status::runtime_name),
    ];
    for (header, prefix, name_of) in apis {
        let text = preprocessed(header, &[]);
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
