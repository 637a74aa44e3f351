//! What a function says of itself, and occupancy. A library's kernel may stand for its function.

use std::ffi::{c_char, c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Result, Status, require};
use ptxkit_driver::{Function, Handle, Module};

use super::context::EIGHT_BYTE_BANKS;
use crate::call::with_driver;

/// `CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE`, which changes nothing on a device with no cache to override.
const LAST_OCCUPANCY_FLAG: c_uint = 1;

pub fn cuFuncGetName(name: Out<*const c_char>, function: Handle<Function>) -> Status {
    with_driver(|driver| name.fill(|| Ok(driver.function(function)?.name().as_ptr())))
}

pub fn cuFuncGetModule(module: Out<Handle<Module>>, function: Handle<Function>) -> Status {
    with_driver(|driver| module.fill(|| Ok(driver.function(function)?.module())))
}

pub fn cuFuncGetParamInfo(function: Handle<Function>, index: usize, offset: Out<usize>, size: Out<usize>) -> Status {
    with_driver(|driver| give_parameter(&*driver.function(function)?, index, offset, size))
}

/// Says that the function is loaded, since one that has a handle has been lowered.
pub fn cuFuncIsLoaded(is_loaded: Out<c_uint>, function: Handle<Function>) -> Status {
    with_driver(|driver| is_loaded.fill(|| driver.function(function).map(|_| 1)))
}

pub fn cuFuncLoad(function: Handle<Function>) -> Status {
    with_driver(|driver| driver.function(function).map(drop))
}

pub fn cuFuncSetSharedMemConfig(function: Handle<Function>, banks: c_uint) -> Status {
    with_driver(|driver| driver.function(function).and(require(banks <= EIGHT_BYTE_BANKS)))
}

pub fn cuFuncGetAttribute(value: Out<c_int>, attribute: c_uint, function: Handle<Function>) -> Status {
    with_driver(|driver| value.fill(|| driver.function_attribute(&*driver.function(function)?, attribute)))
}

pub fn cuFuncSetAttribute(function: Handle<Function>, attribute: c_uint, value: c_int) -> Status {
    with_driver(|driver| driver.set_function_attribute(&*driver.function(function)?, attribute, value))
}

pub fn cuFuncSetCacheConfig(function: Handle<Function>, preference: c_uint) -> Status {
    with_driver(|driver| driver.set_function_cache_preference(&*driver.function(function)?, preference))
}

pub fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<c_int>,
    function: Handle<Function>,
    block_size: c_int,
    shared_bytes: usize,
) -> Status {
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes, 0)
}

pub fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    blocks: Out<c_int>,
    function: Handle<Function>,
    block_size: c_int,
    shared_bytes: usize,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        require(flags <= LAST_OCCUPANCY_FLAG)?;
        blocks.fill(|| driver.resident_blocks(function, block_size, shared_bytes))
    })
}

pub fn cuOccupancyMaxPotentialBlockSize(
    blocks: Out<c_int>,
    block_size: Out<c_int>,
    function: Handle<Function>,
    shared_bytes_for: Option<extern "C" fn(c_int) -> usize>,
    shared_bytes: usize,
    size_limit: c_int,
) -> Status {
    cuOccupancyMaxPotentialBlockSizeWithFlags(
        blocks,
        block_size,
        function,
        shared_bytes_for,
        shared_bytes,
        size_limit,
        0,
    )
}

pub fn cuOccupancyMaxPotentialBlockSizeWithFlags(
    blocks: Out<c_int>,
    block_size: Out<c_int>,
    function: Handle<Function>,
    shared_bytes_for: Option<extern "C" fn(c_int) -> usize>,
    shared_bytes: usize,
    size_limit: c_int,
    flags: c_uint,
) -> Status {
    let shared_bytes_for = |size| shared_bytes_for.map_or(shared_bytes, |ask| ask(size));
    with_driver(|driver| {
        require(flags <= LAST_OCCUPANCY_FLAG)?;
        blocks.fill_both(&block_size, || driver.fullest_launch(function, size_limit, shared_bytes_for))
    })
}

pub fn cuOccupancyAvailableDynamicSMemPerBlock(
    shared_bytes: Out<usize>,
    function: Handle<Function>,
    blocks: c_int,
    block_size: c_int,
) -> Status {
    with_driver(|driver| shared_bytes.fill(|| driver.spare_shared_bytes(function, blocks, block_size)))
}

pub(super) fn give_parameter(function: &Function, index: usize, offset: Out<usize>, size: Out<usize>) -> Result<()> {
    require(!offset.is_null())?;
    function.parameter(index).map(|place| offset.fill_both_if_wanted(&size, place))
}
