//! The functions that only pass their arguments to one of the driver's. The build script writes them from the table.

#![expect(clippy::undocumented_unsafe_blocks, reason = "each has the contract of the function that it calls")]

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Device, Function, Result, Status, c_types as c};

use crate::bind;
use crate::call::{in_context, with_driver};

include!(concat!(env!("OUT_DIR"), "/forwarders.rs"));

/// A runtime's argument that can be passed where the driver takes a `T`.
#[diagnostic::on_unimplemented(message = "a row of functions.table forwards `{Self}` where the driver takes `{T}`")]
trait ForDriver<T> {
    fn for_driver(self, driver: &Driver) -> Result<T>;
}

macro_rules! conversions {
    ($([$($generic:ident)?] $runtime:ty => $driver:ty: |$argument:ident, $context:pat_param| $value:expr;)*) => {$(
        impl<$($generic)?> ForDriver<$driver> for $runtime {
            fn for_driver(self, $context: &Driver) -> Result<$driver> {
                let $argument = self;
                $value
            }
        }
    )*};
}

conversions! {
    [T] T => T: |value, _| Ok(value);
    [] c_uint => u64: |flags, _| Ok(flags.into());
    [] c_int => Device: |ordinal, driver| driver.device(ordinal);
    [] *mut c_int => *mut Device: |ordinal, _| Ok(ordinal.cast());
    [] *const c_void => Function: |stub, driver| bind::function(driver, stub.addr());
    [] *const c_void => Address: |pointer, _| Ok(pointer as Address);
    [] *mut c_void => Address: |pointer, _| Ok(pointer as Address);
    [] *mut c_void => *mut Address: |pointer, _| Ok(pointer.cast());
    [] *mut *mut c_void => *mut Address: |pointer, _| Ok(pointer.cast());
}
