//! `ptxkit-loader` as a user calls it, on small images of each kind. The CPU device is that of the `ptxkit` beside it.

mod gcc;
mod llvm;
mod package;
mod rpc_client;
mod starting;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const LOADER: &str = env!("CARGO_BIN_EXE_ptxkit-loader");
const HEADER: &str = ".version 7.3\n.target sm_75\n.address_size 64\n";

/// A working folder with a file `image` in it.
struct Folder(TempDir);

#[derive(Debug)]
struct Finished {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(image: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("a loader's test").tempdir().unwrap());
        fs::write(folder.path("image"), image).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(LOADER);
        command.current_dir(&self.0).env("PTXKIT_DEVICE", "cpu").env("PTXKIT_ENGINE", "interpreter");
        command
            .env("PTXKIT_VERIFY", "1")
            .env_remove("PTXKIT_LOG")
            .env_remove("PTXKIT_CPU_ARCH")
            .args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) -> Finished {
        finish(&mut self.command(line))
    }
}

fn finish(command: &mut Command) -> Finished {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Finished { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
}

impl Finished {
    #[track_caller]
    fn exits(&self, status: i32, stdout: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (Some(status), stdout, ""));
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) -> &Self {
        assert!(self.status == Some(status) && self.stderr.contains(message), "no {status} and `{message}`: {self:#?}");
        self
    }
}
