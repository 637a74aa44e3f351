//! The Rust type for each C type in the driver's rows of the table, where it is not the one that a client sees.

#![expect(non_camel_case_types, reason = "the C names")]

use std::ffi::c_int;

pub use ptxkit_cuda_abi::c_types::*;
use ptxkit_cuda_abi::{KernelParameters, LaunchConfig, StreamCallback};
use ptxkit_driver::{self as driver, Handle};

use crate::api;

ptxkit_cuda_abi::c_types! {
    CUarray = Handle<driver::Array>;
    CUcontext = Handle<driver::Context>;
    CUdevice = c_int;
    CUevent = Handle<driver::Event>;
    CUfunction = Handle<driver::Function>;
    CUgraph = Handle<driver::Graph>;
    CUgraphExec = Handle<driver::Executable>;
    CUgraphNode = Handle<driver::Node>;
    CUkernel = Handle<driver::Kernel>;
    CUlibrary = Handle<driver::Library>;
    CUlinkState = Handle<driver::Linker>;
    CUmemGenericAllocationHandle = Handle<driver::PhysicalAllocation>;
    CUmemoryPool = Handle<driver::Pool>;
    CUmipmappedArray = Handle<driver::MipmappedArray>;
    CUmodule = Handle<driver::Module>;
    CUstream = Handle<driver::Stream>;
    CUuserObject = Handle<driver::UserObject>;

    CUstreamCallback = Option<StreamCallback<CUstream>>;

    CUctxCreateParams = api::CreationParameters;
    CUDA_ARRAY_DESCRIPTOR = api::FlatShape;
    CUDA_BATCH_MEM_OP_NODE_PARAMS = api::BatchNode;
    CUDA_GRAPH_INSTANTIATE_PARAMS = api::Instantiation;
    CUDA_HOST_NODE_PARAMS = driver::HostCall;
    CUDA_KERNEL_NODE_PARAMS = api::KernelNode;
    CUDA_KERNEL_NODE_PARAMS_v1 = KernelParameters<CUfunction>;
    CUDA_MEM_ALLOC_NODE_PARAMS = api::AllocationNode;
    CUDA_MEMSET_NODE_PARAMS = driver::Fill;
    CUgraphEdgeData = driver::EdgeData;
    CUgraphExecUpdateResultInfo = driver::UpdateOutcome;
    CUlaunchConfig = LaunchConfig<CUstream>;
    CUmemAccessDesc = driver::Access;
    CUmemAllocationProp = driver::PhysicalProperties;
    CUmemcpyAttributes = api::CopyAttributes;
    CUmemLocation = driver::Location;
    CUmemPoolProps = driver::PoolProperties;
    CUstreamBatchMemOpParams = driver::MemoryOperation;
}
