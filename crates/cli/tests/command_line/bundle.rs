//! Built programs, away from the ptxkit that built them.

use std::fs;
use std::path::PathBuf;

use crate::{Finished, KERNEL_PROGRAM, Project, finish};

const OFFLOAD: &str = r#"#include <omp.h>
#include <stdio.h>
int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  printf("%d\n", on_host);
}"#;

/// With a data folder of its own, which borrows the toolchain.
fn project() -> Project {
    let project = Project::new();
    fs::create_dir_all(project.path("data/ptxkit")).unwrap();
    let toolchain = ptxkit_toolchain::data_dir().unwrap().join("toolchain");
    std::os::unix::fs::symlink(toolchain, project.path("data/ptxkit/toolchain")).unwrap();
    project
}

fn ptxkit(project: &Project, line: &str) -> Finished {
    finish(project.ptxkit_command(line).env("XDG_DATA_HOME", project.path("data")))
}

#[test]
fn a_bundle_of_each_kind_of_program_runs_with_nothing_else() {
    let project = project();
    project.write("k.cu", KERNEL_PROGRAM).write("o.c", OFFLOAD).write("w.c", "int main(int count) { return count; }");
    for line in ["cc -DVALUE=5 k.cu -o k", "cc -fopenmp o.c -o o", "cc --target=nvptx64-nvidia-cuda -w w.c -o w"] {
        ptxkit(&project, line).succeeds();
    }
    ptxkit(&project, "bundle k k.cu -o app").fails(1, "cannot bundle k.cu: it is neither");
    ptxkit(&project, "bundle k -o data").fails(1, "name a new or empty folder");
    ptxkit(&project, "bundle k o w -o app").succeeds();
    assert!(project.path("app/lib/libomp.so.5").exists() && !project.path("app/lib/libcuda.so.1").exists());

    fs::remove_dir_all(project.path("data")).unwrap();
    fs::rename(project.path("app"), project.path("moved")).unwrap();
    project.start("k").fails(127, "libcudart.so.12");
    let start = |name: &str| {
        let mut command = project.command(project.path(name));
        finish(command.args(["a", "b"]).env("XDG_DATA_HOME", project.path("elsewhere")))
    };
    assert_eq!([start("moved/k").succeeds(), start("moved/o").succeeds()], ["15\n", "0\n"]);
    assert_eq!(start("moved/w").status, Some(3));
}

#[test]
fn a_program_outlives_the_runtime_that_it_was_built_with() {
    let project = project();
    project.write("k.cu", KERNEL_PROGRAM);
    ptxkit(&project, "cc -DVALUE=5 k.cu").succeeds();

    // What an upgrade leaves, once it has removed the older build's folder.
    let driver = PathBuf::from(ptxkit(&project, "cpu-driver").succeeds().trim_end());
    let (old, new) = (driver.ancestors().nth(3).unwrap(), project.path("data/ptxkit/runtime/newer"));
    let link = project.path("data/ptxkit/lib/libcudart.so.12");
    fs::rename(old, &new).unwrap();
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(new.join("lib/libcudart.so.12"), link).unwrap();
    let mut command = project.command(project.path("a.out"));
    assert_eq!(finish(command.env("PTXKIT_CACHE", project.path("empty"))).succeeds(), "15\n");
}
