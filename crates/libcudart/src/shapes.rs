//! How the runtime describes a copy, and the same as the driver wants it.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::abi::{Address, Copy2dSide, Copy3d, Copy3dSide, Direction, memory_type};
use ptxkit_cuapi::boundary::say;
use ptxkit_cuapi::{Driver, Error, Result};

use crate::{context, registry};

/// `cudaMemcpyKind`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Kind(c_uint);

impl Kind {
    const HOST_TO_HOST: Self = Self(0);
    const HOST_TO_DEVICE: Self = Self(1);
    const DEVICE_TO_HOST: Self = Self(2);
    const DEVICE_TO_DEVICE: Self = Self(3);
    const DEFAULT: Self = Self(4);

    pub fn direction(self) -> Result<Direction> {
        match self {
            Self::HOST_TO_DEVICE => Ok(Direction::HostToDevice),
            Self::DEVICE_TO_HOST => Ok(Direction::DeviceToHost),
            Self::DEVICE_TO_DEVICE => Ok(Direction::DeviceToDevice),
            Self::HOST_TO_HOST | Self::DEFAULT => Ok(Direction::Inferred),
            _ => Err(Error::INVALID_MEMCPY_DIRECTION),
        }
    }

    /// For a copy that has a variable at one end. `with_host` is the one way in which the host may take part.
    fn symbol_direction(self, with_host: Self) -> Result<Direction> {
        let is_possible = [with_host, Self::DEVICE_TO_DEVICE, Self::DEFAULT].contains(&self);
        if is_possible { self.direction() } else { Err(Error::INVALID_MEMCPY_DIRECTION) }
    }
}

/// `cudaPitchedPtr`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pitched {
    pub start: Address,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

/// `cudaExtent`. With no array in play, the width is in bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Extent {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

/// `cudaMemcpy3DParms`.
#[repr(C)]
pub struct Slices {
    from: End,
    to: End,
    extent: Extent,
    kind: Kind,
}

/// `cudaMemcpy3DPeerParms`.
#[repr(C)]
pub struct PeerSlices {
    from: End,
    from_device: c_int,
    to: End,
    to_device: c_int,
    extent: Extent,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct End {
    array: usize,
    position: [usize; 3],
    memory: Pitched,
}

impl Slices {
    pub fn for_driver(&self) -> Result<Copy3d> {
        let ((from_type, to_type), Extent { width, height, depth }) =
            (self.kind.direction()?.memory_types(), self.extent);
        let (from, to) = (self.from.for_driver(from_type, self.extent)?, self.to.for_driver(to_type, self.extent)?);
        Ok(Copy3d { from, to, width, height, depth })
    }
}

impl From<Copy3d> for Slices {
    fn from(Copy3d { from, to, width, height, depth }: Copy3d) -> Self {
        let end = |side: Copy3dSide| End {
            array: side.array,
            position: [side.x, side.y, side.z],
            memory: Pitched { start: side.base(), pitch: side.pitch, width, height: side.height },
        };
        let kind = match (from.memory_type, to.memory_type) {
            (memory_type::HOST, memory_type::DEVICE) => Kind::HOST_TO_DEVICE,
            (memory_type::DEVICE, memory_type::HOST) => Kind::DEVICE_TO_HOST,
            (memory_type::DEVICE, memory_type::DEVICE) => Kind::DEVICE_TO_DEVICE,
            _ => Kind::DEFAULT,
        };
        Self { from: end(from), to: end(to), extent: Extent { width, height, depth }, kind }
    }
}

impl PeerSlices {
    pub fn for_driver(&self, driver: &Driver) -> Result<Copy3d> {
        let Self { from, from_device, to, to_device, extent } = *self;
        let mut copy = Slices { from, to, extent, kind: Kind::DEVICE_TO_DEVICE }.for_driver()?;
        copy.from.context = context::primary(driver, driver.device(from_device)?)?;
        copy.to.context = context::primary(driver, driver.device(to_device)?)?;
        Ok(copy)
    }
}

impl End {
    fn for_driver(self, memory_type: c_uint, extent: Extent) -> Result<Copy3dSide> {
        let Self { array, position: [x, y, z], memory } = self;
        if array != 0 {
            say("CUDA arrays are not supported");
            return Err(Error::NOT_SUPPORTED);
        }
        let is_one_row = extent.height <= 1 && extent.depth <= 1 && y == 0 && z == 0;
        if extent.width > memory.pitch && !is_one_row {
            return Err(Error::INVALID_PITCH_VALUE);
        }
        let rows = Copy2dSide::new(memory_type, memory.start, memory.pitch.max(extent.width));
        Ok(Copy3dSide { x, y, z, height: memory.height, ..rows.into() })
    }
}

/// Where a copy to a variable goes, and which way.
pub fn into_variable(
    driver: &Driver,
    symbol: usize,
    size: usize,
    offset: usize,
    kind: Kind,
) -> Result<(Address, Direction)> {
    Ok((address_in(driver, symbol, offset, size)?, kind.symbol_direction(Kind::HOST_TO_DEVICE)?))
}

/// Where a copy from a variable starts, and which way it goes.
pub fn out_of_variable(
    driver: &Driver,
    symbol: usize,
    size: usize,
    offset: usize,
    kind: Kind,
) -> Result<(Address, Direction)> {
    Ok((address_in(driver, symbol, offset, size)?, kind.symbol_direction(Kind::DEVICE_TO_HOST)?))
}

/// The address of `size` bytes at `offset` in a variable. A GPU would let an overrun reach the next variable.
fn address_in(driver: &Driver, symbol: usize, offset: usize, size: usize) -> Result<Address> {
    let (start, capacity) = registry::variable(driver, symbol)?;
    let fits = offset.checked_add(size).is_some_and(|end| end <= capacity);
    if fits { Ok(start + offset as Address) } else { Err(Error::INVALID_VALUE) }
}
