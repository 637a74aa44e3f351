//! Images that GCC has built with `-mmainkernel`. One kernel does everything, and prints through the driver.

use std::convert::Infallible;
use std::ffi::{CStr, OsString, c_int};

use anyhow::Result;

use crate::ending::Ending;
use crate::session::Session;

pub const MARK: &CStr = c"__main";
/// As with `nvptx-run`, for a program that ends without storing a status.
const NO_STATUS: c_int = 255;

pub fn run(session: &Session<'_>, arguments: &[OsString]) -> Result<Infallible> {
    let main = session.kernel(MARK, session.shape)?;
    let argv = session.upload_strings(arguments)?;
    let status = session.upload(&NO_STATUS.to_le_bytes())?;
    session.run_unattended(&main, &[status, argv.count, argv.table])?;
    Ending::Exit(c_int::from_le_bytes(session.read(status)?)).end_process()
}
