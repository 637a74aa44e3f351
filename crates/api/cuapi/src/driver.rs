//! A loaded driver, with a safe method for each call that can have one.
//!
//! As in the C API, most calls act on the context that is current on the calling thread.

mod context;
mod device;
mod fault;
pub(crate) mod link;
pub(crate) mod memory;
mod module;
mod stream;

use std::ffi::c_int;

use ptxkit_cuda_abi::Result;

use crate::symbols::Symbols;

/// An initialised driver. Its library stays loaded for the life of the process.
pub struct Driver {
    pub(crate) symbols: Symbols,
    /// Found at once, since a later look-up could wait for a constructor that holds the dynamic loader's lock.
    pub(crate) is_ours: bool,
}

impl Driver {
    /// The driver's functions as C has them, for a call that has no method here.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The newest CUDA that the driver supports, as 1000 × major + 10 × minor.
    pub fn version(&self) -> Result<c_int> {
        returned(|version| self.symbols.safe().cuDriverGetVersion(version))
    }
}

/// The value that `call` gives through its pointer.
fn returned<T: Default>(call: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// The text at the start of a buffer that the driver wrote to.
fn text_in(buffer: &[u8]) -> String {
    String::from_utf8_lossy(buffer.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
