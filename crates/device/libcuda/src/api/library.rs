//! Libraries and their kernels.

use std::ffi::{c_char, c_int, c_uint, c_void};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::{Address, Error, Result, Status, require};
use ptxkit_driver::{Function, Handle, Kernel, Library, Module, measure_image};

use super::function::give_parameter;
use super::module::give_variable;
use crate::call::with_driver;
use crate::jit_options::JitOptions;
use crate::pointers::{c_string, items, read_file, write_items};

/// `CU_LIBRARY_BINARY_IS_PRESERVED`, a hint.
const IMAGE_IS_PRESERVED: c_uint = 1;

pub unsafe fn cuLibraryLoadData(
    library: Out<Handle<Library>>,
    image: *const c_char,
    jit_options: *const c_uint,
    jit_values: *mut usize,
    jit_count: c_uint,
    options: *const c_uint,
    _values: *const usize,
    count: c_uint,
) -> Status {
    with_driver(|driver| {
        require(!image.is_null())?;
        // SAFETY: the caller passes a whole image, and that many options of each kind.
        let (image, jit) = unsafe {
            check_options(items(options, count as usize)?)?;
            (measure_image(image), JitOptions::new(jit_count, jit_options, jit_values)?)
        };
        library.fill(|| jit.load(|| driver.load_library(image, "<library>")))
    })
}

pub unsafe fn cuLibraryLoadFromFile(
    library: Out<Handle<Library>>,
    path: *const c_char,
    jit_options: *const c_uint,
    jit_values: *mut usize,
    jit_count: c_uint,
    options: *const c_uint,
    _values: *const usize,
    count: c_uint,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes a C string, and that many options of each kind.
        let (path, jit) = unsafe {
            check_options(items(options, count as usize)?)?;
            (c_string(path)?, JitOptions::new(jit_count, jit_options, jit_values)?)
        };
        let image = read_file(path)?;
        library.fill(|| jit.load(|| driver.load_library(&image, &path.to_string_lossy())))
    })
}

pub fn cuLibraryUnload(library: Handle<Library>) -> Status {
    with_driver(|driver| driver.unload_library(library))
}

pub fn cuLibraryGetModule(module: Out<Handle<Module>>, library: Handle<Library>) -> Status {
    with_driver(|driver| module.fill(|| driver.library_module(library, Handle::NULL)))
}

pub unsafe fn cuLibraryGetGlobal(
    address: Out<Address>,
    size: Out<usize>,
    library: Handle<Library>,
    name: *const c_char,
) -> Status {
    with_driver(|driver| {
        let module = driver.library_module(library, Handle::NULL)?;
        // SAFETY: the caller passes a C string.
        unsafe { give_variable(address, size, name, |name| driver.find_variable(module, name)) }
    })
}

pub unsafe fn cuLibraryGetManaged(
    address: Out<Address>,
    size: Out<usize>,
    library: Handle<Library>,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| unsafe { give_variable(address, size, name, |name| driver.find_managed(library, name)) })
}

/// Finds nothing, as the reference allows where no device has unified function pointers.
pub fn cuLibraryGetUnifiedFunction(
    function: Out<*mut c_void>,
    library: Handle<Library>,
    _name: *const c_char,
) -> Status {
    with_driver(|driver| function.fill(|| driver.kernel_names(library).and(Err(Error::NOT_FOUND))))
}

pub unsafe fn cuLibraryGetKernel(kernel: Out<Handle<Kernel>>, library: Handle<Library>, name: *const c_char) -> Status {
    // SAFETY: the caller passes a C string.
    with_driver(|driver| kernel.fill(|| driver.find_kernel(library, &unsafe { c_string(name) }?.to_string_lossy())))
}

pub fn cuLibraryGetKernelCount(count: Out<c_uint>, library: Handle<Library>) -> Status {
    with_driver(|driver| count.fill(|| Ok(driver.kernel_names(library)?.len() as c_uint)))
}

pub unsafe fn cuLibraryEnumerateKernels(
    kernels: *mut Handle<Kernel>,
    capacity: c_uint,
    library: Handle<Library>,
) -> Status {
    with_driver(|driver| {
        let found = driver.kernel_names(library)?.into_iter().map(|name| driver.find_kernel(library, &name));
        // SAFETY: the caller's array has that capacity.
        unsafe { write_items(kernels, capacity as usize, found) }
    })
}

pub fn cuKernelGetFunction(function: Out<Handle<Function>>, kernel: Handle<Kernel>) -> Status {
    with_driver(|driver| function.fill(|| driver.kernel_function(kernel, Handle::NULL)))
}

pub fn cuKernelGetLibrary(library: Out<Handle<Library>>, kernel: Handle<Kernel>) -> Status {
    with_driver(|driver| library.fill(|| driver.kernel_library(kernel)))
}

pub fn cuKernelGetName(name: Out<*const c_char>, kernel: Handle<Kernel>) -> Status {
    with_driver(|driver| name.fill(|| Ok(driver.kernel_prototype(kernel, 0)?.name().as_ptr())))
}

pub fn cuKernelGetParamInfo(kernel: Handle<Kernel>, index: usize, offset: Out<usize>, size: Out<usize>) -> Status {
    with_driver(|driver| {
        driver.context(Handle::NULL)?;
        give_parameter(&*driver.kernel_prototype(kernel, 0)?, index, offset, size)
    })
}

pub fn cuKernelGetAttribute(value: Out<c_int>, attribute: c_uint, kernel: Handle<Kernel>, device: c_int) -> Status {
    with_driver(|driver| {
        value.fill(|| driver.function_attribute(&*driver.kernel_prototype(kernel, device)?, attribute))
    })
}

pub fn cuKernelSetAttribute(attribute: c_uint, value: c_int, kernel: Handle<Kernel>, device: c_int) -> Status {
    with_driver(|driver| driver.set_function_attribute(&*driver.kernel_prototype(kernel, device)?, attribute, value))
}

pub fn cuKernelSetCacheConfig(kernel: Handle<Kernel>, preference: c_uint, device: c_int) -> Status {
    with_driver(|driver| driver.set_function_cache_preference(&*driver.kernel_prototype(kernel, device)?, preference))
}

fn check_options(options: &[c_uint]) -> Result<()> {
    let Some(option) = options.iter().find(|&&option| option != IMAGE_IS_PRESERVED) else { return Ok(()) };
    say(format_args!("the CPU device does not support CUlibraryOption {option}"));
    Err(Error::NOT_SUPPORTED)
}
