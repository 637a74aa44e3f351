//! The outside programs that tests start.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The usual time limit. It turns a hang into a failure, and is far above what any case needs.
pub const SECONDS: u32 = 600;
/// The exit status of `timeout` at its limit.
pub(crate) const TIMED_OUT: i32 = 124;

/// A command that runs `program` as every case is run: with a time limit, no input, and the IR verifier on.
pub fn time_limited(program: impl AsRef<OsStr>, seconds: u32) -> Command {
    let mut command = Command::new("timeout");
    command.arg(seconds.to_string()).arg(program).stdin(Stdio::null()).env("PTXKIT_VERIFY", "1");
    command
}

/// NVIDIA's assembler: `PTXAS`, else the one that `make test` has installed, else one on `PATH`.
///
/// # Panics
/// If there is none, so that a test which needs it fails.
pub fn ptxas() -> PathBuf {
    let usual_target = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target");
    let installed = env::var_os("CARGO_TARGET_DIR").map_or(usual_target, PathBuf::from).join("ptxas/ptxas");
    let found = || which::which(installed).or_else(|_| which::which("ptxas")).ok();
    env::var_os("PTXAS").map(PathBuf::from).or_else(found).expect("no ptxas; `make test` installs one, or set PTXAS")
}
