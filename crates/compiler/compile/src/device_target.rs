//! What one device pass compiles for.

use std::fmt;

use ptxkit_target::{Arch, DEVICE_TRIPLE, IsaVersion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeviceTarget {
    pub triple: &'static str,
    pub arch: Arch,
    pub isa: IsaVersion,
}

impl DeviceTarget {
    /// LLVM's name for the PTX version.
    pub fn isa_feature(self) -> String {
        format!("+ptx{}{}", self.isa.major, self.isa.minor)
    }
}

impl fmt::Display for DeviceTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, PTX {}", self.triple, self.arch, self.isa)
    }
}

/// Whether `triple` is the device's, in full or cut short as in `-fopenmp-targets=nvptx64`.
pub(crate) fn is_device_triple(triple: &str) -> bool {
    triple.split('-').next() == DEVICE_TRIPLE.split('-').next()
}
