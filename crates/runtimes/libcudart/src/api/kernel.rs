//! Launches, and the attributes of kernels. A kernel is named by the address of its host stub.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::{Out, ThreadStack};
use ptxkit_cuda_abi::{Error, Function, LaunchAttribute, LaunchConfig, LaunchShape, Result, Status, Stream};

use crate::call::{self, with_driver};
use crate::properties::FunctionAttributes;
use crate::{bind, unread};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Dim3([c_uint; 3]);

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
pub struct ExtendedConfiguration {
    basic: Configuration,
    attributes: *const LaunchAttribute,
    attribute_count: c_uint,
}

thread_local! {
    /// The launches whose stubs have yet to run. Working out one launch's arguments may launch another kernel.
    static CONFIGURATIONS: ThreadStack<Configuration> = const { ThreadStack::empty() };
}

/// Keeps what stands between `<<<` and `>>>` for the stub. Zero tells the caller to go on and call that.
pub fn __cudaPushCallConfiguration(grid: Dim3, block: Dim3, shared_bytes: usize, stream: Stream) -> c_uint {
    CONFIGURATIONS.with(|stack| stack.push(Configuration { grid, block, shared_bytes, stream }));
    0
}

pub unsafe fn __cudaPopCallConfiguration(
    grid: Out<Dim3>,
    block: Out<Dim3>,
    shared_bytes: Out<usize>,
    stream: *mut c_void,
) -> Status {
    // SAFETY: the stub passes the address of its variable for the stream.
    let stream = unsafe { Out::<Stream>::new(stream.cast()) };
    unread::note_stub();
    let pushed = CONFIGURATIONS.with(ThreadStack::pop);
    // clang's stubs launch whatever this returns. An empty grid has that launch refused.
    let configuration = pushed.unwrap_or_default();
    grid.fill_if_wanted(configuration.grid);
    block.fill_if_wanted(configuration.block);
    shared_bytes.fill_if_wanted(configuration.shared_bytes);
    stream.fill_if_wanted(configuration.stream);
    call::plain(|| pushed.map(drop).ok_or(Error::MISSING_CONFIGURATION))
}

pub unsafe fn cudaLaunchKernel(
    stub: usize,
    grid: Dim3,
    block: Dim3,
    arguments: *mut *mut c_void,
    shared_bytes: usize,
    stream: Stream,
) -> Status {
    launch(stub, Configuration { grid, block, shared_bytes, stream }, |driver, function, shape| {
        // SAFETY: the caller passes an argument for each parameter.
        unsafe { driver.launch(function, shape, stream, arguments.cast()) }
    })
}

pub unsafe fn cudaLaunchCooperativeKernel(
    stub: usize,
    grid: Dim3,
    block: Dim3,
    arguments: *mut *mut c_void,
    shared_bytes: usize,
    stream: Stream,
) -> Status {
    launch(stub, Configuration { grid, block, shared_bytes, stream }, |driver, function, shape| {
        // SAFETY: the caller passes an argument for each parameter.
        unsafe { driver.launch_cooperative(function, shape, stream, arguments.cast()) }
    })
}

pub unsafe fn cudaLaunchKernelExC(
    config: Option<&ExtendedConfiguration>,
    stub: usize,
    arguments: *mut *mut c_void,
) -> Status {
    let Some(&ExtendedConfiguration { basic, attributes, attribute_count }) = config else {
        return call::fail(Error::INVALID_VALUE);
    };
    launch(stub, basic, |driver, function, shape| {
        let config = &LaunchConfig { shape, stream: basic.stream, attributes, attribute_count };
        // SAFETY: the caller passes that many attributes, and an argument for each parameter.
        unsafe { driver.symbols().cuLaunchKernelEx(config, function, arguments, std::ptr::null_mut()) }
    })
}

fn launch(
    stub: usize,
    Configuration { grid, block, shared_bytes, .. }: Configuration,
    submit: impl FnOnce(&Driver, Function, LaunchShape) -> Result<()>,
) -> Status {
    let is_result_dropped = unread::take_stub();
    with_driver(|driver| {
        let function = bind::function(driver, stub);
        let result = function.and_then(|function| {
            let shared_bytes = shared_bytes.try_into().map_err(|_| Error::INVALID_VALUE)?;
            let shape = LaunchShape { grid: grid.0, block: block.0, shared_bytes };
            match submit(driver, function, shape) {
                // The driver has one code where the runtime has two.
                Err(Error::INVALID_VALUE) if !shape.has_valid_dimensions() => Err(Error::INVALID_CONFIGURATION),
                result => result,
            }
        });
        if let (Err(error), true) = (result, is_result_dropped) {
            unread::note_refusal(driver, function.unwrap_or_default(), error);
        }
        result
    })
}

pub fn cudaGetFuncBySymbol(function: Out<Function>, stub: usize) -> Status {
    with_driver(|driver| function.fill(|| bind::function(driver, stub)))
}

pub fn cudaFuncGetAttributes(attributes: Out<FunctionAttributes>, stub: usize) -> Status {
    with_driver(|driver| attributes.fill(|| FunctionAttributes::of(driver, bind::function(driver, stub)?)))
}

pub fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<c_int>,
    stub: usize,
    block_size: c_int,
    shared_bytes: usize,
) -> Status {
    with_driver(|driver| {
        blocks.fill(|| driver.resident_blocks(bind::function(driver, stub)?, block_size, shared_bytes))
    })
}
