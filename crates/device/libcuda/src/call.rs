//! What surrounds every entry point: the process's driver, and a guard against panics.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use ptxkit_cuda_abi::boundary::{contain_panic, say};
use ptxkit_cuda_abi::{Error, Result, Status};
use ptxkit_driver::{Config, Driver, Tool};
use ptxkit_findings::{FOUND, Settings};

/// The process's driver. It is never dropped: static objects may use it, and exit does not wait for running kernels.
static DRIVER: OnceLock<Result<Driver>> = OnceLock::new();
/// Whether this process was forked after `cuInit`. It then has none of the driver's threads, so it may not use them.
static IS_FORKED_CHILD: AtomicBool = AtomicBool::new(false);

/// Runs a call that works before `cuInit`.
pub fn plain(body: impl FnOnce() -> Result<()>) -> Status {
    contain_panic(body).into()
}

pub fn fail(error: Error) -> Status {
    error.into()
}

pub fn with_driver(body: impl FnOnce(&'static Driver) -> Result<()>) -> Status {
    plain(|| body(driver()?))
}

pub fn initialize() -> Result<()> {
    DRIVER.get_or_init(start).as_ref().map_err(|error| *error)?;
    driver().map(drop)
}

fn driver() -> Result<&'static Driver> {
    if ptxkit_driver::is_in_stream_work() {
        return Err(Error::NOT_PERMITTED);
    }
    match DRIVER.get() {
        Some(Ok(driver)) if !IS_FORKED_CHILD.load(Ordering::Relaxed) => Ok(driver),
        _ => Err(Error::NOT_INITIALIZED),
    }
}

fn start() -> Result<Driver> {
    extern "C" fn note_fork() {
        IS_FORKED_CHILD.store(true, Ordering::Relaxed);
    }
    ptxkit_toolchain::init_logging();
    let config = Config::from_environment().inspect_err(|error| say(error)).map_err(|_| Error::INVALID_VALUE)?;
    if config.boards.is_empty() {
        say("CUDA_VISIBLE_DEVICES names none of the devices that PTXKIT_CPU_DEVICES asks for");
        return Err(Error::NO_DEVICE);
    }
    // SAFETY: the handler only stores to an atomic, and the library is never unmapped.
    if unsafe { libc::pthread_atfork(None, None, Some(note_fork)) } != 0 {
        return Err(Error::OUT_OF_MEMORY);
    }
    let checks = Settings::from_environment().inspect_err(|error| say(error)).map_err(|_| Error::INVALID_VALUE)?;
    Ok(Driver::new(config, checks.map(ptxkit_check::start)))
}

/// The driver's tool, whatever thread asks.
pub fn tool() -> Option<&'static dyn Tool> {
    DRIVER.get()?.as_ref().ok()?.tool()
}

/// Runs after the program's own destructors, which may still use the device.
#[used]
// SAFETY: the section is for pointers to such functions.
#[unsafe(link_section = ".fini_array")]
static AT_END: extern "C" fn() = finish_tool;

extern "C" fn finish_tool() {
    let Some(tool) = tool() else { return };
    // A kernel that the program has not waited for is checked all the same.
    let ended_well = driver().is_ok_and(Driver::finish_all_work);
    if tool.finish(ended_well) {
        // SAFETY: neither has preconditions, and nothing else changes the status of an `exit` that is under way.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(FOUND.into());
        }
    }
}
