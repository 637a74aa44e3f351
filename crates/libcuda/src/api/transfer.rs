//! Copies and fills.

use std::ffi::c_uint;

use ptxkit_cpu::{Copy3d, Fill, Handle, Stream};
use ptxkit_cuapi::abi::{Address, Copy2d, Copy2dSide, Direction};
use ptxkit_cuapi::{Error, Status};

use crate::call::with_driver;

macro_rules! linear_copies {
    ($($name:ident, $async_name:ident: $direction:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(to: Address, from: Address, size: usize) -> Status {
            // SAFETY: the caller vouches for its host memory.
            unsafe { copy(Some(&one_row(to, from, size, Direction::$direction)), None) }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $async_name(to: Address, from: Address, size: usize, stream: Handle<Stream>) -> Status {
            // SAFETY: the caller vouches for its host memory.
            unsafe { copy(Some(&one_row(to, from, size, Direction::$direction)), Some(stream)) }
        }
    )*};
}

linear_copies! {
    cuMemcpy, cuMemcpyAsync: Inferred;
    cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2: HostToDevice;
    cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2: DeviceToHost;
    cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2: DeviceToDevice;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpy2D_v2(rows: Option<&Copy2d>) -> Status {
    // SAFETY: the caller vouches for its host memory.
    unsafe { copy(rows, None) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpy2DUnaligned_v2(rows: Option<&Copy2d>) -> Status {
    // SAFETY: the caller vouches for its host memory.
    unsafe { copy(rows, None) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpy2DAsync_v2(rows: Option<&Copy2d>, stream: Handle<Stream>) -> Status {
    // SAFETY: the caller vouches for its host memory.
    unsafe { copy(rows, Some(stream)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpy3D_v2(slices: Option<&Copy3d>) -> Status {
    // SAFETY: the caller vouches for its host memory.
    with_driver(|driver| unsafe { driver.copy_slices(slices.ok_or(Error::INVALID_VALUE)?) })
}

macro_rules! linear_fills {
    ($($name:ident, $async_name:ident: $element:ty;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(to: Address, element: $element, count: usize) -> Status {
            with_driver(|driver| driver.fill(Fill { to, pitch: 0, element, count, height: 1 }, None))
        }

        #[unsafe(no_mangle)]
        extern "C" fn $async_name(to: Address, element: $element, count: usize, stream: Handle<Stream>) -> Status {
            with_driver(|driver| driver.fill(Fill { to, pitch: 0, element, count, height: 1 }, Some(stream)))
        }
    )*};
}

linear_fills! {
    cuMemsetD8_v2, cuMemsetD8Async: u8;
    cuMemsetD16_v2, cuMemsetD16Async: u16;
    cuMemsetD32_v2, cuMemsetD32Async: c_uint;
}

#[unsafe(no_mangle)]
extern "C" fn cuMemsetD2D8_v2(to: Address, pitch: usize, element: u8, count: usize, height: usize) -> Status {
    with_driver(|driver| driver.fill(Fill { to, pitch, element, count, height }, None))
}

#[unsafe(no_mangle)]
extern "C" fn cuMemsetD2D8Async(
    to: Address,
    pitch: usize,
    element: u8,
    count: usize,
    height: usize,
    stream: Handle<Stream>,
) -> Status {
    with_driver(|driver| driver.fill(Fill { to, pitch, element, count, height }, Some(stream)))
}

fn one_row(to: Address, from: Address, width: usize, direction: Direction) -> Copy2d {
    let (from_type, to_type) = direction.memory_types();
    Copy2d { from: Copy2dSide::new(from_type, from, 0), to: Copy2dSide::new(to_type, to, 0), width, height: 1 }
}

/// # Safety
/// Whatever ordinary host memory the copy names is valid.
unsafe fn copy(rows: Option<&Copy2d>, stream: Option<Handle<Stream>>) -> Status {
    // SAFETY: the contract above.
    with_driver(|driver| unsafe { driver.copy(rows.ok_or(Error::INVALID_VALUE)?, stream) })
}
