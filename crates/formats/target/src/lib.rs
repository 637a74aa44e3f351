//! The one table of architectures, PTX ISA versions, triples and device limits. No other crate spells these out.
#![forbid(unsafe_code)]

mod arch;
mod isa;
pub mod limits;
pub mod sources;
mod triple;

pub use arch::{Arch, UnknownArch, Variant};
pub use isa::{BadIsaVersion, CudaVersion, IsaVersion};
pub use triple::{UnknownHost, device_triple};

/// The triple of device code for a 64-bit host.
pub const DEVICE_TRIPLE: &str = "nvptx64-nvidia-cuda";
