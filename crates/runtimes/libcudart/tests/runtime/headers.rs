//! The host headers are valid, and name the errors as the libraries do.

use ptxkit_cuda_abi::Status;

use crate::support::{host_compiler, run};

pub fn preprocessed(header: &str, flags: &[&str]) -> String {
    run(host_compiler("cc").args(flags).args(["-E", "-P", "-include", header, "-x", "c", "/dev/null"])).stdout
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
        let headers = ["-include", "cuda_runtime_api.h", "-include", "cudaTypedefs.h"];
        let flags = ["-fsyntax-only", "-pedantic", standard, "-x", language, "/dev/null"];
        assert_eq!(run(host_compiler("cc").args(headers).args(flags)).stderr, "");
    }
}
