//! Allocation, copies and fills. Where a call takes an optional stream, `None` asks for its synchronous form.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuda_abi::{Address, Copy2d, Copy3d, Device, Direction, Result, Stream, pointer_attribute};

use super::{Driver, returned};

/// What the driver knows of an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointerInfo {
    /// A [`memory_type`](ptxkit_cuda_abi::memory_type).
    pub memory_type: c_uint,
    pub is_managed: bool,
    pub device_ordinal: c_int,
    /// Zero where that side cannot reach the memory.
    pub on_device: Address,
    pub on_host: Address,
}

impl Driver {
    /// The free bytes and the total.
    pub fn memory_info(&self) -> Result<(usize, usize)> {
        returned(|(free, total)| self.symbols.safe().cuMemGetInfo_v2(free, total))
    }

    pub fn allocate(&self, size: usize) -> Result<Address> {
        returned(|address| self.symbols.safe().cuMemAlloc_v2(address, size))
    }

    /// Allocates memory that is there once `stream` gets this far. Unlike [`Self::allocate`], it waits for no kernel.
    pub fn allocate_stream_ordered(&self, size: usize, stream: Stream) -> Result<Address> {
        returned(|address| self.symbols.safe().cuMemAllocAsync(address, size, stream))
    }

    /// Frees memory once `stream` has got this far. Unlike [`Self::free`], it waits for no kernel.
    ///
    /// # Safety
    /// The host does not touch the memory again.
    pub unsafe fn free_stream_ordered(&self, address: Address, stream: Stream) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuMemFreeAsync(address, stream) }
    }

    /// Allocates rows that are each aligned, and returns the address and the pitch.
    pub fn allocate_rows(&self, width: usize, height: usize) -> Result<(Address, usize)> {
        const WIDEST_ACCESS: c_uint = 16;
        returned(|(address, pitch)| {
            self.symbols.safe().cuMemAllocPitch_v2(address, pitch, width, height, WIDEST_ACCESS)
        })
    }

    pub fn allocate_managed(&self, size: usize, flags: c_uint) -> Result<Address> {
        returned(|address| self.symbols.safe().cuMemAllocManaged(address, size, flags))
    }

    pub fn allocate_pinned(&self, size: usize, flags: c_uint) -> Result<Address> {
        returned(|address| self.symbols.safe().cuMemHostAlloc(address, size, flags)).map(|address| address as Address)
    }

    /// # Safety
    /// The host does not touch the memory again.
    pub unsafe fn free(&self, address: Address) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuMemFree_v2(address) }
    }

    /// # Safety
    /// The host does not touch the memory again.
    pub unsafe fn free_pinned(&self, address: Address) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuMemFreeHost(pointer(address)) }
    }

    /// # Safety
    /// The bytes stay valid, and the device may change them, until they are unregistered.
    pub unsafe fn register(&self, address: Address, size: usize, flags: c_uint) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuMemHostRegister_v2(pointer(address), size, flags) }
    }

    /// Asks that kernels may reach pageable memory. Each device's `PAGEABLE_MEMORY_ACCESS` then says whether they can.
    ///
    /// # Safety
    /// Kernels may read and write whatever the host's code can.
    pub unsafe fn ask_for_pageable_access(&self) {
        // SAFETY: the contract above. A GPU's driver lacks the function, since its boards have the access or do not.
        _ = unsafe { self.symbols.ptxkitOpenPageableMemory() };
    }

    pub fn unregister(&self, address: Address) -> Result<()> {
        self.symbols.safe().cuMemHostUnregister(pointer(address))
    }

    /// Where the device sees pinned or registered memory.
    pub fn mapped_address(&self, on_host: Address, flags: c_uint) -> Result<Address> {
        returned(|on_device| self.symbols.safe().cuMemHostGetDevicePointer_v2(on_device, pointer(on_host), flags))
    }

    /// Describes the memory at an address. It is `None` for ordinary host memory.
    pub fn pointer_info(&self, address: Address) -> Result<Option<PointerInfo>> {
        use pointer_attribute::{DEVICE_ORDINAL, DEVICE_POINTER, HOST_POINTER, IS_MANAGED, MEMORY_TYPE};
        let mut info = PointerInfo::default();
        // The reference says "boolean" without a width. A zeroed word reads right for any of them.
        let mut is_managed: c_uint = 0;
        let mut attributes = [MEMORY_TYPE, IS_MANAGED, DEVICE_ORDINAL, DEVICE_POINTER, HOST_POINTER];
        let mut values: [*mut c_void; 5] = [
            (&raw mut info.memory_type).cast(),
            (&raw mut is_managed).cast(),
            (&raw mut info.device_ordinal).cast(),
            (&raw mut info.on_device).cast(),
            (&raw mut info.on_host).cast(),
        ];
        let count = attributes.len() as c_uint;
        // SAFETY: each value has the type of its attribute.
        unsafe { self.symbols.cuPointerGetAttributes(count, attributes.as_mut_ptr(), values.as_mut_ptr(), address) }?;
        Ok((info.memory_type != 0).then_some(PointerInfo { is_managed: is_managed != 0, ..info }))
    }

    pub fn prefetch(&self, address: Address, size: usize, device: Device, stream: Stream) -> Result<()> {
        self.symbols.safe().cuMemPrefetchAsync(address, size, device, stream)
    }

    pub fn advise(&self, address: Address, size: usize, advice: c_uint, device: Device) -> Result<()> {
        self.symbols.safe().cuMemAdvise(address, size, advice, device)
    }

    /// # Safety
    /// Host memory on either side is valid, and the host leaves the destination alone, until the copy is done.
    pub unsafe fn copy(
        &self,
        to: Address,
        from: Address,
        size: usize,
        direction: Direction,
        stream: Option<Stream>,
    ) -> Result<()> {
        let symbols = &self.symbols;
        // SAFETY: the contract above.
        unsafe {
            match (direction, stream) {
                (Direction::HostToDevice, None) => symbols.cuMemcpyHtoD_v2(to, pointer(from), size),
                (Direction::DeviceToHost, None) => symbols.cuMemcpyDtoH_v2(pointer(to), from, size),
                (Direction::DeviceToDevice, None) => symbols.cuMemcpyDtoD_v2(to, from, size),
                (Direction::Inferred, None) => symbols.cuMemcpy(to, from, size),
                (Direction::HostToDevice, Some(stream)) => {
                    symbols.cuMemcpyHtoDAsync_v2(to, pointer(from), size, stream)
                }
                (Direction::DeviceToHost, Some(stream)) => {
                    symbols.cuMemcpyDtoHAsync_v2(pointer(to), from, size, stream)
                }
                (Direction::DeviceToDevice, Some(stream)) => symbols.cuMemcpyDtoDAsync_v2(to, from, size, stream),
                (Direction::Inferred, Some(stream)) => symbols.cuMemcpyAsync(to, from, size, stream),
            }
        }
    }

    /// # Safety
    /// As for [`Self::copy`].
    pub unsafe fn copy_rows(&self, copy: &Copy2d, stream: Option<Stream>) -> Result<()> {
        // SAFETY: the contract above.
        unsafe {
            match stream {
                None => self.symbols.cuMemcpy2DUnaligned_v2(copy),
                // Within a device, cuMemcpy2DAsync may refuse a pitch that cuMemAllocPitch did not give.
                Some(stream) => self.symbols.cuMemcpy3DAsync_v2(&Copy3d::from(*copy), stream),
            }
        }
    }

    /// # Safety
    /// The host leaves the destination alone until the fill is done.
    pub unsafe fn fill(&self, to: Address, byte: u8, size: usize, stream: Option<Stream>) -> Result<()> {
        // SAFETY: the contract above.
        unsafe {
            match stream {
                None => self.symbols.cuMemsetD8_v2(to, byte, size),
                Some(stream) => self.symbols.cuMemsetD8Async(to, byte, size, stream),
            }
        }
    }

    /// # Safety
    /// As for [`Self::fill`].
    pub unsafe fn fill_rows(
        &self,
        to: Address,
        pitch: usize,
        byte: u8,
        [width, height]: [usize; 2],
        stream: Option<Stream>,
    ) -> Result<()> {
        // SAFETY: the contract above.
        unsafe {
            match stream {
                None => self.symbols.cuMemsetD2D8_v2(to, pitch, byte, width, height),
                Some(stream) => self.symbols.cuMemsetD2D8Async(to, pitch, byte, width, height, stream),
            }
        }
    }
}

/// An address of the host, as the calls that take a `void *` want it.
fn pointer(address: Address) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(address as usize)
}
