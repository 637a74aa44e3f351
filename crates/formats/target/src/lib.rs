//! The architectures, PTX ISA versions, triples, device limits and system calls that ptxkit knows.
#![forbid(unsafe_code)]

mod arch;
mod isa;
pub mod limits;
pub mod system_calls;
mod triple;

pub use arch::{Arch, UnknownArch, Variant};
pub use isa::{BadIsaVersion, CudaVersion, IsaVersion};
pub use triple::{UnknownHost, device_triple};

/// The triple of device code for a 64-bit host.
pub const DEVICE_TRIPLE: &str = "nvptx64-nvidia-cuda";
