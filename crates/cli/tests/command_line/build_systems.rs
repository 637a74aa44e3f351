//! Projects that know only nvcc, built by CMake, Meson and Make, and ptxkit under ccache.

use std::process::Command;

use crate::{KERNEL_PROGRAM, Project, finish};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sums");
const LIBRARIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects/libraries");
const OFFLOAD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects/offload");

/// A command with the variables that the manual sets for Make and Meson.
pub fn with_toolkit(project: &Project, program: &str) -> Command {
    let home = project.ptxkit("cuda-home").succeeds().trim_end().to_owned();
    let mut command = project.command(program);
    command.env("PATH", format!("{home}/bin:{}", std::env::var("PATH").unwrap())).env("CUDA_HOME", home);
    command
}

#[test]
fn cmake_builds_tests_and_installs_an_unchanged_project() {
    let project = Project::plain();
    let toolchain = format!("-DCMAKE_TOOLCHAIN_FILE={}", project.ptxkit("cmake-toolchain").succeeds().trim_end());
    for arguments in
        [&["-S", SOURCES, "-B", ".", &toolchain][..], &["--build", "."], &["--install", ".", "--prefix", "to"]]
    {
        finish(project.command("cmake").args(arguments)).succeeds();
    }
    assert!(finish(project.command("ctest").env_remove("LD_LIBRARY_PATH")).succeeds().contains("100% tests passed"));
    assert_eq!(project.start("to/bin/sums").succeeds(), "ok\n");
}

#[test]
fn cmake_has_every_target_and_only_a_caller_of_an_absent_library_fails() {
    let project = Project::plain();
    let toolchain = format!("-DCMAKE_TOOLCHAIN_FILE={}", project.ptxkit("cmake-toolchain").succeeds().trim_end());
    let cmake = |arguments: &[&str]| finish(project.command("cmake").args(arguments).env("PTXKIT_ARCH", "cpu"));
    cmake(&["-S", LIBRARIES, "-B", ".", &toolchain]).succeeds();
    cmake(&["--build", "."]).succeeds();
    assert_eq!(project.ptxkit("exec -- ./names_them_all").succeeds(), "1 device\n");
    assert_eq!(project.start("threads").succeeds(), "800 of 1, threads add up to 3\n");
    cmake(&["--build", ".", "--target", "calls_cublas"]).fails(2, "ptxkit has no cuBLAS, which this program calls");
}

#[test]
fn cmake_builds_an_openmp_project_for_the_device() {
    let project = Project::plain();
    let toolchain = format!("-DCMAKE_TOOLCHAIN_FILE={}", project.ptxkit("cmake-toolchain").succeeds().trim_end());
    for arguments in [&["-S", OFFLOAD, "-B", ".", &toolchain, "-DPTXKIT_OPENMP=ON"][..], &["--build", "."]] {
        finish(project.command("cmake").args(arguments)).succeeds();
    }
    assert_eq!(project.start("offload").succeeds(), "285 on the device\n");
}

#[test]
fn meson_finds_the_compiler_and_the_dependency() {
    let project = Project::plain();
    finish(with_toolkit(&project, "meson").args(["setup", "build", LIBRARIES])).succeeds();
    finish(with_toolkit(&project, "ninja").args(["-C", "build"])).succeeds();
    let libraries = project.ptxkit("cuda-home").succeeds().replace('\n', "/lib64");
    let mut linked_by_gcc = project.command(project.path("build/names_only"));
    assert_eq!(finish(linked_by_gcc.env("LD_LIBRARY_PATH", libraries)).succeeds(), "1 device\n");
    assert_eq!(project.start("build/threads").succeeds(), "800 of 1, threads add up to 3\n");
}

#[test]
fn make_finds_the_toolkit_under_cuda_home() {
    let project = Project::plain();
    let mut make = with_toolkit(&project, "make");
    make.args(["-s", "-f", &format!("{LIBRARIES}/Makefile"), &format!("VPATH={LIBRARIES}")]);
    assert_eq!(finish(make.env("NVCC_APPEND_FLAGS", "-O1 -arch=sm_61")).succeeds(), "CUDA 12.9\n");
    assert_eq!(project.start("names_only").succeeds(), "1 device\n");
    assert_eq!(project.start("threads").succeeds(), "750 of 3, threads add up to 3\n");
}

#[test]
fn ccache_serves_an_object_only_while_the_device_code_is_the_same() {
    let region = "#include <stdio.h>\nint main(void) {\n  int cell;\n#pragma omp target map(cell)\n  cell = 3 * VALUE;\n  printf(\"%d\\n\", cell);\n}\n";
    for (file, program, device_macro, flags) in [
        ("k.cu", KERNEL_PROGRAM, "__CUDA_ARCH__ >= 800", &["-arch=sm_70", "-arch=sm_80"][..]),
        ("a.c", region, "defined __NVPTX__", &["-fopenmp"]),
    ] {
        let project = Project::plain();
        let toolkit = project.ptxkit("cmake-toolchain").succeeds().replace("toolchain.cmake\n", "bin/nvcc");
        let compiler = if file == "k.cu" { vec![toolkit.as_str()] } else { vec![env!("CARGO_BIN_EXE_ptxkit"), "cc"] };
        project.write(
            file,
            &format!("#if {device_macro}\n#include \"device.h\"\n#else\n#define VALUE 0\n#endif\n{program}"),
        );
        for (value, hits) in [(1, 0), (1, 1), (2, 1), (1, 2)] {
            let ccache = |words: &[&str]| {
                let mut command = project.command("ccache");
                // Or else ccache would not trust a header that is so new.
                command
                    .env("CCACHE_DIR", project.path("ccache"))
                    .env("CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime");
                finish(command.args(words)).succeeds().to_owned()
            };
            project.write("device.h", &format!("#define VALUE {value}\n"));
            ccache(&[&compiler, flags, &["-c", file, "-o", "object.o"]].concat());
            project.ptxkit("cc object.o").succeeds();
            assert_eq!(project.start("a.out").succeeds(), format!("{}\n", 3 * value), "{file}");
            let statistics = ccache(&["--print-stats"]);
            let counts = statistics.lines().filter_map(|line| line.split_once("_cache_hit\t")?.1.parse::<u32>().ok());
            assert_eq!(counts.sum::<u32>(), hits, "{file}: {statistics}");
        }
    }
}

#[test]
fn preprocessing_covers_both_sides_and_its_output_still_compiles() {
    let project = Project::new();
    project.write("device.h", "int on_device;").write("host.h", "int on_host;");
    project.write(
        "a.c",
        "#ifdef __NVPTX__\n#include \"device.h\"\n#else\n#include \"host.h\"\n#endif\nint main(void) {}\n",
    );
    for flags in ["-M", "-MM", "-M -MF rules.d", "-E -MD -MF rules.d"] {
        let printed = project.write("rules.d", "").ptxkit(&format!("cc -fopenmp {flags} a.c")).succeeds().to_owned();
        let rules = if flags.contains("-MF") { project.read("rules.d") } else { printed };
        assert!(
            rules.starts_with("a.o:") && rules.contains("host.h") && rules.contains("device.h"),
            "{flags}: {rules}"
        );
    }
    project.ptxkit("cc -fopenmp -E a.c -o b.c").succeeds();
    assert!(project.read("b.c").contains("on_device"));
    project.ptxkit("cc b.c").succeeds();
    assert!(!project.ptxkit("cc -fopenmp -E --cuda-host-only a.c").succeeds().contains("on_device"));
}
