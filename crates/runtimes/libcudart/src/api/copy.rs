//! Copies and fills.
//!
//! The caller of each entry point keeps the host memory that it names valid; the driver checks device memory.

use std::ffi::c_int;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Array, Copy2d, Copy2dSide, Error, Result, Status, Stream, memory_type, require};

use crate::call::{given, in_context};
use crate::context;
use crate::shapes::{self, Extent, Kind, PeerSlices, Pitched, Slices};
use crate::textures::{shape_of, texel_bytes};

/// Defines a call's synchronous and asynchronous entry points from one body, which sees `stream` as an option.
macro_rules! both_forms {
    ($(
        $name:ident, $async_name:ident($($parameter:ident: $type:ty),*) |$driver:ident, $stream:ident| $body:block
    )*) => {$(
        pub unsafe fn $name($($parameter: $type),*) -> Status {
            let $stream = None::<Stream>;
            in_context(|$driver| $body)
        }

        pub unsafe fn $async_name($($parameter: $type,)* stream: Stream) -> Status {
            let $stream = Some(stream);
            in_context(|$driver| $body)
        }
    )*};
}

both_forms! {
    cudaMemcpy, cudaMemcpyAsync(to: Address, from: Address, size: usize, kind: Kind) |driver, stream| {
        let direction = kind.direction()?;
        // SAFETY: the caller passes valid memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemcpy2D, cudaMemcpy2DAsync(
        to: Address, to_pitch: usize, from: Address, from_pitch: usize, width: usize, height: usize, kind: Kind
    ) |driver, stream| {
        let (from_type, to_type) = kind.direction()?.memory_types();
        let (from, to) = (Copy2dSide::new(from_type, from, from_pitch), Copy2dSide::new(to_type, to, to_pitch));
        // SAFETY: the caller passes valid memory.
        unsafe { copy_rows(driver, Copy2d { from, to, width, height }, stream) }
    }

    cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync(
        to: Array, x: usize, y: usize, from: Address, pitch: usize, width: usize, height: usize, kind: Kind
    ) |driver, stream| {
        let (from, to) = (kind.source(from, pitch)?, Copy2dSide::of_array(to.address(), x, y));
        // SAFETY: the caller passes valid memory.
        unsafe { copy_rows(driver, Copy2d { from, to, width, height }, stream) }
    }

    cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync(
        to: Address, pitch: usize, from: Array, x: usize, y: usize, width: usize, height: usize, kind: Kind
    ) |driver, stream| {
        let (from, to) = (Copy2dSide::of_array(from.address(), x, y), kind.destination(to, pitch)?);
        // SAFETY: the caller passes valid memory.
        unsafe { copy_rows(driver, Copy2d { from, to, width, height }, stream) }
    }

    cudaMemcpyToArray, cudaMemcpyToArrayAsync(
        array: Array, x: usize, y: usize, from: Address, size: usize, kind: Kind
    ) |driver, stream| {
        rectangles(driver, array, [x, y], size)?.try_for_each(|(to, offset, [width, height])| {
            let from = kind.source(from.saturating_add(offset), width)?;
            // SAFETY: the caller passes valid memory.
            unsafe { copy_rows(driver, Copy2d { from, to, width, height }, stream) }
        })
    }

    cudaMemcpyFromArray, cudaMemcpyFromArrayAsync(
        to: Address, array: Array, x: usize, y: usize, size: usize, kind: Kind
    ) |driver, stream| {
        rectangles(driver, array, [x, y], size)?.try_for_each(|(from, offset, [width, height])| {
            let to = kind.destination(to.saturating_add(offset), width)?;
            // SAFETY: the caller passes valid memory.
            unsafe { copy_rows(driver, Copy2d { from, to, width, height }, stream) }
        })
    }

    cudaMemcpy3D, cudaMemcpy3DAsync(slices: Option<&Slices>) |driver, stream| {
        let copy = &given(slices)?.for_driver(driver)?;
        // SAFETY: the caller passes valid memory.
        unless_empty(&[copy.width, copy.height, copy.depth], || unsafe {
            match stream {
                None => driver.symbols().cuMemcpy3D_v2(copy),
                Some(stream) => driver.symbols().cuMemcpy3DAsync_v2(copy, stream),
            }
        })
    }

    cudaMemcpy3DPeer, cudaMemcpy3DPeerAsync(slices: Option<&PeerSlices>) |driver, stream| {
        let copy = &given(slices)?.for_driver(driver)?;
        // SAFETY: the copy names no host memory.
        unless_empty(&[copy.width, copy.height, copy.depth], || unsafe {
            match stream {
                None => driver.symbols().cuMemcpy3DPeer(copy),
                Some(stream) => driver.symbols().cuMemcpy3DPeerAsync(copy, stream),
            }
        })
    }

    cudaMemcpyPeer, cudaMemcpyPeerAsync(
        to: Address, to_device: c_int, from: Address, from_device: c_int, size: usize
    ) |driver, stream| {
        let to_context = context::primary(driver, driver.device(to_device)?)?;
        let from_context = context::primary(driver, driver.device(from_device)?)?;
        // SAFETY: the copy names no host memory.
        unless_empty(&[size], || unsafe {
            match stream {
                None => driver.symbols().cuMemcpyPeer(to, to_context, from, from_context, size),
                Some(it) => driver.symbols().cuMemcpyPeerAsync(to, to_context, from, from_context, size, it),
            }
        })
    }

    cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync(
        symbol: usize, from: Address, size: usize, offset: usize, kind: Kind
    ) |driver, stream| {
        let (to, direction) = shapes::into_variable(driver, symbol, size, offset, kind)?;
        // SAFETY: the caller passes valid memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync(
        to: Address, symbol: usize, size: usize, offset: usize, kind: Kind
    ) |driver, stream| {
        let (from, direction) = shapes::out_of_variable(driver, symbol, size, offset, kind)?;
        // SAFETY: the caller passes valid memory.
        unless_empty(&[size], || unsafe { driver.copy(to, from, size, direction, stream) })
    }

    cudaMemset, cudaMemsetAsync(to: Address, byte: c_int, size: usize) |driver, stream| {
        // SAFETY: the caller passes valid memory.
        unless_empty(&[size], || unsafe { driver.fill(to, byte as u8, size, stream) })
    }

    cudaMemset2D, cudaMemset2DAsync(
        to: Address, pitch: usize, byte: c_int, width: usize, height: usize
    ) |driver, stream| {
        // SAFETY: the caller passes valid memory.
        unless_empty(&[width, height], || unsafe { driver.fill_rows(to, pitch, byte as u8, [width, height], stream) })
    }

    cudaMemset3D, cudaMemset3DAsync(to: Pitched, byte: c_int, extent: Extent) |driver, stream| {
        let Extent { width, height, depth } = extent;
        unless_empty(&[width, height, depth], || {
            require(depth == 1 || height <= to.height)?;
            // Whole slices are one run of rows.
            let (rows, runs) = if height == to.height { (height.saturating_mul(depth), 1) } else { (height, depth) };
            let pitch = if rows == 1 { to.pitch.max(width) } else { to.pitch };
            // The last run is the one that could be out of bounds, and then nothing is filled.
            (0..runs).rev().try_for_each(|run| {
                let start = to.start.saturating_add(run.saturating_mul(to.height).saturating_mul(to.pitch) as Address);
                // SAFETY: the caller passes valid memory.
                unsafe { driver.fill_rows(start, pitch, byte as u8, [width, rows], stream) }
            })
        })
    }
}

pub unsafe fn cudaMemcpy2DArrayToArray(
    to: Array,
    to_x: usize,
    to_y: usize,
    from: Array,
    from_x: usize,
    from_y: usize,
    width: usize,
    height: usize,
    kind: Kind,
) -> Status {
    let (from, to) =
        (Copy2dSide::of_array(from.address(), from_x, from_y), Copy2dSide::of_array(to.address(), to_x, to_y));
    in_context(|driver| {
        kind.source(0, 0).and(kind.destination(0, 0))?;
        // SAFETY: the copy names no host memory.
        unsafe { copy_rows(driver, Copy2d { from, to, width, height }, None) }
    })
}

/// # Safety
/// Whatever ordinary host memory the copy names is valid.
unsafe fn copy_rows(driver: &Driver, copy: Copy2d, stream: Option<Stream>) -> Result<()> {
    if [copy.from, copy.to].iter().any(|side| side.memory_type != memory_type::ARRAY && copy.width > side.pitch) {
        return Err(Error::INVALID_PITCH_VALUE);
    }
    // SAFETY: the contract above.
    unless_empty(&[copy.width, copy.height], || unsafe { driver.copy_rows(&copy, stream) })
}

/// A run of bytes in an array, as the rest of a row, whole rows and the start of one. Each has its offset in the run.
fn rectangles(
    driver: &Driver,
    array: Array,
    [x, y]: [usize; 2],
    size: usize,
) -> Result<impl Iterator<Item = (Copy2dSide, Address, [usize; 2])>> {
    let (shape, start) = (shape_of(driver, array)?, Copy2dSide::of_array(array.address(), x, y));
    let (row, height) = (shape.size[0] * texel_bytes(shape.format)?, shape.size[1].max(1));
    require(start.x < row && start.y < height && size <= (height - start.y) * row - start.x)?;
    let head = size.min(row - start.x);
    let (rows, tail) = ((size - head) / row, (size - head) % row);
    let at = |y| Copy2dSide { x: 0, y: start.y + y, ..start };
    Ok([
        (start, 0, [head, 1]),
        (at(1), head as Address, [row, rows]),
        (at(1 + rows), (size - tail) as Address, [tail, 1]),
    ]
    .into_iter())
}

/// A transfer of nothing succeeds whatever its pointers are, since `cudaMalloc` of nothing gives null.
fn unless_empty(sizes: &[usize], transfer: impl FnOnce() -> Result<()>) -> Result<()> {
    if sizes.contains(&0) { Ok(()) } else { transfer() }
}
