//! Writes a command's result where the user asked for it.

use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fs_err as fs;

/// A file is replaced in one step, so that a failure leaves the older one whole. `-` is stdout, and a device or a pipe
/// is written to. `mode` is subject to the umask.
pub fn write_output(destination: &Path, mut contents: impl Read, mode: u32) -> io::Result<()> {
    if destination == Path::new("-") {
        return io::copy(&mut contents, &mut io::stdout().lock()).map(drop);
    }
    if destination.starts_with("/dev") && !destination.starts_with("/dev/shm")
        || destination.metadata().is_ok_and(|existing| !existing.is_file())
    {
        return io::copy(&mut contents, &mut fs::OpenOptions::new().append(true).open(destination)?).map(drop);
    }
    // A symbolic link stays one.
    let destination = destination.canonicalize().unwrap_or_else(|_| destination.to_owned());
    let folder = destination.parent().unwrap_or(&destination);
    let mut copy =
        tempfile::Builder::new().prefix(".ptxkit-").permissions(PermissionsExt::from_mode(mode)).tempfile_in(folder)?;
    io::copy(&mut contents, &mut copy)?;
    copy.persist(destination)?;
    Ok(())
}
