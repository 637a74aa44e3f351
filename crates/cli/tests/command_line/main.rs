//! `ptxkit cc`, `run` and `setup` as a user calls them. All but the tests of `setup` need the toolchain.

mod arch;
mod build_systems;
mod bundle;
mod c_library;
mod cache;
mod cc;
mod checking;
mod device_code;
mod dialect;
mod doctor;
mod exec;
mod flags;
mod headers;
mod hip;
mod host_libraries;
mod linking;
mod loading;
mod manual;
mod math;
mod mishaps;
mod mpi;
mod openmp;
mod openmp_runtime;
mod relocatable;
mod run;
mod setup;
mod strictness;
mod whole_programs;
mod windows;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// Prints what a kernel computes from `VALUE`, which the test defines.
const KERNEL_PROGRAM: &str = r#"
#include <cstdio>
__global__ void triple(int *cell) { *cell = 3 * VALUE; }
int main() {
  int *cell;
  cudaMallocManaged(&cell, sizeof *cell);
  triple<<<1, 1>>>(cell);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%d\n", *cell);
}
"#;

/// A working folder, with a name that needs quoting everywhere.
struct Project(TempDir);

/// A finished command.
struct Finished {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("it's a $projéct #").tempdir().unwrap())
    }

    /// CMake cannot build in a folder with a `#` in its name.
    fn plain() -> Self {
        Self(tempfile::Builder::new().prefix("a project").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn write_script(&self, name: &str, body: &str) {
        self.write(name, &format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        // One cache for all tests, so that the math library is built once. Entries differ by working folder.
        command.current_dir(&self.0).env("PTXKIT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("command-line"));
        command
            .env("PTXKIT_DEVICE", "cpu")
            .env("PTXKIT_VERIFY", "1")
            .env_remove("PTXKIT_LOG")
            .env_remove("PTXKIT_ARCH")
            .env_remove("PTXKIT_CPU_ARCH");
        command
    }

    /// `line` is split at spaces.
    fn ptxkit_command(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_ptxkit"));
        command.args(line.split_whitespace());
        command
    }

    fn ptxkit(&self, line: &str) -> Finished {
        finish(&mut self.ptxkit_command(line))
    }

    fn start(&self, program: &str) -> Finished {
        finish(&mut self.command(self.path(program)))
    }
}

fn finish(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Finished {
    /// The standard output.
    #[track_caller]
    fn succeeds(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        &self.stdout
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(self.stderr.contains(message), "no `{message}` in:\n{}", self.stderr);
    }
}
