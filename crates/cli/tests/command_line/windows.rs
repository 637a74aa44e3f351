//! Objects for Windows hosts. They are linked with empty functions in place of a runtime, and read, but not run.

use std::collections::BTreeMap;
use std::process::Command;

use ptxkit_toolchain::{Clang, Component};

use crate::{Project, finish};

const MSVC: &str = "--target=x86_64-pc-windows-msvc";
const MINGW: &str = "--target=x86_64-w64-mingw32";

/// Each of these templates gives the same code for every `N`.
const TEMPLATES: &str = "
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif
template <int N> __global__ void mark(int *cell) { *cell = 1; }
template <int N> __attribute__((noinline)) void ordinary(volatile int *cell) { *cell = 1; }
";
const MAIN: &str = "#include \"templates.h\"
void other(int *cell);
int *cell;
int main() { mark<0><<<1, 1>>>(cell); mark<1><<<1, 1>>>(cell); ordinary<0>(cell); ordinary<1>(cell); other(cell); }
";
const OTHER: &str = "#include \"templates.h\"
void other(int *cell) { mark<0><<<1, 1>>>(cell); }
";

/// All that an object may ask of a runtime and a C library. MinGW's `main` calls `__main`.
const RUNTIME: &str = "__cudaPopCallConfiguration __cudaPushCallConfiguration __cudaRegisterFatBinary \
    __cudaRegisterFatBinaryEnd __cudaRegisterFunction __cudaUnregisterFatBinary cudaLaunchKernel atexit __main";

/// The toolchain's lld, with the variables that it needs to start.
fn lld_link(project: &Project) -> Command {
    let clang = Clang::find().unwrap();
    let mut command = project.command(clang.locate(Component::Lld).unwrap());
    command.args(["-flavor", "link"]).envs(clang.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

fn two_files(extension: &str) -> Project {
    let project = Project::new();
    let functions =
        RUNTIME.split_whitespace().zip(1..).map(|(name, at)| format!("int {name}(void) {{ return {at}; }}\n"));
    project.write("runtime.c", &String::from_iter(functions)).write("templates.h", TEMPLATES);
    project.write(&format!("main.{extension}"), MAIN).write(&format!("other.{extension}"), OTHER);
    project
}

/// Links with folding, and gives the address of each public symbol.
fn link(project: &Project, flags: &str) -> BTreeMap<String, String> {
    let common = "/nodefaultlib /entry:main /subsystem:console /opt:ref /opt:icf /map:app.map /out:app.exe";
    finish(lld_link(project).args(common.split(' ').chain(flags.split(' ')))).succeeds();
    let symbol = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [place, name, address, _] if place.contains(':') => Some((name.to_owned(), address.to_owned())),
        _ => None,
    };
    project.read("app.map").split("Static symbols").next().unwrap().lines().filter_map(symbol).collect()
}

/// The addresses of the functions that have `part` in their names.
fn addresses<'a>(symbols: &'a BTreeMap<String, String>, part: &str) -> Vec<&'a String> {
    let is_function = |name: &&String| name.contains(part) && !name.ends_with(".id");
    symbols.keys().filter(is_function).map(|name| &symbols[name]).collect()
}

#[test]
fn folding_keeps_kernels_apart_and_joins_ordinary_functions() {
    for extension in ["cu", "hip"] {
        let project = two_files(extension);
        for level in ["-O0", "-O2"] {
            project.ptxkit(&format!("cc -c {MSVC} {level} main.{extension} other.{extension} runtime.c")).succeeds();
            let symbols = link(&project, "main.o other.o runtime.o");
            let (kernels, ordinary) = (addresses(&symbols, "mark"), addresses(&symbols, "ordinary"));
            assert!(matches!(kernels[..], [one, other] if one != other), "{extension} {level}: {symbols:?}");
            assert!(matches!(ordinary[..], [one, other] if one == other), "{extension} {level}: {symbols:?}");
        }
    }
}

#[test]
fn mingws_objects_link_and_inspect_reads_them() {
    let project = two_files("hip");
    project.ptxkit(&format!("cc -c {MINGW} -O2 main.hip other.hip runtime.c")).succeeds();
    let symbols = link(&project, "/lldmingw main.o other.o runtime.o");
    assert!(matches!(addresses(&symbols, "mark")[..], [one, other] if one != other), "{symbols:?}");

    finish(lld_link(&project).args(["/lib", "/out:parts.lib", "main.o", "other.o"])).succeeds();
    for (file, count) in [("other.o", 1), ("parts.lib", 2), ("app.exe", 2), ("runtime.o", 0)] {
        let listing = project.ptxkit(&format!("inspect {file}"));
        assert_eq!(listing.succeeds().matches("kernel void mark<0>(int*)").count(), count, "{}", listing.stdout);
    }
    let object = std::fs::read(project.path("other.o")).unwrap();
    std::fs::write(project.path("cut.o"), &object[..object.len() / 2]).unwrap();
    project.ptxkit("inspect cut.o").fails(1, "not a whole COFF file");
}

#[test]
fn relocatable_code_gets_its_device_link() {
    let project = two_files("cu");
    project.ptxkit(&format!("cc -dc {MSVC} main.cu other.cu runtime.c")).succeeds();
    project.ptxkit(&format!("cc -dlink {MSVC} main.o other.o -o device.o")).succeeds();
    link(&project, "main.o other.o device.o runtime.o");
    assert_eq!(project.ptxkit("inspect device.o").succeeds().matches("kernel void mark<").count(), 2);
}

#[test]
fn kernels_are_registered_before_static_objects_are_made() {
    let project = Project::new();
    project.write("a.cu", "__global__ void k() {}\nstruct Early { Early() { k<<<1, 1>>>(); } } early;\n");
    for (target, early_list) in [(MSVC, ".CRT$XCA00100"), (MINGW, ".ctors.65435")] {
        project.ptxkit(&format!("cc -c {target} a.cu")).succeeds();
        let listed = finish(project.command("objdump").args(["-r", "-j", early_list, "a.o"]));
        assert!(listed.succeeds().contains("__cuda_module_ctor"), "{}", listed.stdout);
    }
}

#[test]
fn both_sides_have_windows_types_and_its_assert() {
    let project = Project::new();
    project.write(
        "a.cu",
        "#include <vector>
         struct Bits { char low : 1; int high : 1; };
         static_assert(sizeof(long) == 4 && sizeof(wchar_t) == 2 && sizeof(Bits) == 8);
         // MSVC's ABI alone leaves the padding of a base unused.
         struct Base { int first; char second; Base(); };
         struct Derived : Base { char last; };
         static_assert(sizeof(Derived) == SIZE);
         __global__ void k(long *cell, float x) { assert(cell); *cell = __shfl_sync(~0u, lroundf(expf(x)), 0); }
         void start(std::vector<long> &cells) { k<<<1, 1>>>(cells.data(), 1); }",
    );
    for (target, flags) in [(MSVC, "-DSIZE=12"), (MSVC, "-DSIZE=12 -D_UNICODE"), (MINGW, "-DSIZE=8")] {
        project.ptxkit(&format!("cc -c {target} {flags} -Wall -Werror a.cu")).succeeds();
    }
}

#[test]
fn what_cannot_work_there_is_refused() {
    let project = Project::new();
    project.write("managed.cu", "__managed__ int cell;\n");
    project.ptxkit(&format!("cc -c {MSVC} managed.cu")).fails(1, "which is not for Windows");
    project.ptxkit("cc -c --target=aarch64-pc-windows-msvc managed.cu").fails(1, "there are no C and C++ headers");
}
