//! The headers and the libraries agree with the table of functions, in the judgement of the C compiler and of `nm`.

use std::collections::BTreeSet;
use std::process::Command;

use ptxkit_cuda_abi::c_types;
use ptxkit_cuda_abi::table::{self, Function, Library, Signature};

use crate::RUNTIME;
use crate::headers::preprocessed;
use crate::support::{DRIVER, Install, host_compiler, run};

const HEADERS: [(Library, &str); 2] = [(Library::Driver, "cuda.h"), (Library::Runtime, "cuda_runtime_api.h")];

#[test]
fn the_libraries_export_the_rows_and_their_twins_and_nothing_else() {
    let install = Install::with_driver();
    install.add("libcudart.so", RUNTIME);
    for (library, file) in [(Library::Driver, DRIVER), (Library::Runtime, RUNTIME)] {
        let listing = run(Command::new("nm").args(["-D", "--defined-only"]).arg(install.path(file))).stdout;
        let exported: BTreeSet<_> = listing.lines().map(last_name).map(String::from).collect();
        let rows = table::functions().unwrap().into_iter().filter(|function| function.library() == library);
        let listed = rows.flat_map(|function| function.twin.into_iter().chain([function.name])).collect();
        assert_eq!(Vec::from_iter(exported.symmetric_difference(&listed)), [] as [&String; 0], "{file}");
    }
}

#[test]
fn the_headers_declare_the_rows_with_their_signatures_and_nothing_else() {
    assert_eq!(disagreements(&table::functions().unwrap()), [] as [&str; 0]);
}

#[test]
fn each_kind_of_disagreement_with_the_headers_is_found() {
    let replacements = "\
        CUresult cuInit(int flags);\n\
        CUresult cuNovelty(void);\n\
        CUresult cuStreamQuery(CUstream stream);\n\
        CUresult cuMemFree_v2(CUdeviceptr pointer) as=cuMemRelease;\n\
        cudaError_t cudaFree(void *pointer) hidden;\n\
        cudaError_t cudaEventQuery(cudaStream_t event);\n\
        char *cudaGetErrorName(cudaError_t error);\n";
    let (mut functions, replacements) = (table::functions().unwrap(), table::parse(replacements).unwrap());
    functions.retain(|function| replacements.iter().all(|other| other.name != function.name));
    functions.extend(replacements);
    assert_eq!(
        disagreements(&functions),
        [
            "another name: cuMemRelease",
            "another type: cuInit",
            "another type: cudaEventQuery",
            "another type: cudaGetErrorName",
            "no declaration: cuNovelty",
            "no declaration: cuStreamQuery",
            "no row: cuStreamQuery_ptsz",
            "no row: cudaFree",
        ]
    );
}

#[test]
fn the_rust_types_have_the_sizes_and_alignments_of_the_c_types() {
    let functions = table::functions().unwrap();
    let signatures =
        functions.iter().filter(|it| it.is_declared && !it.is_for_opengl).filter_map(|it| it.signature.as_ref());
    let types = signatures.flat_map(|it| it.parameters.iter().map(|parameter| &parameter.c_type).chain([&it.result]));
    let spellings: BTreeSet<_> = types.map(|c_type| c_type.base.as_str()).collect();
    let mut claims = Vec::new();
    for (name, layout) in [c_types::LAYOUTS, cuda::LAYOUTS, cudart::LAYOUTS].concat() {
        // A type that only hidden rows have is in no header.
        let Some(c) = spellings.iter().find(|spelling| last_name(spelling) == name) else { continue };
        let (size, alignment) = (layout.size(), layout.align());
        claims.push((format!("sizeof({c}) == {size} && _Alignof({c}) == {alignment}"), format!("{c}: {layout:?}")));
    }
    assert!(claims.iter().any(|(_, name)| name.starts_with("struct cudaExtent")));
    assert_eq!(refuted(&claims, &[]), [] as [&str; 0]);
}

/// Each way in which the headers differ from `functions`, with either default stream.
fn disagreements(functions: &[Function]) -> Vec<String> {
    let mut found = BTreeSet::new();
    for flags in [&[][..], &["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]] {
        let symbol = |it: &Function| it.twin.clone().filter(|_| !flags.is_empty()).unwrap_or(it.name.clone());
        let mut claims = Vec::new();
        for (library, header) in HEADERS {
            let rows = functions.iter().filter(|it| it.is_declared && !it.is_for_opengl && it.library() == library);
            let (listed, declared) = (BTreeSet::from_iter(rows.clone().map(symbol)), declared(header, flags));
            found.extend(declared.difference(&listed).map(|name| format!("no row: {name}")));
            found.extend(listed.difference(&declared).map(|name| format!("no declaration: {name}")));
            for function in rows.filter(|function| declared.contains(&symbol(function))) {
                let (name, c_type) = (&function.name, function_type(function.signature.as_ref().unwrap()));
                let is_same = format!("__builtin_types_compatible_p(__typeof__({name}), {c_type})");
                claims.push((is_same, format!("another type: {name}")));
                if let Some(other) = &function.defined_as {
                    let is_same = format!("!__builtin_strcmp(EXPANDED({other}), \"{}\")", symbol(function));
                    claims.push((is_same, format!("another name: {other}")));
                }
            }
        }
        found.extend(refuted(&claims, flags));
    }
    Vec::from_iter(found)
}

fn function_type(Signature { result, parameters }: &Signature) -> String {
    let list = Vec::from_iter(parameters.iter().map(|parameter| parameter.c_type.to_string())).join(", ");
    format!("{result}({})", if list.is_empty() { "void" } else { &list })
}

/// Given C expressions that should be true under both headers, each with a label, lists the labels of the false ones.
fn refuted(claims: &[(String, String)], flags: &[&str]) -> Vec<String> {
    let checks = String::from_iter(claims.iter().map(|(claim, label)| format!("  if (!({claim})) puts({label:?});\n")));
    let source = format!(
        "#include <cuda.h>\n#include <cuda_runtime_api.h>\n#include <stdio.h>\n\
         #define QUOTED(name) #name\n#define EXPANDED(name) QUOTED(name)\n\
         int main(void) {{\n{checks}}}\n"
    );
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::write(folder.path().join("claims.c"), source).unwrap();
    run(host_compiler("cc").current_dir(&folder).args(flags).args(["claims.c", "-o", "claims"]));
    run(&mut Command::new(folder.path().join("claims"))).stdout.lines().map(String::from).collect()
}

/// The symbols of the CUDA functions that a header declares.
fn declared(header: &str, flags: &[&str]) -> BTreeSet<String> {
    let text = preprocessed(header, flags);
    let names = text.split('(').map(last_name);
    names.filter(|name| name.trim_start_matches('_').starts_with("cu")).map(String::from).collect()
}

/// The identifier with which `text` ends.
fn last_name(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}
