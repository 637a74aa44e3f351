//! How the runtime describes a copy, and the same as the driver wants it.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{
    Address, Array, Copy2dSide, Copy3d, Copy3dSide, Direction, Error, FromC, Result, memory_type, require,
};

use crate::textures::{shape_of, texel_bytes};
use crate::{bind, context};

/// `cudaMemcpyKind`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind(c_uint);

impl FromC<c_uint> for Kind {
    unsafe fn from_c(kind: c_uint) -> Self {
        Self(kind)
    }
}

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

    /// The end of a copy into an array that is not the array.
    pub fn source(self, start: Address, pitch: usize) -> Result<Copy2dSide> {
        Ok(Copy2dSide::new(self.with_device(Self::HOST_TO_DEVICE)?.memory_types().0, start, pitch))
    }

    /// The end of a copy out of an array that is not the array.
    pub fn destination(self, start: Address, pitch: usize) -> Result<Copy2dSide> {
        Ok(Copy2dSide::new(self.with_device(Self::DEVICE_TO_HOST)?.memory_types().1, start, pitch))
    }

    /// For a copy that has an array or a variable at one end. `with_host` is how the host may take part.
    fn with_device(self, with_host: Self) -> Result<Direction> {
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
    pub fn for_driver(&self, driver: &Driver) -> Result<Copy3d> {
        let ((from_type, to_type), Extent { width, height, depth }) =
            (self.kind.direction()?.memory_types(), self.extent);
        let unit = unit_of(driver, [self.from.array, self.to.array])?;
        let bytes = Extent { width: width.saturating_mul(unit), height, depth };
        let (from, to) = (self.from.for_driver(from_type, bytes, unit)?, self.to.for_driver(to_type, bytes, unit)?);
        Ok(Copy3d { from, to, width: bytes.width, height, depth })
    }

    pub fn of(driver: &Driver, Copy3d { from, to, width, height, depth }: Copy3d) -> Result<Self> {
        let array_of = |side: Copy3dSide| if side.memory_type == memory_type::ARRAY { side.array } else { 0 };
        let unit = unit_of(driver, [from, to].map(array_of))?;
        let end = |side: Copy3dSide| End {
            array: array_of(side),
            position: [if array_of(side) == 0 { side.x } else { side.x / unit }, side.y, side.z],
            memory: Pitched { start: side.base(), pitch: side.pitch, width, height: side.height },
        };
        let kind = match (from.memory_type, to.memory_type) {
            (memory_type::UNIFIED, _) | (_, memory_type::UNIFIED) => Kind::DEFAULT,
            (memory_type::HOST, memory_type::HOST) => Kind::HOST_TO_HOST,
            (memory_type::HOST, _) => Kind::HOST_TO_DEVICE,
            (_, memory_type::HOST) => Kind::DEVICE_TO_HOST,
            _ => Kind::DEVICE_TO_DEVICE,
        };
        Ok(Self { from: end(from), to: end(to), extent: Extent { width: width / unit, height, depth }, kind })
    }
}

impl PeerSlices {
    pub fn for_driver(&self, driver: &Driver) -> Result<Copy3d> {
        let Self { from, from_device, to, to_device, extent } = *self;
        let mut copy = Slices { from, to, extent, kind: Kind::DEVICE_TO_DEVICE }.for_driver(driver)?;
        copy.from.context = context::primary(driver, driver.device(from_device)?)?;
        copy.to.context = context::primary(driver, driver.device(to_device)?)?;
        Ok(copy)
    }
}

impl End {
    /// The extent is in bytes, and `unit` is the size of an array's texel.
    fn for_driver(self, memory_type: c_uint, extent: Extent, unit: usize) -> Result<Copy3dSide> {
        let Self { array, position: [x, y, z], memory } = self;
        if array != 0 {
            require(memory.start == 0)?;
            return Ok(Copy3dSide { z, ..Copy2dSide::of_array(array, x.saturating_mul(unit), y).into() });
        }
        let is_one_row = extent.height <= 1 && extent.depth <= 1 && y == 0 && z == 0;
        if extent.width > memory.pitch && !is_one_row {
            return Err(Error::INVALID_PITCH_VALUE);
        }
        let rows = Copy2dSide::new(memory_type, memory.start, memory.pitch.max(extent.width));
        Ok(Copy3dSide { x, y, z, height: memory.height, ..rows.into() })
    }
}

/// What a copy counts its width in: the texels of its arrays, which are all of one size, or else bytes.
fn unit_of(driver: &Driver, arrays: [usize; 2]) -> Result<usize> {
    // SAFETY: the program or the driver gave each as an array's handle.
    let format = |array| shape_of(driver, unsafe { Array::from_address(array) }).map(|shape| shape.format);
    let texel = |array| (array != 0).then(|| texel_bytes(format(array)?)).transpose();
    let (from, to) = (texel(arrays[0])?, texel(arrays[1])?);
    require(from.zip(to).is_none_or(|(from, to)| from == to)).map(|()| from.or(to).unwrap_or(1))
}

/// Where a copy to a variable goes, and which way.
pub fn into_variable(
    driver: &Driver,
    symbol: usize,
    size: usize,
    offset: usize,
    kind: Kind,
) -> Result<(Address, Direction)> {
    Ok((address_in(driver, symbol, offset, size)?, kind.with_device(Kind::HOST_TO_DEVICE)?))
}

/// Where a copy from a variable starts, and which way it goes.
pub fn out_of_variable(
    driver: &Driver,
    symbol: usize,
    size: usize,
    offset: usize,
    kind: Kind,
) -> Result<(Address, Direction)> {
    Ok((address_in(driver, symbol, offset, size)?, kind.with_device(Kind::DEVICE_TO_HOST)?))
}

/// The address of `size` bytes at `offset` in a variable. A GPU would let an overrun reach the next variable.
fn address_in(driver: &Driver, symbol: usize, offset: usize, size: usize) -> Result<Address> {
    let (start, capacity) = bind::variable(driver, symbol)?;
    let fits = offset.checked_add(size).is_some_and(|end| end <= capacity);
    if fits { Ok(start + offset as Address) } else { Err(Error::INVALID_VALUE) }
}
