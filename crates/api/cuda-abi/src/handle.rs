//! The driver's handles, as a client holds them.
//!
//! Handles are plain copies of the driver's, because the runtimes pass them to and from C. Only the driver or a C
//! caller can make one. So using a handle is safe, and it is destroying one that is `unsafe`: NVIDIA's driver does
//! not define what a stale handle does.

use std::ffi::c_int;

use crate::constants::HOST_ORDINAL;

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
    /// `CUlibrary`.
    Library(usize);
    /// `CUkernel`.
    Kernel(usize);
    /// `CUlinkState`.
    Linker(usize);
    /// `CUmemoryPool`.
    Pool(usize);
    /// `CUarray`.
    Array(usize);
    /// `CUmipmappedArray`.
    MipmappedArray(usize);
    /// `CUgraph`.
    Graph(usize);
    /// `CUgraphNode`.
    Node(usize);
    /// `CUgraphExec`.
    Executable(usize);
    /// `CUuserObject`.
    UserObject(usize);
}

impl Device {
    /// The host, where a call takes it in place of a device.
    pub const HOST: Self = Self(HOST_ORDINAL);

    pub fn ordinal(self) -> c_int {
        self.0
    }
}

/// Converts the handles that the API's structures hold as numbers.
macro_rules! held_as_numbers {
    ($($name:ident),*) => {$(
        impl $name {
            /// The handle as C has it.
            pub fn address(self) -> usize {
                self.0
            }

            /// # Safety
            /// The driver or a C caller gave `address` as a handle of this type.
            pub unsafe fn from_address(address: usize) -> Self {
                Self(address)
            }
        }
    )*};
}

held_as_numbers!(Context, Stream, Array, MipmappedArray, Function, Kernel);
