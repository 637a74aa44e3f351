//! Makes the thread's context ready for a call, and finds kernels and variables in it.

use std::mem::MaybeUninit;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Context, Error, Function, Kernel, Result, loads_eagerly};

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

/// The kernel behind a host stub, in the thread's context. A `cudaKernel_t` may stand in the stub's place.
pub fn function(driver: &Driver, stub: usize) -> Result<Function> {
    match registry::function(driver, key_of(driver, context(driver)?)?, stub) {
        Err(Error::INVALID_DEVICE_FUNCTION) if may_be_handle(stub) => {
            if let Some(stub) = stub_behind(stub) {
                return function(driver, stub);
            }
            let mut function = Function::default();
            // SAFETY: the caller passes a stub or a kernel's handle, and this is no stub.
            match unsafe { driver.symbols().cuKernelGetFunction(&mut function, Kernel::from_address(stub)) } {
                Err(Error::INVALID_HANDLE | Error::INVALID_VALUE | Error::CALL_REQUIRES_NEWER_DRIVER) => {
                    Err(Error::INVALID_DEVICE_FUNCTION)
                }
                result => result.map(|()| function),
            }
        }
        result => result,
    }
}

/// The stub for which `cudaGetKernel` has given this handle, if it has.
pub fn stub_behind(kernel: usize) -> Option<usize> {
    // SAFETY: the value is only compared.
    registry::stub_of(unsafe { Function::from_address(kernel) }).ok()
}

/// The address and size of the variable behind a host shadow, in the thread's context.
pub fn variable(driver: &Driver, shadow: usize) -> Result<(Address, usize)> {
    registry::variable(driver, key_of(driver, context(driver)?)?, shadow)
}

/// A driver may crash on what is not its handle, such as a host function that has been mistaken for a kernel.
fn may_be_handle(address: usize) -> bool {
    let mut file = MaybeUninit::uninit();
    // SAFETY: `dladdr` takes any address, and `file` is writable.
    address != 0 && unsafe { libc::dladdr(std::ptr::without_provenance(address), file.as_mut_ptr()) } == 0
}
