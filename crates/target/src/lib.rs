//! The one table of architectures, PTX ISA versions, triples and device limits. No other crate spells these out.
#![forbid(unsafe_code)]

mod arch;
mod isa;
pub mod limits;

pub use arch::{Arch, UnknownArch, Variant};
pub use isa::{BadIsaVersion, IsaVersion};

/// The triple of device code for a 64-bit host.
pub const DEVICE_TRIPLE: &str = "nvptx64-nvidia-cuda";
