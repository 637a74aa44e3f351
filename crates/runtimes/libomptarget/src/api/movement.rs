//! Copies and fills in which either side may be the host or any device.

use std::ffi::c_int;

use anyhow::{Context, Result, ensure};
use ptxkit_cuda_abi::{Address, Direction};

use super::open;
use crate::section::{Axis, offsets};
use crate::session::Session;
use crate::{transfer, unified};

/// Runs of `width` bytes, laid out on each side by its own axes.
pub struct Transfer {
    to: Side,
    from: Side,
    width: u64,
}

struct Side {
    device: c_int,
    start: Address,
    axes: Vec<Axis>,
}

/// The arguments that describe one array of `omp_target_memcpy_rect`.
pub struct Array {
    pub start: Address,
    pub offsets: *const u64,
    pub dimensions: *const u64,
    pub device: c_int,
}

impl Transfer {
    pub fn linear(sides: [(Address, u64, c_int); 2], width: u64) -> Result<Self> {
        ensure!(width == 0 || sides.iter().all(|&(base, ..)| base != 0), "a pointer is null");
        let [to, from] =
            sides.map(|(base, offset, device)| Side { device, start: base.wrapping_add(offset), axes: Vec::new() });
        Ok(Self { to, from, width })
    }

    /// # Safety
    /// Each list is null or has `rank` elements.
    pub unsafe fn rectangular(to: Array, from: Array, element: u64, rank: c_int, volume: *const u64) -> Result<Self> {
        ensure!(to.start != 0 && from.start != 0, "a pointer is null");
        ensure!(rank > 0, "the number of dimensions is {rank}");
        let list = |first: *const u64| {
            // SAFETY: the contract above.
            (!first.is_null())
                .then(|| unsafe { std::slice::from_raw_parts(first, rank as usize) })
                .context("a list is null")
        };
        let volume = list(volume)?;
        let side = |array: Array| {
            let (offsets, dimensions) = (list(array.offsets)?, list(array.dimensions)?);
            let (mut start, mut stride, mut axes) = (array.start, element, Vec::new());
            for (index, &count) in volume.iter().enumerate().rev() {
                let (offset, length) = (offsets[index], dimensions[index]);
                // The outermost length plays no part in an address, and programs are careless about it.
                ensure!(index == 0 || offset.saturating_add(count) <= length, "the volume overruns dimension {index}");
                start = start.wrapping_add(offset.wrapping_mul(stride));
                axes.insert(0, Axis { count, stride });
                stride = stride.checked_mul(length).context("the array's size overflows")?;
            }
            Ok(Side { device: array.device, start, axes })
        };
        let mut copy = Self { to: side(to)?, from: side(from)?, width: element };
        while let (Some(&to), Some(&from)) = (copy.to.axes.last(), copy.from.axes.last())
            && [to.stride, from.stride] == [copy.width; 2]
        {
            copy.width = copy.width.wrapping_mul(to.count);
            copy.to.axes.pop();
            copy.from.axes.pop();
        }
        Ok(copy)
    }

    /// # Safety
    /// The host memory that the copy names is valid.
    pub unsafe fn run(self) -> Result<()> {
        let size = self.width as usize;
        let is_from_host = owner(self.from.device, self.from.start)?.is_none();
        let (session, direction) = match owner(self.to.device, self.to.start)? {
            Some(session) => {
                (Some(session), if is_from_host { Direction::HostToDevice } else { Direction::DeviceToDevice })
            }
            None => (owner(self.from.device, self.from.start)?, Direction::DeviceToHost),
        };
        let starts = |side: Side| offsets(side.axes).map(move |offset| side.start.wrapping_add(offset));
        for (to, from) in starts(self.to).zip(starts(self.from)).take_while(|_| size > 0) {
            let Some(session) = &session else {
                // SAFETY: the contract above.
                unsafe { on_host(to).copy_from(on_host(from), size) };
                continue;
            };
            if direction != Direction::DeviceToDevice {
                let (host, device) = if is_from_host { (from, to) } else { (to, from) };
                transfer::announce_named(
                    session,
                    "unknown",
                    &(host..host.saturating_add(self.width)),
                    device,
                    direction,
                );
            }
            // SAFETY: the contract above.
            unsafe { session.copy(to, from, size, direction) }
                .with_context(|| format!("cannot copy {size} bytes from {from:#x} to {to:#x}"))?;
        }
        Ok(())
    }
}

/// # Safety
/// The bytes are valid, if they are the host's.
pub unsafe fn fill(start: Address, byte: u8, size: usize, device: c_int) -> Result<()> {
    // SAFETY: the contract above.
    unsafe {
        match owner(device, start)? {
            _ if start == 0 || size == 0 => {}
            None => on_host(start).write_bytes(byte, size),
            Some(session) => session.driver.fill(start, byte, size, None).and_then(|()| session.settle())?,
        }
    }
    Ok(())
}

/// The device whose memory an address is in. Under unified shared memory a device's address may be the host's.
fn owner(device: c_int, address: Address) -> Result<Option<Session>> {
    let Some(session) = open(device)? else { return Ok(None) };
    Ok((!unified::is_pageable(&session, address, 1)?).then_some(session))
}

fn on_host(address: Address) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(address as usize)
}
