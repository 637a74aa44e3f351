//! The driver's functions, under the names that it exports them by.
//!
//! Each is looked up when first called, since an old driver lacks the new ones. A `_v2` name is the function as the
//! reference describes it; the plain name is an older form. Where CUDA 13 has added a newer form again
//! (`cuEventElapsedTime`, `cuMemPrefetchAsync`, `cuMemAdvise`), the one here is what every driver exports.

use std::ffi::{c_char, c_int, c_uint, c_void};

use libloading::os::unix::Library;
use ptxkit_cuda_abi::{
    Address, Context, Copy2d, Copy3d, Device, Event, FaultListener, Function, HostFunction, Module, Result, Status,
    Stream, StreamCallback, Uuid,
};

use crate::entry_point::EntryPoint;

/// A function is `safe` if its types alone make every call sound.
macro_rules! functions {
    ($($safety:ident $name:ident($($parameter:ident: $type:ty),*);)*) => {
        #[expect(non_snake_case, reason = "the C names")]
        pub(crate) struct Symbols {
            library: Library,
            $($name: EntryPoint<unsafe extern "C" fn($($type),*) -> Status>,)*
        }

        #[expect(non_snake_case, clippy::too_many_arguments, reason = "the C names and signatures")]
        impl Symbols {
            pub(crate) fn new(library: Library) -> Self {
                Self { library, $($name: EntryPoint::unresolved(),)* }
            }

            $(functions!(@method $safety $name($($parameter: $type),*));)*
        }
    };
    (@method safe $($signature:tt)*) => { functions!(@method [] $($signature)*); };
    (@method unsafe $($signature:tt)*) => { functions!(@method [unsafe] $($signature)*); };
    (@method [$($unsafe:tt)?] $name:ident($($parameter:ident: $type:ty),*)) => {
        pub(crate) $($unsafe)? fn $name(&self, $($parameter: $type),*) -> Result<()> {
            // SAFETY: the field's type is the function's signature in the API reference.
            let function = unsafe { self.resolve(&self.$name, stringify!($name)) }?;
            // SAFETY: the library is never unloaded. The arguments are valid by their types, or else this method
            // is unsafe and its caller answers for them.
            unsafe { function($($parameter),*) }.into_result()
        }
    };
}

impl Symbols {
    /// # Safety
    /// As for [`EntryPoint::of`].
    pub(crate) unsafe fn resolve<F: Copy>(&self, entry_point: &EntryPoint<F>, name: &str) -> Result<F> {
        // SAFETY: the contract above.
        entry_point.get_or_find(name, |name| unsafe { self.library.get(name.as_bytes()) }.ok().map(|symbol| *symbol))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        // SAFETY: the address is not used.
        unsafe { self.library.get::<*const c_void>(name.as_bytes()) }.is_ok()
    }
}

functions! {
    // Only our own driver has these two.
    safe ptxkitFinishCheck(ended_well: c_int);
    unsafe ptxkitSetFaultListener(listener: FaultListener);

    safe cuInit(flags: c_uint);
    safe cuDriverGetVersion(version: &mut c_int);

    safe cuDeviceGetCount(count: &mut c_int);
    safe cuDeviceGet(device: &mut Device, ordinal: c_int);
    unsafe cuDeviceGetName(name: *mut c_char, capacity: c_int, device: Device);
    safe cuDeviceGetUuid(uuid: &mut Uuid, device: Device);
    safe cuDeviceGetUuid_v2(uuid: &mut Uuid, device: Device);
    safe cuDeviceTotalMem_v2(bytes: &mut usize, device: Device);
    safe cuDeviceGetAttribute(value: &mut c_int, attribute: c_uint, device: Device);

    safe cuDevicePrimaryCtxRetain(context: &mut Context, device: Device);
    unsafe cuDevicePrimaryCtxRelease_v2(device: Device);
    unsafe cuDevicePrimaryCtxReset_v2(device: Device);
    safe cuDevicePrimaryCtxSetFlags_v2(device: Device, flags: c_uint);
    safe cuCtxGetCurrent(context: &mut Context);
    safe cuCtxSetCurrent(context: Context);
    safe cuCtxGetId(context: Context, id: &mut u64);
    safe cuCtxGetDevice(device: &mut Device);
    safe cuCtxGetFlags(flags: &mut c_uint);
    safe cuCtxGetLimit(value: &mut usize, limit: c_uint);
    safe cuCtxSetLimit(limit: c_uint, value: usize);
    safe cuCtxGetCacheConfig(preference: &mut c_uint);
    safe cuCtxSetCacheConfig(preference: c_uint);
    safe cuCtxGetStreamPriorityRange(least: &mut c_int, greatest: &mut c_int);
    safe cuCtxSynchronize();

    unsafe cuModuleLoadDataEx(
        module: &mut Module, image: *const c_void, count: c_uint, options: *mut c_uint, values: *mut usize
    );
    unsafe cuLinkCreate_v2(count: c_uint, options: *mut c_uint, values: *mut usize, linker: &mut usize);
    unsafe cuLinkAddData_v2(
        linker: usize, kind: c_uint, data: *const c_char, size: usize, name: *const c_char, count: c_uint,
        options: *mut c_uint, values: *mut usize
    );
    unsafe cuLinkComplete(linker: usize, image: &mut *const c_void, size: &mut usize);
    unsafe cuLinkDestroy(linker: usize);
    unsafe cuModuleUnload(module: Module);
    unsafe cuModuleGetFunction(function: &mut Function, module: Module, name: *const c_char);
    unsafe cuModuleGetGlobal_v2(address: &mut Address, size: &mut usize, module: Module, name: *const c_char);
    safe cuFuncGetAttribute(value: &mut c_int, attribute: c_uint, function: Function);
    safe cuFuncSetAttribute(function: Function, attribute: c_uint, value: c_int);
    safe cuFuncSetCacheConfig(function: Function, preference: c_uint);
    safe cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: &mut c_int, function: Function, block_size: c_int, shared_bytes: usize
    );
    unsafe cuLaunchKernel(
        function: Function, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint, block_y: c_uint,
        block_z: c_uint, shared_bytes: c_uint, stream: Stream, arguments: *const *const c_void, extra: *const usize
    );
    unsafe cuLaunchCooperativeKernel(
        function: Function, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint, block_y: c_uint,
        block_z: c_uint, shared_bytes: c_uint, stream: Stream, arguments: *const *const c_void
    );

    safe cuMemGetInfo_v2(free: &mut usize, total: &mut usize);
    safe cuMemAlloc_v2(address: &mut Address, size: usize);
    safe cuMemAllocPitch_v2(address: &mut Address, pitch: &mut usize, width: usize, height: usize, element: c_uint);
    safe cuMemAllocManaged(address: &mut Address, size: usize, flags: c_uint);
    unsafe cuMemFree_v2(address: Address);
    safe cuMemAllocAsync(address: &mut Address, size: usize, stream: Stream);
    unsafe cuMemFreeAsync(address: Address, stream: Stream);
    safe cuMemHostAlloc(address: &mut Address, size: usize, flags: c_uint);
    unsafe cuMemFreeHost(address: Address);
    unsafe cuMemHostRegister_v2(address: Address, size: usize, flags: c_uint);
    safe cuMemHostUnregister(address: Address);
    safe cuMemHostGetDevicePointer_v2(on_device: &mut Address, on_host: Address, flags: c_uint);
    unsafe cuPointerGetAttributes(count: c_uint, attributes: *mut c_uint, values: *mut *mut c_void, address: Address);
    safe cuMemPrefetchAsync(address: Address, size: usize, device: Device, stream: Stream);
    safe cuMemAdvise(address: Address, size: usize, advice: c_uint, device: Device);

    unsafe cuMemcpy(to: Address, from: Address, size: usize);
    unsafe cuMemcpyHtoD_v2(to: Address, from: Address, size: usize);
    unsafe cuMemcpyDtoH_v2(to: Address, from: Address, size: usize);
    unsafe cuMemcpyDtoD_v2(to: Address, from: Address, size: usize);
    unsafe cuMemcpyAsync(to: Address, from: Address, size: usize, stream: Stream);
    unsafe cuMemcpyHtoDAsync_v2(to: Address, from: Address, size: usize, stream: Stream);
    unsafe cuMemcpyDtoHAsync_v2(to: Address, from: Address, size: usize, stream: Stream);
    unsafe cuMemcpyDtoDAsync_v2(to: Address, from: Address, size: usize, stream: Stream);
    unsafe cuMemcpy2DUnaligned_v2(copy: &Copy2d);
    unsafe cuMemcpy3DAsync_v2(copy: &Copy3d, stream: Stream);
    unsafe cuMemsetD8_v2(to: Address, byte: u8, size: usize);
    unsafe cuMemsetD8Async(to: Address, byte: u8, size: usize, stream: Stream);
    unsafe cuMemsetD2D8_v2(to: Address, pitch: usize, byte: u8, width: usize, height: usize);
    unsafe cuMemsetD2D8Async(to: Address, pitch: usize, byte: u8, width: usize, height: usize, stream: Stream);

    safe cuStreamCreateWithPriority(stream: &mut Stream, flags: c_uint, priority: c_int);
    unsafe cuStreamDestroy_v2(stream: Stream);
    safe cuStreamGetFlags(stream: Stream, flags: &mut c_uint);
    safe cuStreamGetPriority(stream: Stream, priority: &mut c_int);
    safe cuStreamQuery(stream: Stream);
    safe cuStreamSynchronize(stream: Stream);
    safe cuStreamWaitEvent(stream: Stream, event: Event, flags: c_uint);
    unsafe cuStreamAddCallback(stream: Stream, callback: StreamCallback<Stream>, data: usize, flags: c_uint);
    unsafe cuLaunchHostFunc(stream: Stream, function: HostFunction, data: usize);

    safe cuEventCreate(event: &mut Event, flags: c_uint);
    unsafe cuEventDestroy_v2(event: Event);
    safe cuEventRecord(event: Event, stream: Stream);
    safe cuEventQuery(event: Event);
    safe cuEventSynchronize(event: Event);
    safe cuEventElapsedTime(milliseconds: &mut f32, start: Event, end: Event);
}
