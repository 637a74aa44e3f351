//! Building whole programs. `loading` has running them.

use crate::{Project, finish};

const CC: &str = "cc --target=nvptx64-nvidia-cuda";

const MAIN: &str = r#"
#include <math.h>
#include <stdio.h>
#include "part.h"
int main(int count, char **words) { printf("%g %s\n", pow(part(), count), words[count - 1]); }
"#;

const ANNOUNCER: &str = r#"
#include <stdio.h>
__attribute__((constructor)) static void announce(void) { puts("linked"); }
"#;

fn project() -> Project {
    let project = Project::new();
    project.write("main.c", MAIN).write("part.h", "int part(void);").write("unasked.c", ANNOUNCER);
    project.write("part.cpp", "extern \"C\" int part() { return VALUE; }");
    project
}

#[test]
fn objects_and_archives_link_as_with_any_c_compiler() {
    let project = project();
    let make_library = |value: u32| {
        project.ptxkit(&format!("{CC} -c -O2 -g -DVALUE={value} part.cpp unasked.c")).succeeds();
        finish(project.command("ar").args(["rcs", "libparts.a", "part.o", "unasked.o"])).succeeds();
    };
    make_library(3);
    project.ptxkit(&format!("{CC} -c -MD -MP main.c -o main.c.obj")).succeeds();
    assert!(project.read("main.c.d").starts_with("main.c.obj: main.c"));
    assert!(project.read("main.c.d").contains("part.h:"));

    project.ptxkit(&format!("{CC} main.c.obj -L. -lparts -lm -lc -static -Wl,--gc-sections,-z,now -o app")).succeeds();
    assert_eq!(project.ptxkit("run app --threads=2 -- x").succeeds(), "9 x\n9 x\n");
    let whole = "run main.c.obj -Wl,--whole-archive libparts.a -Wl,--no-whole-archive -- y";
    assert_eq!(project.ptxkit(whole).succeeds(), "linked\n9 y\n");

    let cached = "run main.c -L. -lparts -- z";
    assert_eq!(project.ptxkit(cached).succeeds(), "9 z\n");
    assert!(finish(project.ptxkit_command(cached).env("PTXKIT_LOG", "1")).stderr.contains("is up to date"));
    make_library(4);
    assert_eq!(project.ptxkit(cached).succeeds(), "16 z\n");
}

#[test]
fn the_stages_write_ptx_for_the_architecture_that_is_named() {
    let project = project();
    let ptx = project.ptxkit(&format!("{CC} -S -march=sm_61 main.c -o -"));
    assert!(ptx.succeeds().contains(".target sm_61") && ptx.stdout.contains(".loc"), "{}", ptx.stdout);
    assert!(project.ptxkit(&format!("{CC} -E -DVALUE=__NVPTX__ part.cpp")).succeeds().contains("return 1;"));

    // Objects tell the link their architecture, which the library's must not raise.
    project.ptxkit(&format!("{CC} -c -arch=sm_61 unasked.c")).succeeds();
    let jobs = project.ptxkit(&format!("{CC} -### unasked.o"));
    assert!(jobs.stderr.contains("C library for sm_61") && !project.path("a.out").exists(), "{}", jobs.stderr);
    project.ptxkit(&format!("{CC} -arch=sm_61,sm_70 main.c")).fails(1, "is for one architecture");
}

#[test]
fn cmake_finds_what_it_asks_the_compiler() {
    let project = Project::new();
    project.write("probe.c", r#"char size[] = {'I', 'N', 'F', 'O', ':', 's', '[', '0' + sizeof(long), ']', 0};"#);
    project.ptxkit(&format!("{CC} -c probe.c")).succeeds();
    project.ptxkit(&format!("{CC} -nostdlib probe.o")).succeeds();
    assert!(["probe.o", "a.out"].iter().all(|file| project.read(file).contains("INFO:s[8]")));
    assert!(project.ptxkit(&format!("{CC} --version")).succeeds().contains("clang version"));
}

#[test]
fn a_failed_build_names_its_cause() {
    let project = project();
    project.ptxkit(&format!("{CC} main.c")).fails(1, "undefined symbol `part`\n  used by `main` in main.c");
    project.ptxkit(&format!("{CC} -nostdlib unasked.c")).fails(1, "undefined symbol `puts`");
    project.ptxkit(&format!("{CC} main.c -lparts")).fails(1, "cannot find -lparts");
    project.ptxkit(&format!("{CC} main.c -Wl,--wrap=part")).fails(1, "(--wrap=part)");
    project.ptxkit("cc -c unasked.c").succeeds();
    project.ptxkit(&format!("{CC} unasked.o")).fails(1, "unasked.o: this is an ELF file");

    project.write("crash.c", "#pragma clang __debug llvm_fatal_error\n");
    let crash = project.ptxkit(&format!("{CC} -c crash.c"));
    crash.fails(1, "into PTX: #pragma clang __debug llvm_fatal_error");
    assert_eq!(crash.stderr.lines().count(), 1, "{}", crash.stderr);
}
