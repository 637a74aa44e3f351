//! Makes the thread's context ready for a call, and finds kernels and variables in it.

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Context, Function, Result, loads_eagerly};

use crate::context::{ensure_current, key_of};
use crate::{managed, registry};

/// Makes a live context current, with the managed variables mapped and, if loading is eager, every binary loaded.
pub fn context(driver: &Driver) -> Result<Context> {
    let context = ensure_current(driver)?;
    managed::map_if_needed(driver)?;
    if loads_eagerly() {
        registry::load_all(driver, key_of(driver, context)?);
    }
    Ok(context)
}

/// The kernel behind a host stub, in the thread's context.
pub fn function(driver: &Driver, stub: usize) -> Result<Function> {
    registry::function(driver, key_of(driver, context(driver)?)?, stub)
}

/// The address and size of the variable behind a host shadow, in the thread's context.
pub fn variable(driver: &Driver, shadow: usize) -> Result<(Address, usize)> {
    registry::variable(driver, key_of(driver, context(driver)?)?, shadow)
}
