//! A loaded driver and its handles.
//!
//! Handles are plain copies of the driver's, because the runtimes pass them to and from C. Only the driver or a C
//! caller can make one. So using a handle is safe, and it is destroying one that is `unsafe`: NVIDIA's driver does
//! not define what a stale handle does.
//!
//! As in the C API, most calls act on the context that is current on the calling thread.

mod context;
mod device;
mod fault;
mod link;
mod memory;
mod module;
mod stream;

use std::ffi::c_int;

pub use link::CompilerOptions;
pub use memory::PointerInfo;
pub use module::LoadFailure;

use crate::Result;
use crate::symbols::Symbols;

/// An initialised driver. Its library stays loaded for the life of the process.
pub struct Driver {
    pub(crate) symbols: Symbols,
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($raw:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name($raw);
    )*};
}

handles! {
    /// `CUdevice`.
    Device(c_int);
    /// `CUcontext`.
    Context(usize);
    /// `CUmodule`.
    Module(usize);
    /// `CUfunction`.
    Function(usize);
    /// `CUstream`. The default value is the default stream.
    Stream(usize);
    /// `CUevent`.
    Event(usize);
}

impl Driver {
    /// The newest CUDA that the driver supports, as 1000 × major + 10 × minor.
    pub fn version(&self) -> Result<c_int> {
        returned(|version| self.symbols.cuDriverGetVersion(version))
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
