//! Copies and fills.
//!
//! The caller of each entry point vouches for the host memory that it names; the driver checks device memory.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::abi::{Address, Copy2d, Copy2dSide, Direction};
use ptxkit_cuapi::{Driver, Error, Result, Status, Stream};

use crate::call::in_context;
use crate::registry;

/// `cudaMemcpyKind`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
struct Kind(c_uint);

impl Kind {
    const HOST_TO_HOST: Self = Self(0);
    const HOST_TO_DEVICE: Self = Self(1);
    const DEVICE_TO_HOST: Self = Self(2);
    const DEVICE_TO_DEVICE: Self = Self(3);
    const DEFAULT: Self = Self(4);

    fn direction(self) -> Result<Direction> {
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

/// Defines a call's synchronous and asynchronous entry points from one body, which sees `stream` as an option.
macro_rules! both_forms {
    ($(
        $name:ident, $async_name:ident($($parameter:ident: $type:ty),*) |$driver:ident, $stream:ident| $body:block
    )*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> Status {
            let $stream = None;
            in_context(|$driver| $body)
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $async_name($($parameter: $type,)* stream: Stream) -> Status {
            let $stream = Some(stream);
            in_context(|$driver| $body)
        }
    )*};
}

both_forms! {
    cudaMemcpy, cudaMemcpyAsync(to: Address, from: Address, size: usize, kind: Kind) |driver, stream| {
        let direction = kind.direction()?;
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemcpy2D, cudaMemcpy2DAsync(
        to: Address, to_pitch: usize, from: Address, from_pitch: usize, width: usize, height: usize, kind: Kind
    ) |driver, stream| {
        let (from_type, to_type) = kind.direction()?.memory_types();
        if width > to_pitch || width > from_pitch {
            return Err(Error::INVALID_PITCH_VALUE);
        }
        let (from, to) = (Copy2dSide::new(from_type, from, from_pitch), Copy2dSide::new(to_type, to, to_pitch));
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[width, height], || unsafe { driver.copy_rows(&Copy2d { from, to, width, height }, stream) })
    }

    cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync(
        symbol: usize, from: Address, size: usize, offset: usize, kind: Kind
    ) |driver, stream| {
        let to = address_in(driver, symbol, offset, size)?;
        let direction = kind.symbol_direction(Kind::HOST_TO_DEVICE)?;
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync(
        to: Address, symbol: usize, size: usize, offset: usize, kind: Kind
    ) |driver, stream| {
        let from = address_in(driver, symbol, offset, size)?;
        let direction = kind.symbol_direction(Kind::DEVICE_TO_HOST)?;
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemset, cudaMemsetAsync(to: Address, byte: c_int, size: usize) |driver, stream| {
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[size], || unsafe { driver.fill(to, byte as u8, size, stream) })
    }

    cudaMemset2D, cudaMemset2DAsync(
        to: Address, pitch: usize, byte: c_int, width: usize, height: usize
    ) |driver, stream| {
        // SAFETY: the caller vouches for its memory.
        unless_empty(&[width, height], || unsafe { driver.fill_rows(to, pitch, byte as u8, [width, height], stream) })
    }
}

/// A transfer of nothing succeeds whatever its pointers are, since `cudaMalloc` of nothing gives null.
fn unless_empty(sizes: &[usize], transfer: impl FnOnce() -> Result<()>) -> Result<()> {
    if sizes.contains(&0) { Ok(()) } else { transfer() }
}

/// The address of `size` bytes at `offset` in a variable. A GPU would let an overrun reach the next variable.
fn address_in(driver: &Driver, symbol: usize, offset: usize, size: usize) -> Result<Address> {
    let (start, capacity) = registry::variable(driver, symbol)?;
    let fits = offset.checked_add(size).is_some_and(|end| end <= capacity);
    if fits { Ok(start + offset as Address) } else { Err(Error::INVALID_VALUE) }
}
