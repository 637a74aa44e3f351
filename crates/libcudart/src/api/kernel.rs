//! Launches, and the attributes of kernels. A kernel is named by the address of its host stub.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuapi::abi::LaunchShape;
use ptxkit_cuapi::boundary::{Out, ThreadStack};
use ptxkit_cuapi::{Error, Status, Stream};

use crate::call::{self, with_driver};
use crate::properties::FunctionAttributes;
use crate::registry;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Dim3([c_uint; 3]);

#[derive(Clone, Copy, Default)]
struct Configuration {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Stream,
}

thread_local! {
    /// A stack, since working out one launch's arguments may launch another kernel.
    static CONFIGURATIONS: ThreadStack<Configuration> = const { ThreadStack::empty() };
}

/// Zero tells the caller to go on and call the stub.
#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(grid: Dim3, block: Dim3, shared_bytes: usize, stream: Stream) -> c_uint {
    CONFIGURATIONS.with(|stack| stack.push(Configuration { grid, block, shared_bytes, stream }));
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPopCallConfiguration(
    grid: Out<Dim3>,
    block: Out<Dim3>,
    shared_bytes: Out<usize>,
    stream: Out<Stream>,
) -> Status {
    let pushed = CONFIGURATIONS.with(ThreadStack::pop);
    // clang's stubs launch whatever this returns. An empty grid has that launch refused.
    let configuration = pushed.unwrap_or_default();
    grid.fill_if_wanted(configuration.grid);
    block.fill_if_wanted(configuration.block);
    shared_bytes.fill_if_wanted(configuration.shared_bytes);
    stream.fill_if_wanted(configuration.stream);
    call::plain(|| pushed.map(drop).ok_or(Error::MISSING_CONFIGURATION))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchKernel(
    stub: usize,
    Dim3(grid): Dim3,
    Dim3(block): Dim3,
    arguments: *const *const c_void,
    shared_bytes: usize,
    stream: Stream,
) -> Status {
    with_driver(|driver| {
        let function = registry::function(driver, stub)?;
        let shared_bytes = shared_bytes.try_into().map_err(|_| Error::INVALID_VALUE)?;
        let shape = LaunchShape { grid, block, shared_bytes };
        // SAFETY: the caller passes an argument for each parameter.
        match unsafe { driver.launch(function, shape, stream, arguments) } {
            // The driver has one code where the runtime has two.
            Err(Error::INVALID_VALUE) if !shape.has_valid_dimensions() => Err(Error::INVALID_CONFIGURATION),
            result => result,
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchCooperativeKernel(
    stub: usize,
    Dim3(grid): Dim3,
    Dim3(block): Dim3,
    arguments: *const *const c_void,
    shared_bytes: usize,
    stream: Stream,
) -> Status {
    with_driver(|driver| {
        let function = registry::function(driver, stub)?;
        let shared_bytes = shared_bytes.try_into().map_err(|_| Error::INVALID_VALUE)?;
        // SAFETY: the caller passes an argument for each parameter.
        unsafe { driver.launch_cooperative(function, LaunchShape { grid, block, shared_bytes }, stream, arguments) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncGetAttributes(attributes: Out<FunctionAttributes>, stub: usize) -> Status {
    with_driver(|driver| attributes.fill(|| FunctionAttributes::of(driver, registry::function(driver, stub)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetAttribute(stub: usize, attribute: c_uint, value: c_int) -> Status {
    with_driver(|driver| driver.set_function_attribute(registry::function(driver, stub)?, attribute, value))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetCacheConfig(stub: usize, preference: c_uint) -> Status {
    with_driver(|driver| driver.set_function_cache_preference(registry::function(driver, stub)?, preference))
}

#[unsafe(no_mangle)]
extern "C" fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<c_int>,
    stub: usize,
    block_size: c_int,
    shared_bytes: usize,
) -> Status {
    with_driver(|driver| {
        blocks.fill(|| driver.resident_blocks(registry::function(driver, stub)?, block_size, shared_bytes))
    })
}
