//! Finding the CPU device, which comes with ptxkit and not with the loader.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ptxkit_cuapi::SelectError;

/// ptxkit knows best where its driver is, and unpacks it if it is new.
pub fn find() -> Result<PathBuf, SelectError> {
    let neighbour = std::env::current_exe().ok().map(|loader| loader.with_file_name("ptxkit"));
    let mut answers = neighbour.into_iter().chain(["ptxkit".into()]).filter_map(|ptxkit| ask(&ptxkit));
    answers.next().or_else(last_unpacked).ok_or_else(|| {
        SelectError::CpuDriverMissing(
            "it comes with ptxkit, and none was found beside ptxkit-loader or on PATH; install ptxkit, or run on a \
             machine with an NVIDIA GPU"
                .to_owned(),
        )
    })
}

fn ask(ptxkit: &Path) -> Option<PathBuf> {
    let answer = Command::new(ptxkit).arg("cpu-driver").stdin(Stdio::null()).stderr(Stdio::inherit()).output().ok()?;
    let line = answer.stdout.strip_suffix(b"\n").filter(|_| answer.status.success())?;
    Some(OsStr::from_bytes(line).into())
}

/// That of a ptxkit which has been run from some other place. Built programs rely on this link too.
fn last_unpacked() -> Option<PathBuf> {
    let runtime = dirs::data_dir()?.join("ptxkit/lib/libcudart.so.12").canonicalize().ok()?;
    Some(runtime.with_file_name("cpu/libcuda.so.1"))
}
