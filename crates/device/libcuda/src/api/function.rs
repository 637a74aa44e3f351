//! What a function says of itself, and occupancy. A library's kernel may stand for its function.

use std::ffi::{c_char, c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Result, Status, require};
use ptxkit_driver::{Function, Handle, Module};

use super::context::EIGHT_BYTE_BANKS;
use crate::call::with_driver;

/// `CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE`, which changes nothing on a device with no cache to override.
const LAST_OCCUPANCY_FLAG: c_uint = 1;

#[unsafe(no_mangle)]
extern "C" fn cuFuncGetName(name: Out<*const c_char>, function: Handle<Function>) -> Status {
    with_driver(|driver| name.fill(|| Ok(driver.function(function)?.name().as_ptr())))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncGetModule(module: Out<Handle<Module>>, function: Handle<Function>) -> Status {
    with_driver(|driver| module.fill(|| Ok(driver.function(function)?.module())))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncGetParamInfo(
    function: Handle<Function>,
    index: usize,
    offset: Out<usize>,
    size: Out<usize>,
) -> Status {
    with_driver(|driver| give_parameter(&*driver.function(function)?, index, offset, size))
}

/// A function that has a handle has been lowered.
#[unsafe(no_mangle)]
extern "C" fn cuFuncIsLoaded(is_loaded: Out<c_uint>, function: Handle<Function>) -> Status {
    with_driver(|driver| is_loaded.fill(|| driver.function(function).map(|_| 1)))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncLoad(function: Handle<Function>) -> Status {
    with_driver(|driver| driver.function(function).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetSharedMemConfig(function: Handle<Function>, banks: c_uint) -> Status {
    with_driver(|driver| driver.function(function).and(require(banks <= EIGHT_BYTE_BANKS)))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncGetAttribute(value: Out<c_int>, attribute: c_uint, function: Handle<Function>) -> Status {
    with_driver(|driver| value.fill(|| driver.function_attribute(&*driver.function(function)?, attribute)))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetAttribute(function: Handle<Function>, attribute: c_uint, value: c_int) -> Status {
    with_driver(|driver| driver.set_function_attribute(&*driver.function(function)?, attribute, value))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetCacheConfig(function: Handle<Function>, preference: c_uint) -> Status {
    with_driver(|driver| driver.set_function_cache_preference(&*driver.function(function)?, preference))
}

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<c_int>,
    function: Handle<Function>,
    block_size: c_int,
    shared_bytes: usize,
) -> Status {
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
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

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyMaxPotentialBlockSize(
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

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyMaxPotentialBlockSizeWithFlags(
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

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyAvailableDynamicSMemPerBlock(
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
