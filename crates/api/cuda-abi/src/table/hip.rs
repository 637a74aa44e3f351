//! Writes the headers in `ptxkit/hip` that follow by rule from the table of functions and from CUDA's headers.

use std::collections::BTreeMap;

use super::row::{CType, Function, Library, Parameter};

const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../sysroot/include");

/// How a family of CUDA's names starts, and how HIP's do. Of the starts that fit a name, the first applies.
type Prefixes = &'static [(&'static str, &'static str)];

const RUNTIME: Prefixes = &[
    ("cudaDevAttr", "hipDeviceAttribute"),
    ("cuda", "hip"),
    ("make_cuda", "make_hip"),
    ("CUDA_R_", "HIP_R_"),
    ("CUDA_C_", "HIP_C_"),
    ("CU_AD_FORMAT_", "HIP_AD_FORMAT_"),
    ("CU_FUNC_ATTRIBUTE_", "HIP_FUNC_ATTRIBUTE_"),
    ("CU_LAUNCH_PARAM_", "HIP_LAUNCH_PARAM_"),
    ("CU_POINTER_ATTRIBUTE_", "HIP_POINTER_ATTRIBUTE_"),
];

const SMALL_FLOATS: Prefixes = &[("__nv_", "__hip_"), ("CUDART_", "HIPRT_")];

/// The driver's types that HIP's calls take under another name. Each pair has one layout.
const TYPES: &[(&str, &str)] = &[
    ("CUDA_ARRAY3D_DESCRIPTOR", "HIP_ARRAY3D_DESCRIPTOR"),
    ("CUDA_ARRAY_DESCRIPTOR", "HIP_ARRAY_DESCRIPTOR"),
    ("CUDA_MEMCPY2D", "hip_Memcpy2D"),
    ("CUDA_MEMCPY3D", "HIP_MEMCPY3D"),
    ("CUarray", "hipArray_t"),
    ("CUdeviceptr", "hipDeviceptr_t"),
    ("CUfunc_cache", "hipFuncCache_t"),
    ("CUjit_option", "hipJitOption"),
    ("CUmemAccessDesc", "hipMemAccessDesc"),
    ("CUmemAllocationHandleType", "hipMemAllocationHandleType"),
    ("CUmemAllocationProp", "hipMemAllocationProp"),
    ("CUmemLocation", "hipMemLocation"),
    ("CUmipmappedArray", "hipMipmappedArray_t"),
    ("CUresult", "hipError_t"),
    ("CUsharedconfig", "hipSharedMemConfig"),
];

/// How the driver's functions start that work without a current context.
const WITHOUT_CONTEXT: [&str; 4] = ["cuInit", "cuDevice", "cuGet", "cuCtxCreate"];

/// A macro for each name with one of the `prefixes` in `source`, which is C.
///
/// Programs for both platforms often define CUDA's names as HIP's. So where CUDA's name is a macro, HIP's gets its
/// value and not its name.
fn renamings(source: &str, prefixes: Prefixes) -> String {
    let lines = source.lines().filter(|line| !line.starts_with("#include"));
    let lines: Vec<_> = lines.map(|line| line.split("//").next().unwrap_or_default().trim_end()).collect();
    let value_of =
        |line: &'_ str| line.strip_prefix("#define ")?.split_once(' ').map(|(a, b)| (a.to_owned(), b.to_owned()));
    let values: BTreeMap<_, _> = lines.iter().filter_map(|line| value_of(line)).collect();
    let mut macros = BTreeMap::new();
    for word in lines.iter().flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')) {
        if let Some(name) = prefixes.iter().find_map(|(cuda, hip)| Some(format!("{hip}{}", word.strip_prefix(cuda)?))) {
            macros.insert(name, values.get(word).map_or(word, String::as_str));
        }
    }
    macros.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

/// HIP has a `typedef` for each of its structures and enumerations, which CUDA has for only some.
fn typedefs(source: &str) -> String {
    let tags = source.lines().filter_map(|line| line.strip_suffix(" {")?.split_once(" cuda"));
    let tags = tags.filter(|(kind, _)| ["struct", "union", "enum"].contains(kind));
    tags.map(|(kind, name)| format!("typedef {kind} cuda{name} cuda{name};\n")).collect()
}

fn runtime_names(functions: &[Function]) -> String {
    let is_public = |it: &&Function| it.library() == Library::Runtime && it.is_declared && !it.is_for_opengl;
    let calls = functions.iter().filter(is_public).map(|it| match &it.defined_as {
        Some(name) => format!("#define {name} {}\n", it.name),
        None => format!("{}\n", it.name),
    });
    let types =
        read(&["ptxkit/api/runtime", "library_types.h", "texture_types.h", "surface_types.h", "device_types.h"]);
    let others = read(&["ptxkit/api/runtime_overloads.h", "channel_descriptor.h", "driver_functions.h"]);
    let of_driver = read(&["ptxkit/api/driver"]).replace("cuda", "");
    let source = [&*types, &others, &of_driver, &String::from_iter(calls)].concat();
    format!("{}\n#ifndef __cplusplus\n{}#endif\n", renamings(&source, RUNTIME), typedefs(&types))
}

fn driver_calls(functions: &[Function]) -> String {
    let call = |function: &Function| {
        let (name, parameters) = (function.in_hip.as_ref()?, &function.signature.as_ref()?.parameters);
        let declared = |it: &Parameter| {
            let base = TYPES.iter().find(|(cuda, _)| *cuda == it.c_type.base).map_or(&*it.c_type.base, |(_, hip)| hip);
            format!("{}{}", CType { base: base.to_owned(), ..it.c_type.clone() }, it.name)
        };
        let list = Vec::from_iter(parameters.iter().map(declared)).join(", ");
        let list = if list.is_empty() { "void" } else { &list };
        let has_stream = parameters.last().is_some_and(|last| last.c_type.base == "CUstream");
        let default = if has_stream { " __PTXKIT_HIP_DEFAULT(0)" } else { "" };
        let arguments = Vec::from_iter(parameters.iter().map(|it| it.name.as_str())).join(", ");
        let needs_context = u8::from(!WITHOUT_CONTEXT.iter().any(|start| function.name.starts_with(start)));
        let symbol = function.spelling();
        Some(format!(
            "static __inline__ hipError_t {name}({list}{default}) {{\n  \
             __PTXKIT_HIP_CALL({name}, \"{symbol}\", {needs_context}, {arguments})\n}}\n"
        ))
    };
    functions.iter().filter_map(call).collect()
}

/// The cases of a `switch` that gives HIP's name for each error. Where it has two, that is the one in `spellings.h`.
fn error_names() -> String {
    let (errors, spellings) = (read(&["ptxkit/api/runtime/core.h"]), read(&["ptxkit/hip/spellings.h"]));
    let errors = errors.split([',', '{']).filter_map(|item| item.trim().split_once(" = ")).map(|(name, _)| name);
    let case = |error: &str| {
        let irregular = spellings.lines().find_map(|line| line.strip_prefix("#define ")?.strip_suffix(error));
        let name = irregular.map_or(error.replacen("cuda", "hip", 1), |name| name.trim_end().to_owned());
        format!("case {error}: return \"{name}\";\n")
    };
    errors.filter(|name| name.starts_with("cudaError") || *name == "cudaSuccess").map(case).collect()
}

/// The text of headers, and of all those in folders.
fn read(places: &[&str]) -> String {
    let files = |place: &&str| {
        let place = std::path::Path::new(INCLUDE).join(place);
        let mut files = place.read_dir().map_or(vec![place], |all| all.map(|entry| entry.unwrap().path()).collect());
        files.sort();
        files
    };
    places.iter().flat_map(files).map(|file| std::fs::read_to_string(file).unwrap()).collect()
}

#[test]
fn the_headers_in_the_sysroot_are_what_the_rules_give() {
    let functions = super::functions().unwrap_or_else(|error| panic!("{error}"));
    let fp16 = read(&["cuda_fp16.h", "cuda_bf16.h"]);
    let constants = renamings(&read(&["math_constants.h"]), &[("CUDART_", "HIP_")]);
    for (name, what, text) in [
        ("names", "The names that HIP has for the runtime's by rule", runtime_names(&functions)),
        ("driver_calls", "HIP's calls that are the driver's", driver_calls(&functions)),
        ("error_names", "The cases of hipGetErrorName", error_names()),
        ("fp16_names", "HIP's names for 16-bit floats", renamings(&fp16, SMALL_FLOATS)),
        ("constants", "HIP's names for mathematical constants", constants),
    ] {
        let file = expect_test::expect_file![format!("{INCLUDE}/ptxkit/hip/generated/{name}.h")];
        let source = "crates/api/cuda-abi/src/table/hip.rs";
        file.assert_eq(&format!("// {what}.\n// It is generated by {source}.\n#pragma once\n\n{text}"));
    }
}
