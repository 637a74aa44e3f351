//! What the device says of itself.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::{Error, Result, Uuid, device_attribute};
use ptxkit_target::limits::{self, Multiprocessor};

use crate::host::system_value;
use crate::location::FILE_DESCRIPTOR;
use crate::{Driver, array, texture};

pub(crate) const LONGEST_PITCH: usize = c_int::MAX as usize;
/// Rows are aligned as allocations are.
pub(crate) const PITCH_ALIGNMENT: usize = 256;
/// The device's clock counts nanoseconds.
const CLOCK_KILOHERTZ: u32 = 1_000_000;
/// The host does not say what its memory is, so these are nominal: two channels of DDR4-3200. Programs divide by them.
const MEMORY_KILOHERTZ: u32 = 1_600_000;
const MEMORY_BUS_BITS: u32 = 128;
/// For a host that does not say.
const NOMINAL_L2_BYTES: u64 = 1 << 20;

impl Driver {
    pub fn device_count(&self) -> c_int {
        self.config.boards.len() as c_int
    }

    /// A `CUdevice` is its own ordinal.
    pub fn check_device(&self, device: c_int) -> Result<c_int> {
        if (0..self.device_count()).contains(&device) { Ok(device) } else { Err(Error::INVALID_DEVICE) }
    }

    pub fn device_name(&self, device: c_int) -> Result<String> {
        self.check_device(device).map(|_| format!("ptxkit CPU ({})", self.config.arch))
    }

    pub fn device_uuid(&self, device: c_int) -> Result<Uuid> {
        let mut uuid = *b"ptxkit CPU dev\0\0";
        uuid[15] = self.board(device)?;
        Ok(uuid)
    }

    pub fn device_memory(&self, device: c_int) -> Result<usize> {
        self.check_device(device).map(|_| self.memory.capacity() as usize)
    }

    pub fn device_attribute(&self, device: c_int, attribute: c_uint) -> Result<c_int> {
        use device_attribute::*;
        self.check_device(device)?;
        let core = self.multiprocessor();
        let value = match attribute {
            MAX_THREADS_PER_BLOCK => limits::MAX_THREADS_PER_BLOCK,
            MAX_BLOCK_DIM_X..=MAX_BLOCK_DIM_Z => limits::MAX_BLOCK_DIM[(attribute - MAX_BLOCK_DIM_X) as usize],
            MAX_GRID_DIM_X..=MAX_GRID_DIM_Z => limits::MAX_GRID_DIM[(attribute - MAX_GRID_DIM_X) as usize],
            WARP_SIZE => limits::WARP_SIZE,
            CONSTANT_MEMORY => limits::CONSTANT_MEMORY,
            SHARED_MEMORY_PER_BLOCK => limits::SHARED_MEMORY_PER_BLOCK,
            SHARED_MEMORY_PER_BLOCK_OPT_IN => core.shared_bytes_per_block,
            SHARED_MEMORY_PER_MULTIPROCESSOR => core.shared_bytes,
            RESERVED_SHARED_MEMORY_PER_BLOCK => core.reserved_shared_bytes,
            REGISTERS_PER_BLOCK => core.registers_per_block,
            REGISTERS_PER_MULTIPROCESSOR => core.registers,
            THREADS_PER_MULTIPROCESSOR => core.threads,
            BLOCKS_PER_MULTIPROCESSOR => core.blocks,
            MULTIPROCESSOR_COUNT => self.executor.cores(),
            COMPUTE_CAPABILITY_MAJOR => self.config.arch.major().into(),
            COMPUTE_CAPABILITY_MINOR => self.config.arch.minor().into(),
            CLOCK_RATE => CLOCK_KILOHERTZ,
            MEMORY_CLOCK_RATE => MEMORY_KILOHERTZ,
            MEMORY_BUS_WIDTH => MEMORY_BUS_BITS,
            L2_CACHE_SIZE => match system_value(libc::_SC_LEVEL2_CACHE_SIZE) {
                0 => NOMINAL_L2_BYTES as u32,
                bytes => bytes as u32,
            },
            MAX_POLICY_WINDOW => self.largest_policy_window(),
            SYNC_DOMAIN_COUNT => self.sync_domains(),
            PAGEABLE_MEMORY_ACCESS | PAGEABLE_BY_HOST_PAGE_TABLES => self.memory.reaches_pageable().into(),
            POOL_HANDLE_TYPES => FILE_DESCRIPTOR,
            // The device is on no node of its own.
            NUMA_ID | HOST_NUMA_ID => return Ok(-1),
            MAX_PITCH => LONGEST_PITCH as u32,
            TEXTURE_ALIGNMENT | SURFACE_ALIGNMENT => PITCH_ALIGNMENT as u32,
            TEXTURE_PITCH_ALIGNMENT => texture::ROW_ALIGNMENT as u32,
            // Programs tell boards apart by it.
            PCI_BUS_ID => self.board(device)?.into(),
            // A vector holds half as many doubles as floats; copies go both ways at once.
            SINGLE_TO_DOUBLE_RATIO | ASYNC_ENGINE_COUNT => 2,
            OVERLAP
            | CONCURRENT_KERNELS
            | UNIFIED_ADDRESSING
            | GLOBAL_L1_CACHE
            | LOCAL_L1_CACHE
            | CAN_MAP_HOST_MEMORY
            | HOST_REGISTER
            | HOST_POINTER_FOR_REGISTERED_MEMORY
            | HOST_NATIVE_ATOMICS
            | COOPERATIVE_LAUNCH
            | STREAM_PRIORITIES
            | COMPUTE_PREEMPTION
            | FIRST_OF_OLD_MEMORY_OPERATIONS..=LAST_OF_OLD_MEMORY_OPERATIONS
            | WIDE_MEMORY_OPERATIONS
            | WAIT_FOR_NOR
            | VIRTUAL_MEMORY
            | SHARING_BY_DESCRIPTOR
            | IPC_EVENTS
            | MEMORY_POOLS
            | MANAGED_MEMORY
            | CONCURRENT_MANAGED_ACCESS
            | DIRECT_MANAGED_ACCESS_FROM_HOST => 1,
            // Apart from the limits of textures, the rest are features that the device lacks.
            _ if (1..=LAST).contains(&attribute) => array::limit(attribute).unwrap_or(0),
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(value as c_int)
    }

    /// Agrees with the three attributes that give a device's place on the bus.
    pub fn device_bus_id(&self, device: c_int) -> Result<String> {
        self.board(device).map(|board| format!("0000:{board:02X}:00.0"))
    }

    /// `id` is `[domain:]bus:device[.function]`, in hexadecimal.
    pub fn device_with_bus_id(&self, id: &str) -> Result<c_int> {
        let numbers: Result<Vec<_>, _> = id.split([':', '.']).map(|part| u32::from_str_radix(part, 16)).collect();
        let bus = match (numbers.as_deref(), id.contains('.')) {
            (Ok(&[0, bus, 0, 0] | &[bus, 0, 0]), true) | (Ok(&[0, bus, 0]), false) => Some(bus),
            (Ok([_, _, _] | [_, _, _, _]), _) => None,
            _ => return Err(Error::INVALID_VALUE),
        };
        let device = self.config.boards.iter().position(|&board| Some(board.into()) == bus);
        device.map(|device| device as c_int).ok_or(Error::INVALID_DEVICE)
    }

    /// Unlike the ordinal, this number is the same in every process.
    pub(crate) fn board(&self, device: c_int) -> Result<u8> {
        self.check_device(device).map(|device| self.config.boards[device as usize])
    }

    /// The most bytes in an access policy window: an A100's, on boards that have them.
    pub(crate) fn largest_policy_window(&self) -> u32 {
        if self.config.arch.major() >= 8 { (128 << 20) - 4096 } else { 0 }
    }

    pub(crate) fn sync_domains(&self) -> u32 {
        if self.config.arch.major() >= 9 { 4 } else { 1 }
    }

    /// A core has no such limits. They are those of the board that it presents, since programs size launches by them.
    pub(crate) fn multiprocessor(&self) -> Multiprocessor {
        Multiprocessor::of(self.config.arch)
    }
}
