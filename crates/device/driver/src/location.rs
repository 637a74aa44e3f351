//! Where memory is, who may touch it and how it may be shared, as pools and virtual memory both describe them.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Error, HOST_ORDINAL, Result, require};

use crate::Driver;

/// `CUmemAccess_flags`.
pub(crate) mod access {
    pub const NONE: u32 = 0;
    pub const READ: u32 = 1;
    pub const READ_WRITE: u32 = 3;
}

/// `CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR`, the only kind of shareable handle here.
pub(crate) const FILE_DESCRIPTOR: c_uint = 1;

/// `CU_MEM_ALLOCATION_TYPE_PINNED`.
const PINNED: c_uint = 1;

/// `CUmemLocation`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Location {
    pub kind: c_uint,
    pub id: c_int,
}

/// `CUmemAccessDesc`.
#[repr(C)]
pub struct Access {
    pub(crate) location: Location,
    pub(crate) flags: c_uint,
}

/// The fields with which both `CUmemPoolProps` and `CUmemAllocationProp` start.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Placement {
    pub allocation_type: c_uint,
    pub handle_types: c_uint,
    pub location: Location,
}

impl Driver {
    /// The device on which such memory would be.
    pub fn device_for(&self, Placement { allocation_type, handle_types, location }: Placement) -> Result<c_int> {
        require(allocation_type != 0 && (Location::DEVICE..=Location::LAST).contains(&location.kind))?;
        if allocation_type != PINNED || location.kind != Location::DEVICE {
            say("on the CPU device, pools and cuMemCreate give only device memory, and no host or managed memory");
            return Err(Error::NOT_SUPPORTED);
        }
        if handle_types != 0 {
            check_handle_type(handle_types)?;
        }
        self.device_at(location)
    }

    pub(crate) fn device_at(&self, location: Location) -> Result<c_int> {
        require(location.kind == Location::DEVICE).and_then(|()| self.check_device(location.id))
    }
}

impl Location {
    /// `CUmemLocationType`. The kinds that follow, up to [`Self::LAST`], are all on the host.
    pub const DEVICE: c_uint = 1;
    pub const HOST: c_uint = 2;
    pub const HOST_NODE: c_uint = 3;
    pub const LAST: c_uint = 4;

    /// A device, or with [`HOST_ORDINAL`] the host.
    pub fn of_ordinal(id: c_int) -> Self {
        if id == HOST_ORDINAL { Self { kind: Self::HOST, id: 0 } } else { Self { kind: Self::DEVICE, id } }
    }

    pub(crate) fn ordinal(self) -> c_int {
        if self.kind == Self::DEVICE { self.id } else { HOST_ORDINAL }
    }
}

impl Placement {
    pub(crate) fn on_device(id: c_int, handle_types: c_uint) -> Self {
        Self { allocation_type: PINNED, handle_types, location: Location::of_ordinal(id) }
    }
}

pub(crate) fn check_handle_type(handle_type: c_uint) -> Result<()> {
    require(handle_type != 0)?;
    if handle_type != FILE_DESCRIPTOR {
        say(format_args!(
            "the CPU device shares memory by POSIX file descriptors, not by handle type {handle_type:#x}"
        ));
        return Err(Error::NOT_SUPPORTED);
    }
    Ok(())
}
