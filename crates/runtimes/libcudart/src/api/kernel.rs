//! Launches, and the attributes of kernels. A kernel is named by the address of its host stub, or by its handle in
//! a library.

use std::ffi::{c_int, c_uint, c_void};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::{Out, ThreadStack};
use ptxkit_cuda_abi::{Error, Function, Kernel, LaunchAttribute, LaunchConfig, LaunchShape, Result, Status, Stream};

use crate::call::{self, given, with_driver};
use crate::properties::FunctionAttributes;
use crate::{bind, context, unread};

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

impl Configuration {
    fn shape(&self) -> Result<LaunchShape> {
        let shared_bytes = self.shared_bytes.try_into().map_err(|_| Error::INVALID_VALUE)?;
        Ok(LaunchShape { grid: self.grid.0, block: self.block.0, shared_bytes })
    }
}

impl ExtendedConfiguration {
    fn for_driver(&self) -> Result<LaunchConfig<Stream>> {
        let Self { basic, attributes, attribute_count } = *self;
        Ok(LaunchConfig { shape: basic.shape()?, stream: basic.stream, attributes, attribute_count })
    }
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
    let Some(config) = config else { return call::fail(Error::INVALID_VALUE) };
    launch(stub, config.basic, |driver, function, _| {
        let config = &config.for_driver()?;
        // SAFETY: the caller passes that many attributes, and an argument for each parameter.
        unsafe { driver.symbols().cuLaunchKernelEx(config, function, arguments, std::ptr::null_mut()) }
    })
}

fn launch(
    stub: usize,
    configuration: Configuration,
    submit: impl FnOnce(&Driver, Function, LaunchShape) -> Result<()>,
) -> Status {
    let is_result_dropped = unread::take_stub();
    with_driver(|driver| {
        let function = bind::function(driver, stub);
        let result = function.and_then(|function| {
            let shape = configuration.shape()?;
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

pub unsafe fn cudaOccupancyMaxActiveClusters(
    clusters: *mut c_int,
    stub: usize,
    config: Option<&ExtendedConfiguration>,
) -> Status {
    with_driver(|driver| {
        let (function, config) = (bind::function(driver, stub)?, given(config)?.for_driver()?);
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuOccupancyMaxActiveClusters(clusters, function, &config) }
    })
}

pub unsafe fn cudaOccupancyMaxPotentialClusterSize(
    blocks: *mut c_int,
    stub: usize,
    config: Option<&ExtendedConfiguration>,
) -> Status {
    with_driver(|driver| {
        let (function, config) = (bind::function(driver, stub)?, given(config)?.for_driver()?);
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuOccupancyMaxPotentialClusterSize(blocks, function, &config) }
    })
}

/// Gives the kernel's function. A file's code is a module, and so has no `CUkernel` that shares its variables.
pub fn cudaGetKernel(kernel: Out<Kernel>, stub: usize) -> Status {
    // SAFETY: each of the runtime's calls takes such a handle for a kernel.
    let as_kernel = |function: Function| unsafe { Kernel::from_address(function.address()) };
    with_driver(|driver| kernel.fill(|| bind::function(driver, stub).map(as_kernel)))
}

pub unsafe fn cudaKernelSetAttributeForDevice(
    kernel: Kernel,
    attribute: c_uint,
    value: c_int,
    ordinal: c_int,
) -> Status {
    with_driver(|driver| {
        let (current, device) = (bind::context(driver)?, driver.device(ordinal)?);
        let Some(stub) = bind::stub_behind(kernel.address()) else {
            // SAFETY: in all else the two have one contract.
            return unsafe { driver.symbols().cuKernelSetAttribute(attribute, value, kernel, device) };
        };
        if device != context::current_device(driver)? {
            context::activate(driver, device)?;
        }
        let set = |function| driver.symbols().safe().cuFuncSetAttribute(function, attribute, value);
        bind::function(driver, stub).and_then(set).and(driver.set_current_context(current))
    })
}
