//! `ptxkit ld` and `ptxkit inspect`. The linker's own rules are tested in its crate.

use std::fs;

use crate::{Project, finish};

const HEADER: &str = ".version 7.8\n.target sm_75\n.address_size 64\n";

/// `main.ptx` calls `f`, which `one/libf.a` and `two.a` both have.
fn project() -> Project {
    let project = Project::new();
    let kernel = ".visible .entry _Z4fillPf4Pair(.param .u64 out, .param .align 4 .b8 pair[8]) { call f; }";
    project.write("main.ptx", &format!("{HEADER}.extern .func f();\n{kernel}\n"));
    for (archive, marker) in [("one/libf.a", 1), ("two.a", 2)] {
        let constructor = ".visible .const .u64 __init_array_object_f_1f_101 = f;";
        project.write("one/f.o", &format!("{HEADER}.visible .func f() {{ pmevent {marker}; }}\n{constructor}\n"));
        finish(project.command("ar").args(["rc", archive, "one/f.o"])).succeeds();
    }
    project
}

#[test]
fn the_first_archive_on_the_line_supplies_a_symbol() {
    let project = project();
    project.ptxkit("ld -L absent -Lone main.ptx -lf two.a -l f").succeeds();
    assert!(project.read("a.out").contains("pmevent 1"));
    assert!(project.ptxkit("ld -o - -Lone two.a -lf main.ptx").succeeds().contains("pmevent 2"));
    assert!(project.ptxkit("ld -o - -u f two.a").succeeds().contains("pmevent 2"));
}

#[test]
fn a_large_input_is_read_whole() {
    let project = project();
    project.write("large.ptx", &format!("{HEADER}{}.visible .func f() {{ pmevent 3; }}", "\n".repeat(3 << 20)));
    assert!(project.ptxkit("ld -o - main.ptx large.ptx").succeeds().contains("pmevent 3"));
}

#[test]
fn a_failed_link_leaves_no_output_and_keeps_an_older_one() {
    let project = project();
    project.write("old.ptx", "older");
    let before = fs::read_dir(project.path("")).unwrap().count();
    let undefined = "undefined symbol `f`\n  used by `fill(float*, Pair)` in main.ptx";
    project.ptxkit("ld -o new.ptx main.ptx").fails(1, undefined);
    project.ptxkit("ld -o old.ptx main.ptx one/f.o one/f.o").fails(1, "duplicate symbol `f`");
    project.ptxkit("ld -o old.ptx main.ptx -Lone -lg").fails(1, "cannot find -lg");
    project.ptxkit("ld -o old.ptx absent.ptx").fails(1, "absent.ptx");
    project.ptxkit("ld -o main.ptx ./main.ptx two.a").fails(1, "both an input and the output");
    project.ptxkit("ld -o absent/new.ptx main.ptx two.a").fails(1, "cannot write absent/new.ptx");
    assert_eq!(project.read("old.ptx"), "older");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), before);
}

#[test]
fn inspect_lists_kernels_parameters_and_constructors() {
    let project = project();
    project.ptxkit("ld -o linked.ptx main.ptx two.a").succeeds();
    let expected = "\
linked.ptx:
  PTX 7.8 for sm_75, 64-bit
    kernel fill(float*, Pair)
      symbol _Z4fillPf4Pair
      parameter 0: .u64, size 8, alignment 8
      parameter 1: .b8 array, size 8, alignment 4
    constructor f, priority 101
";
    assert_eq!(project.ptxkit("inspect linked.ptx").succeeds(), expected);
    assert!(project.ptxkit("inspect two.a").succeeds().starts_with("two.a(f.o):\n  PTX 7.8"));
    project.write("notes.txt", "hello").ptxkit("inspect notes.txt").fails(1, "not valid PTX");
}

#[test]
fn inspect_finds_the_images_in_host_files() {
    let project = Project::new();
    project.write("k.cu", "__global__ void store(int *cell) { *cell = 1; }").write("main.c", "int main(void) {}");
    project.ptxkit("cc -c -Xcompiler -fPIC --offload-arch=sm_70 --offload-arch=sm_80 k.cu main.c").succeeds();
    project.ptxkit("cc k.o main.o -o program").succeeds();
    project.ptxkit("cc -shared k.o -o libk.so").succeeds();
    finish(project.command("ar").args(["rc", "libk.a", "main.o", "k.o"])).succeeds();
    for file in ["k.o", "libk.a", "libk.so", "program"] {
        let listing = project.ptxkit(&format!("inspect {file}")).succeeds().to_owned();
        assert!(listing.contains("for sm_70") && listing.contains("for sm_80"), "{listing}");
        assert_eq!(listing.matches("kernel store(int*)").count(), 2, "{listing}");
    }
    assert_eq!(project.ptxkit("inspect main.o").succeeds(), "main.o: no device code\n");
    fs::write(project.path("cut.o"), &fs::read(project.path("k.o")).unwrap()[..200]).unwrap();
    project.ptxkit("inspect cut.o").fails(1, "not a whole ELF file");
}
