//! Modules.

use std::ffi::{c_char, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Result, Status, require};
use ptxkit_driver::{Driver, Function, Handle, Module, measure_image};

use crate::call::{plain, with_driver};
use crate::jit_options::JitOptions;
use crate::pointers::{c_string, read_file, write_items};

pub unsafe fn cuModuleLoad(module: Out<Handle<Module>>, path: *const c_char) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes a C string.
        let path = unsafe { c_string(path) }?;
        let image = read_file(path)?;
        module.fill(|| JitOptions::default().load(|| driver.load_module(&image, &path.to_string_lossy())))
    })
}

pub unsafe fn cuModuleLoadData(module: Out<Handle<Module>>, image: *const c_char) -> Status {
    // SAFETY: the caller passes a whole image.
    with_driver(|driver| module.fill(|| unsafe { load(driver, image, JitOptions::default()) }))
}

pub unsafe fn cuModuleLoadDataEx(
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

pub fn cuModuleUnload(module: Handle<Module>) -> Status {
    with_driver(|driver| driver.unload_module(module))
}

pub unsafe fn cuModuleGetFunction(
    function: Out<Handle<Function>>,
    module: Handle<Module>,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| function.fill(|| driver.find_function(module, &unsafe { c_string(name) }?.to_string_lossy())))
}

pub fn cuModuleGetFunctionCount(count: Out<c_uint>, module: Handle<Module>) -> Status {
    with_driver(|driver| count.fill(|| Ok(driver.module(module)?.kernel_names()?.len() as c_uint)))
}

pub unsafe fn cuModuleEnumerateFunctions(
    functions: *mut Handle<Function>,
    capacity: c_uint,
    module: Handle<Module>,
) -> Status {
    with_driver(|driver| {
        let found = driver.module(module)?.kernel_names()?.into_iter().map(|name| driver.find_function(module, &name));
        // SAFETY: the caller's array has that capacity.
        unsafe { write_items(functions, capacity as usize, found) }
    })
}

pub unsafe fn cuModuleGetGlobal_v2(
    address: Out<Address>,
    size: Out<usize>,
    module: Handle<Module>,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| unsafe { give_variable(address, size, name, |name| driver.find_variable(module, name)) })
}

/// Gives the mode that the environment asks for. In either, a kernel is lowered when it is first asked for.
pub fn cuModuleGetLoadingMode(mode: Out<c_uint>) -> Status {
    const EAGER: c_uint = 1;
    const LAZY: c_uint = 2;
    plain(|| mode.fill(|| Ok(if ptxkit_cuda_abi::loads_eagerly() { EAGER } else { LAZY })))
}

/// # Safety
/// `image` is null, or points to a whole fatbin or to bytes that end in a NUL.
unsafe fn load(driver: &Driver, image: *const c_char, options: JitOptions) -> Result<Handle<Module>> {
    require(!image.is_null())?;
    // SAFETY: the contract above.
    options.load(|| driver.load_module(unsafe { measure_image(image) }, "<module>"))
}

/// # Safety
/// `name` is null or a C string.
pub(super) unsafe fn give_variable(
    address: Out<Address>,
    size: Out<usize>,
    name: *const c_char,
    find: impl FnOnce(&str) -> Result<(Address, usize)>,
) -> Result<()> {
    require(!address.is_null() || !size.is_null())?;
    // SAFETY: the contract above.
    let variable = find(&unsafe { c_string(name) }?.to_string_lossy())?;
    address.fill_both_if_wanted(&size, variable);
    Ok(())
}
