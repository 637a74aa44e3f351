//! A project that knows only nvcc, built by CMake and by Make.

use crate::{Project, finish};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/nvcc_project");

/// CMake cannot build in a folder with a `#` in its name.
fn plain_project() -> Project {
    Project(tempfile::Builder::new().prefix("a project").tempdir().unwrap())
}

#[test]
fn cmake_builds_tests_and_installs_an_unchanged_project() {
    let project = plain_project();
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
fn make_takes_ptxkit_for_nvcc() {
    let project = plain_project();
    let variables = [format!("NVCC='{}' cc", env!("CARGO_BIN_EXE_ptxkit")), format!("VPATH={SOURCES}")];
    finish(project.command("make").args(["-f", &format!("{SOURCES}/Makefile")]).args(variables)).succeeds();
    assert_eq!(project.start("sums").succeeds(), "ok\n");
}
