//! Runs a whole program on a device: its constructors, `main` on a grid of threads, and its destructors.
//!
//! Three toolchains make such images, and each has its own way to start one and to reach the host. They are told apart
//! by their symbols.

mod ending;
mod gcc;
mod image;
mod limits;
mod llvm;
mod own;
mod phases;
mod serving;
mod session;
mod settings;

use std::convert::Infallible;
use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use ptxkit_cuapi::Driver;

pub use crate::image::Image;
use crate::session::Session;
pub use crate::settings::Settings;

/// The status when the program could not be started, as with `env` and `timeout`.
pub const NOT_STARTED: u8 = 125;

/// Makes this process the program, as `exec` does: it returns only if the program cannot be started, and otherwise
/// exits with its status. A program may end while its kernel still runs, and no driver can stop a kernel.
///
/// `arguments` is the whole of `argv`, the program's name included. The environment is this process's.
pub fn run(image: &Image, arguments: &[OsString], settings: &Settings, driver: &Driver) -> Result<Infallible> {
    let start = || {
        let session = Session::open(image, settings, driver)?;
        ending::die_with_closed_pipes();
        if session.has_variable(own::MARK) {
            own::run(&session, arguments)
        } else if session.has_kernel(llvm::MARK)? {
            llvm::run(&session, image, arguments)
        } else if session.has_kernel(gcc::MARK)? {
            gcc::run(&session, arguments)
        } else {
            bail!(
                "it is not a whole program: it has none of `__ptxkit_image_version` (ptxkit), `_start` (LLVM libc) and \
                 `__main` (GCC); link one with `ptxkit cc --target=nvptx64-nvidia-cuda`"
            )
        }
    };
    start().with_context(|| format!("cannot run {}", image.path().display()))
}
