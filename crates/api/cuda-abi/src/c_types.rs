//! The Rust type for each C type that the table of functions names, as a client of the driver sees it.
//!
//! A library imports all of these into a module of its own, and there redefines those that it looks into.

#![expect(non_camel_case_types, reason = "the C names")]

use std::ffi::{c_int, c_uint, c_void};

use crate::data::*;
use crate::error::Status;
use crate::handle::*;
use crate::texture::{ArrayShape, Resource, Sampling};

/// Defines each C name as a Rust type, and `LAYOUTS`, which a test compares with the headers.
#[macro_export]
macro_rules! c_types {
    ($($($name:ident)+ = $type:ty;)*) => {
        $($(pub type $name = $type;)+)*

        /// The size and alignment that this module gives each C type.
        pub const LAYOUTS: &[(&str, std::alloc::Layout)] =
            &[$($((stringify!($name), std::alloc::Layout::new::<$name>()),)+)*];
    };
}

c_types! {
    CUresult cudaError_t = Status;
    cuuint32_t = u32;
    cuuint64_t CUgraphConditionalHandle cudaGraphConditionalHandle CUmemGenericAllocationHandle = u64;
    CUdeviceptr CUtexObject cudaTextureObject_t CUsurfObject cudaSurfaceObject_t = Address;

    CUarray_format CUdevice_attribute CUdevice_P2PAttribute CUdriverProcAddressQueryResult CUfunc_cache
    CUfunction_attribute CUfunctionLoadingState CUgraphExecUpdateResult CUgraphNodeType CUjit_option CUjitInputType
    CUlibraryOption CUlimit CUmem_advise CUmemAccess_flags CUmemPool_attribute CUmoduleLoadingMode CUpointer_attribute
    CUsharedconfig CUstreamCaptureMode CUstreamCaptureStatus CUexecAffinityType CUgraphMem_attribute CUkernelNodeAttrID
    cudaKernelNodeAttrID CUmem_range_attribute CUmemAllocationGranularity_flags CUmemAllocationHandleType
    CUmemAllocationType CUstreamAttrID cudaStreamAttrID = c_uint;

    CUarray cudaArray_t cudaArray_const_t = Array;
    CUcontext cudaExecutionContext_t = Context;
    CUdevice = Device;
    CUevent cudaEvent_t = Event;
    CUfunction cudaFunction_t = Function;
    CUgraph cudaGraph_t = Graph;
    CUgraphExec cudaGraphExec_t = Executable;
    CUgraphNode cudaGraphNode_t = Node;
    CUgreenCtx = *mut c_void;
    CUkernel cudaKernel_t = Kernel;
    CUlibrary cudaLibrary_t = Library;
    CUlinkState = Linker;
    CUmemoryPool cudaMemPool_t = Pool;
    CUmipmappedArray cudaMipmappedArray_t cudaMipmappedArray_const_t = MipmappedArray;
    CUmodule = Module;
    CUstream cudaStream_t = Stream;
    CUuserObject cudaUserObject_t = UserObject;

    CUhostFn cudaHostFn_t = Option<HostFunction>;
    CUoccupancyB2DSize = Option<extern "C" fn(c_int) -> usize>;
    CUstreamCallback cudaStreamCallback_t = Option<StreamCallback<Stream>>;
    ptxkitFaultListener = FaultListener;

    CUDA_ARRAY3D_DESCRIPTOR = ArrayShape;
    CUDA_KERNEL_NODE_PARAMS_v1 = KernelParameters<Function>;
    CUDA_MEMCPY2D = Copy2d;
    CUDA_MEMCPY3D CUDA_MEMCPY3D_PEER = Copy3d;
    CUDA_RESOURCE_DESC = Resource;
    CUDA_TEXTURE_DESC = Sampling;
    CUgraphNodeParams cudaGraphNodeParams = NodeParameters;
    CUipcEventHandle cudaIpcEventHandle_t CUipcMemHandle cudaIpcMemHandle_t = IpcHandle;
    CUmemPoolPtrExportData cudaMemPoolPtrExportData = IpcHandle;
    CUkernelNodeAttrValue cudaKernelNodeAttrValue CUstreamAttrValue cudaStreamAttrValue = AttributeValue;
    CUlaunchConfig = LaunchConfig<Stream>;
    CUmemLocation cudaMemLocation = Location;
    CUuuid = Uuid;
}

/// Defines structures that a client only passes by pointer. A second name is the runtime's, for the same layout.
macro_rules! opaque {
    ($($name:ident $($runtime_name:ident)?;)*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
        $(pub type $runtime_name = $name;)?
    )*};
}

opaque! {
    CUctxCreateParams;
    CUDA_ARRAY_DESCRIPTOR;
    CUDA_BATCH_MEM_OP_NODE_PARAMS;
    CUDA_GRAPH_INSTANTIATE_PARAMS cudaGraphInstantiateParams;
    CUDA_HOST_NODE_PARAMS cudaHostNodeParams;
    CUDA_KERNEL_NODE_PARAMS;
    CUDA_MEM_ALLOC_NODE_PARAMS cudaMemAllocNodeParams;
    CUDA_MEMSET_NODE_PARAMS cudaMemsetParams;
    CUDA_RESOURCE_VIEW_DESC cudaResourceViewDesc;
    CUexecAffinityParam;
    CUgraphEdgeData cudaGraphEdgeData;
    CUgraphExecUpdateResultInfo cudaGraphExecUpdateResultInfo;
    CUmemAccessDesc cudaMemAccessDesc;
    CUmemAllocationProp;
    CUmemcpyAttributes cudaMemcpyAttributes;
    CUmemPoolProps cudaMemPoolProps;
    CUstreamBatchMemOpParams;
}
