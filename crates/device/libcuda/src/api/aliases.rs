//! Second names for functions whose versions take the same arguments.
//!
//! Clients that look names up ask for either. GCC's plugin ignores a driver that lacks the old names of the linker's
//! calls, without a word.

use std::ffi::{c_char, c_int, c_uint};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Status, Uuid};
use ptxkit_driver::{Context, Event, Executable, Graph, Handle, Linker, Module, Node, Stream};

macro_rules! aliases {
    ($($alias:ident = $module:ident::$name:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $alias($($parameter: $type),*) -> Status {
            let function: unsafe extern "C" fn($($type),*) -> Status = super::$module::$name;
            // SAFETY: the two have one contract.
            unsafe { function($($parameter),*) }
        }
    )*};
}

aliases! {
    cuDeviceGetUuid_v2 = device::cuDeviceGetUuid(uuid: Out<Uuid>, device: c_int);
    cuDevicePrimaryCtxRelease = context::cuDevicePrimaryCtxRelease_v2(device: c_int);
    cuDevicePrimaryCtxReset = context::cuDevicePrimaryCtxReset_v2(device: c_int);
    cuDevicePrimaryCtxSetFlags = context::cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint);
    cuCtxDestroy = context::cuCtxDestroy_v2(context: Handle<Context>);
    cuCtxPushCurrent = context::cuCtxPushCurrent_v2(context: Handle<Context>);
    cuCtxPopCurrent = context::cuCtxPopCurrent_v2(context: Out<Handle<Context>>);
    cuLinkCreate = link::cuLinkCreate_v2(
        count: c_uint, options: *const c_uint, values: *mut usize, linker: Out<Handle<Linker>>
    );
    cuLinkAddData = link::cuLinkAddData_v2(
        linker: Handle<Linker>, kind: c_uint, data: *const u8, size: usize, name: *const c_char,
        count: c_uint, options: *const c_uint, values: *mut usize
    );
    cuLinkAddFile = link::cuLinkAddFile_v2(
        linker: Handle<Linker>, kind: c_uint, path: *const c_char, count: c_uint, options: *const c_uint,
        values: *mut usize
    );
    cuModuleLoadFatBinary = module::cuModuleLoadData(module: Out<Handle<Module>>, image: *const c_char);
    cuMemHostRegister = memory::cuMemHostRegister_v2(address: Address, size: usize, flags: c_uint);
    cuStreamDestroy = stream::cuStreamDestroy_v2(stream: Handle<Stream>);
    cuEventDestroy = stream::cuEventDestroy_v2(event: Handle<Event>);
    cuEventElapsedTime_v2 = stream::cuEventElapsedTime(time: Out<f32>, start: Handle<Event>, end: Handle<Event>);
    cuGraphInstantiate = executable::cuGraphInstantiate_v2(
        executable: Out<Handle<Executable>>, graph: Handle<Graph>, node: Out<Handle<Node>>, log: *mut u8, size: usize
    );
}
