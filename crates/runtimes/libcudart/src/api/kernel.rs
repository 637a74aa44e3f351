//! Launches, and the attributes of kernels. A kernel is named by the address of its host stub.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::{Out, ThreadStack};
use ptxkit_cuda_abi::{
    Error, Function, LaunchAttribute, LaunchConfig, LaunchShape, Result, Status, Stream, with_per_thread_twin,
};

use crate::call::{self, with_driver};
use crate::forward::{Opaque, call_driver};
use crate::properties::FunctionAttributes;
use crate::registry;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Dim3([c_uint; 3]);

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Configuration {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Stream,
}

/// `cudaLaunchConfig_t`.
#[repr(C)]
struct ExtendedConfiguration {
    basic: Configuration,
    attributes: *const LaunchAttribute,
    attribute_count: c_uint,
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

with_per_thread_twin! { "_ptsz"
    fn cudaLaunchKernel(
        stub: usize, grid: Dim3, block: Dim3, arguments: *const *const c_void, shared_bytes: usize, stream: Stream,
    ) {
        launch(stub, Configuration { grid, block, shared_bytes, stream }, |driver, function, shape| {
            // SAFETY: the caller passes an argument for each parameter.
            unsafe { driver.launch(function, shape, stream, arguments) }
        })
    }

    fn cudaLaunchCooperativeKernel(
        stub: usize, grid: Dim3, block: Dim3, arguments: *const *const c_void, shared_bytes: usize, stream: Stream,
    ) {
        launch(stub, Configuration { grid, block, shared_bytes, stream }, |driver, function, shape| {
            // SAFETY: the caller passes an argument for each parameter.
            unsafe { driver.launch_cooperative(function, shape, stream, arguments) }
        })
    }

    fn cudaLaunchKernelExC(config: Option<&ExtendedConfiguration>, stub: usize, arguments: *const *const c_void) {
        let Some(&ExtendedConfiguration { basic, attributes, attribute_count }) = config else {
            return call::fail(Error::INVALID_VALUE);
        };
        launch(stub, basic, |driver, function, shape| {
            let config = &LaunchConfig { shape, stream: basic.stream, attributes, attribute_count };
            // SAFETY: the caller passes that many attributes, and an argument for each parameter.
            unsafe { call_driver!(driver, cuLaunchKernelEx(config, function, arguments, std::ptr::null::<usize>())) }
        })
    }
}

fn launch(
    stub: usize,
    Configuration { grid, block, shared_bytes, .. }: Configuration,
    submit: impl FnOnce(&Driver, Function, LaunchShape) -> Result<()>,
) -> Status {
    with_driver(|driver| {
        let function = registry::function(driver, stub)?;
        let shared_bytes = shared_bytes.try_into().map_err(|_| Error::INVALID_VALUE)?;
        let shape = LaunchShape { grid: grid.0, block: block.0, shared_bytes };
        match submit(driver, function, shape) {
            // The driver has one code where the runtime has two.
            Err(Error::INVALID_VALUE) if !shape.has_valid_dimensions() => Err(Error::INVALID_CONFIGURATION),
            result => result,
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetFuncBySymbol(function: Out<Function>, stub: usize) -> Status {
    with_driver(|driver| function.fill(|| registry::function(driver, stub)))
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

/// Defines entry points that differ from the driver's in taking a stub, between two lists of other parameters.
macro_rules! of_stub {
    ($($name:ident = $target:ident[$($before:ident: $first:ty),*][$($after:ident: $last:ty),*];)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($before: $first,)* stub: usize, $($after: $last),*) -> Status {
            with_driver(|driver| {
                let function = registry::function(driver, stub)?;
                // SAFETY: in all else the two have one contract.
                unsafe { call_driver!(driver, $target($($before,)* function, $($after),*)) }
            })
        }
    )*};
}

of_stub! {
    cudaFuncGetName = cuFuncGetName[name: Opaque][];
    cudaFuncGetParamInfo = cuFuncGetParamInfo[][index: usize, offset: Opaque, size: Opaque];
    cudaFuncSetSharedMemConfig = cuFuncSetSharedMemConfig[][banks: c_uint];
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags = cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
        [blocks: Opaque][block_size: c_int, shared_bytes: usize, flags: c_uint];
    cudaOccupancyAvailableDynamicSMemPerBlock = cuOccupancyAvailableDynamicSMemPerBlock
        [shared_bytes: Opaque][blocks: c_int, block_size: c_int];
}
