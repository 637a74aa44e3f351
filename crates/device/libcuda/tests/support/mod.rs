//! Builds C and C++ programs against ptxkit's headers and the libraries that cargo has just built.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A folder that is laid out as an installation is: the runtime at the top, and the driver in `cpu`.
pub struct Install(TempDir);

/// What a program printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

pub const DRIVER: &str = "cpu/libcuda.so.1";

impl Install {
    pub fn with_driver() -> Self {
        let install = Self(TempDir::with_prefix_in("install ", env!("CARGO_TARGET_TMPDIR")).unwrap());
        install.add("libcuda.so", DRIVER);
        install
    }

    /// Puts in one of cargo's libraries, which it leaves beside the tests.
    pub fn add(&self, built_name: &str, name: &str) {
        std::fs::hard_link(std::env::current_exe().unwrap().with_file_name(built_name), self.path(name)).unwrap();
    }

    /// The path of a file in the installation. Its folder exists.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Compiles a file of `tests/programs` to `output`. Libraries are named by their place in the installation.
    pub fn build(&self, source: &str, output: &str, flags: &[&str]) {
        let mut compiler = host_compiler(if source.ends_with(".cpp") { "c++" } else { "cc" });
        compiler.current_dir(self.0.path()).arg(in_crate("tests/programs").join(source)).args(flags);
        run(compiler.arg("-pthread").arg("-o").arg(self.path(output)));
    }

    /// A command for a built program that finds libraries in `library_folders` and inherits no other setting.
    pub fn command(&self, program: &str, library_folders: &[&str]) -> Command {
        let search_path = std::env::join_paths(library_folders.iter().map(|folder| self.0.path().join(folder)));
        let mut command = Command::new(self.path(program));
        command.current_dir(self.0.path()).env_clear().env("LD_LIBRARY_PATH", search_path.unwrap());
        // The engines have tests of their own, and this one needs neither a compiler nor a cache.
        command.env("PTXKIT_ENGINE", "interpreter");
        command
    }
}

pub fn host_compiler(name: impl AsRef<OsStr>) -> Command {
    let mut compiler = Command::new(name);
    compiler.args(["-Wall", "-Wextra", "-Werror", "-I"]).arg(in_crate("../../../sysroot/include"));
    compiler.arg("-I").arg(in_crate("../../device/libcuda/tests/programs"));
    compiler
}

/// Runs a command that must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> Printed {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}\n{stdout}{stderr}", output.status);
    Printed { stdout, stderr }
}

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
