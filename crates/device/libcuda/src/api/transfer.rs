//! Copies and fills.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::memory_type::{DEVICE, HOST};
use ptxkit_cuda_abi::{Address, Copy2d, Copy2dSide, Copy3d, Direction, Status, require};
use ptxkit_driver::{Array, Fill, Handle, Location, Stream};

use crate::call::with_driver;
use crate::pointers::{given, items};

/// `CUmemcpyAttributes`.
#[repr(C)]
pub struct CopyAttributes {
    /// When the source may be read: in stream order, during the call, or at any time.
    source_order: c_uint,
    hints: [Location; 2],
    flags: c_uint,
}

/// Defines the synchronous and asynchronous forms of a call, from what it is to copy or to fill.
macro_rules! both_forms {
    ($($name:ident, $async_name:ident($($parameter:ident: $type:ty),*) => $run:ident($work:expr);)*) => {$(
        pub unsafe fn $name($($parameter: $type),*) -> Status {
            // SAFETY: the caller passes valid host memory.
            unsafe { $run($work, None) }
        }

        pub unsafe fn $async_name($($parameter: $type,)* stream: Handle<Stream>) -> Status {
            // SAFETY: the caller passes valid host memory.
            unsafe { $run($work, Some(stream)) }
        }
    )*};
}

both_forms! {
    cuMemcpy, cuMemcpyAsync(to: Address, from: Address, size: usize)
        => copy(Some(Copy3d::linear(to, from, size, Direction::Inferred)));
    cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2(to: Address, from: Address, size: usize)
        => copy(Some(Copy3d::linear(to, from, size, Direction::HostToDevice)));
    cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2(to: Address, from: Address, size: usize)
        => copy(Some(Copy3d::linear(to, from, size, Direction::DeviceToHost)));
    cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2(to: Address, from: Address, size: usize)
        => copy(Some(Copy3d::linear(to, from, size, Direction::DeviceToDevice)));
    cuMemcpy2D_v2, cuMemcpy2DAsync_v2(rows: Option<&Copy2d>) => copy(rows.map(|&rows| rows.into()));
    cuMemcpy3D_v2, cuMemcpy3DAsync_v2(slices: Option<&Copy3d>) => copy(slices.copied());
    cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2(to: Handle<Array>, offset: usize, from: Address, size: usize)
        => copy(row(in_array(to, offset), Copy2dSide::new(HOST, from, size), size));
    cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2(to: Address, from: Handle<Array>, offset: usize, size: usize)
        => copy(row(Copy2dSide::new(HOST, to, size), in_array(from, offset), size));

    cuMemsetD8_v2, cuMemsetD8Async(to: Address, value: u8, count: usize) => fill(rows_of(value, to, 0, count, 1));
    cuMemsetD16_v2, cuMemsetD16Async(to: Address, value: u16, count: usize) => fill(rows_of(value, to, 0, count, 1));
    cuMemsetD32_v2, cuMemsetD32Async(to: Address, value: u32, count: usize) => fill(rows_of(value, to, 0, count, 1));
    cuMemsetD2D8_v2, cuMemsetD2D8Async(to: Address, pitch: usize, value: u8, count: usize, height: usize)
        => fill(rows_of(value, to, pitch, count, height));
    cuMemsetD2D16_v2, cuMemsetD2D16Async(to: Address, pitch: usize, value: u16, count: usize, height: usize)
        => fill(rows_of(value, to, pitch, count, height));
    cuMemsetD2D32_v2, cuMemsetD2D32Async(to: Address, pitch: usize, value: u32, count: usize, height: usize)
        => fill(rows_of(value, to, pitch, count, height));
}

pub unsafe fn cuMemcpy2DUnaligned_v2(rows: Option<&Copy2d>) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cuMemcpy2D_v2(rows) }
}

pub unsafe fn cuMemcpyBatchAsync(
    to: *const Address,
    from: *const Address,
    sizes: *const usize,
    count: usize,
    attributes: *const CopyAttributes,
    starts: *const usize,
    attribute_count: usize,
    faulty: Out<usize>,
    stream: Handle<Stream>,
) -> Status {
    const DURING_CALL: c_uint = 2;
    faulty.fill_if_wanted(usize::MAX);
    with_driver(|driver| {
        // SAFETY: the caller's arrays have that many items.
        let (to, from, sizes) = unsafe { (items(to, count)?, items(from, count)?, items(sizes, count)?) };
        // SAFETY: as above.
        let (attributes, starts) = unsafe { (items(attributes, attribute_count)?, items(starts, attribute_count)?) };
        require(starts.first() == Some(&0) && starts.iter().chain([&count]).is_sorted_by(|one, next| one < next))?;
        require(
            attributes.iter().all(|it| (1..=3).contains(&it.source_order)) && !driver.stream(stream)?.is_default(),
        )?;
        for index in 0..count {
            let copy = Copy3d::linear(to[index], from[index], sizes[index], Direction::Inferred);
            // SAFETY: the caller passes valid host memory.
            unsafe { driver.copy(&copy, Some(stream)) }.inspect_err(|_| faulty.fill_if_wanted(index))?;
        }
        // Ordinary host memory has been read by now, whatever the order.
        let order_of = |index| attributes[starts.partition_point(|&start| start <= index) - 1].source_order;
        let is_unread = |index: usize| order_of(index) == DURING_CALL && driver.allocation_at(from[index]).is_some();
        if (0..count).any(is_unread) { driver.stream(stream)?.synchronize() } else { Ok(()) }
    })
}

pub unsafe fn cuMemcpyBatchAsync_v2(
    to: *const Address,
    from: *const Address,
    sizes: *const usize,
    count: usize,
    attributes: *const CopyAttributes,
    starts: *const usize,
    attribute_count: usize,
    stream: Handle<Stream>,
) -> Status {
    // SAFETY: the two have one contract, and the result that is not wanted is null.
    unsafe {
        let faulty = Out::new(std::ptr::null_mut());
        cuMemcpyBatchAsync(to, from, sizes, count, attributes, starts, attribute_count, faulty, stream)
    }
}

pub unsafe fn cuMemcpyDtoA_v2(to: Handle<Array>, offset: usize, from: Address, size: usize) -> Status {
    // SAFETY: the copy names no host memory.
    unsafe { copy(row(in_array(to, offset), Copy2dSide::new(DEVICE, from, size), size), None) }
}

pub unsafe fn cuMemcpyAtoD_v2(to: Address, from: Handle<Array>, offset: usize, size: usize) -> Status {
    // SAFETY: the copy names no host memory.
    unsafe { copy(row(Copy2dSide::new(DEVICE, to, size), in_array(from, offset), size), None) }
}

pub unsafe fn cuMemcpyAtoA_v2(
    to: Handle<Array>,
    to_offset: usize,
    from: Handle<Array>,
    from_offset: usize,
    size: usize,
) -> Status {
    let (to, from) = (in_array(to, to_offset), in_array(from, from_offset));
    // SAFETY: the copy names no host memory.
    unsafe { copy(row(to, from, size), None) }
}

/// A place in the first row of an array, which a copy's description names by the number of its handle.
fn in_array(array: Handle<Array>, offset: usize) -> Copy2dSide {
    // SAFETY: a handle is a transparent wrapper of its number.
    Copy2dSide::of_array(unsafe { std::mem::transmute::<Handle<Array>, usize>(array) }, offset, 0)
}

fn row(to: Copy2dSide, from: Copy2dSide, width: usize) -> Option<Copy3d> {
    Some(Copy2d { from, to, width, height: 1 }.into())
}

fn rows_of<T: Into<c_uint>>(element: T, to: Address, pitch: usize, count: usize, height: usize) -> Fill {
    Fill { to, pitch, value: element.into(), element_size: size_of::<T>() as c_uint, count, height }
}

/// # Safety
/// Whatever ordinary host memory the copy names is valid.
unsafe fn copy(copy: Option<Copy3d>, stream: Option<Handle<Stream>>) -> Status {
    // SAFETY: the contract above.
    with_driver(|driver| unsafe { driver.copy(&given(copy)?, stream) })
}

/// # Safety
/// The host leaves the destination alone until the fill is done.
unsafe fn fill(fill: Fill, stream: Option<Handle<Stream>>) -> Status {
    with_driver(|driver| driver.fill(fill, stream))
}
