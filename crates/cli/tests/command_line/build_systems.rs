//! A project that knows only nvcc, built by CMake. The manual's commands build it with Make too.

use crate::{Project, finish};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sums");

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
