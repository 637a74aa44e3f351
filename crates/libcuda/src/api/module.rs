//! Modules and kernels.

use std::ffi::{c_char, c_int, c_uint};

use ptxkit_cpu::{Driver, Function, Handle, Module, Stream};
use ptxkit_cuapi::abi::{Address, LaunchShape};
use ptxkit_cuapi::boundary::Out;
use ptxkit_cuapi::{Result, Status, require};

use super::{c_string, read_file};
use crate::arguments;
use crate::call::with_driver;
use crate::jit_options::JitOptions;

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoad(module: Out<Handle<Module>>, path: *const c_char) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes a C string.
        let path = unsafe { c_string(path) }?;
        let image = read_file(path)?;
        module.fill(|| JitOptions::default().load(|| driver.load_module(&image, &path.to_string_lossy())))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadData(module: Out<Handle<Module>>, image: *const c_char) -> Status {
    // SAFETY: the caller passes a whole image.
    with_driver(|driver| module.fill(|| unsafe { load(driver, image, JitOptions::default()) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadDataEx(
    module: Out<Handle<Module>>,
    image: *const c_char,
    option_count: c_uint,
    options: *const c_uint,
    values: *mut usize,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes a whole image, and that many options.
        module.fill(|| unsafe { load(driver, image, JitOptions::new(option_count, options, values)?) })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuModuleUnload(module: Handle<Module>) -> Status {
    with_driver(|driver| driver.unload_module(module))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleGetFunction(
    function: Out<Handle<Function>>,
    module: Handle<Module>,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| function.fill(|| driver.find_function(module, &unsafe { c_string(name) }?.to_string_lossy())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleGetGlobal_v2(
    address: Out<Address>,
    size: Out<usize>,
    module: Handle<Module>,
    name: *const c_char,
) -> Status {
    with_driver(|driver| {
        require(!address.is_null() || !size.is_null())?;
        // SAFETY: the caller passes a C string.
        let variable = driver.find_variable(module, &unsafe { c_string(name) }?.to_string_lossy())?;
        address.fill_both_if_wanted(&size, variable);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncGetAttribute(value: Out<c_int>, attribute: c_uint, function: Handle<Function>) -> Status {
    with_driver(|driver| value.fill(|| driver.function_attribute(function, attribute)))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetAttribute(function: Handle<Function>, attribute: c_uint, value: c_int) -> Status {
    with_driver(|driver| driver.set_function_attribute(function, attribute, value))
}

#[unsafe(no_mangle)]
extern "C" fn cuFuncSetCacheConfig(function: Handle<Function>, preference: c_uint) -> Status {
    with_driver(|driver| driver.set_function_cache_preference(function, preference))
}

#[unsafe(no_mangle)]
extern "C" fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<c_int>,
    function: Handle<Function>,
    block_size: c_int,
    shared_bytes: usize,
) -> Status {
    with_driver(|driver| blocks.fill(|| driver.resident_blocks(function, block_size, shared_bytes)))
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
    let shared_bytes_for = |size| shared_bytes_for.map_or(shared_bytes, |ask| ask(size));
    with_driver(|driver| {
        blocks.fill_both(&block_size, || driver.fullest_launch(function, size_limit, shared_bytes_for))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchKernel(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    shared_bytes: c_uint,
    stream: Handle<Stream>,
    pointers: *const *const u8,
    extra: *const usize,
) -> Status {
    let shape = LaunchShape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared_bytes };
    with_driver(|driver| {
        // SAFETY: the caller passes the kernel's arguments in one of the two ways.
        driver.launch(function, shape, stream, |kernel| unsafe { arguments::pack(kernel, pointers, extra) })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchCooperativeKernel(
    function: Handle<Function>,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    shared_bytes: c_uint,
    stream: Handle<Stream>,
    pointers: *const *const u8,
) -> Status {
    let shape = LaunchShape { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared_bytes };
    with_driver(|driver| {
        driver.check_cooperative(function, &shape)?;
        // SAFETY: the caller passes the kernel's arguments.
        driver.launch(function, shape, stream, |kernel| unsafe { arguments::pack(kernel, pointers, std::ptr::null()) })
    })
}

/// # Safety
/// `image` is null, or points to a whole fatbin or to bytes that end in a NUL.
unsafe fn load(driver: &Driver, image: *const c_char, options: JitOptions) -> Result<Handle<Module>> {
    require(!image.is_null())?;
    // SAFETY: the contract above.
    options.load(|| unsafe { driver.load_module_at(image) })
}
