//! The kinds of node: adding one, reading it, and changing it in a graph or in an executable graph.

use std::ffi::c_uint;
use std::ptr::null;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Copy3d, Error, KernelParameters, Result, Status, require};
use ptxkit_driver::{
    Access, Context, Driver, Event, Executable, Fill, Function, Graph, Handle, HostCall, MemoryOperation, Node,
    NodeKind, Ownership, PoolProperties, Residency,
};

use super::graph::neighbours;
use crate::arguments::pack;
use crate::call::with_driver;
use crate::pointers::{given, items};

type KernelNodeV1 = KernelParameters<Handle<Function>>;

/// `CUDA_KERNEL_NODE_PARAMS_v2`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct KernelNode {
    v1: KernelNodeV1,
    /// A library's kernel, and the context for it. They count only if there is no function.
    kernel: Handle<Function>,
    context: Handle<Context>,
}

/// `CUDA_MEM_ALLOC_NODE_PARAMS`.
#[repr(C)]
pub struct AllocationNode {
    pool: PoolProperties,
    peers: *const Access,
    peer_count: usize,
    size: usize,
    address: Address,
}

/// `CUDA_BATCH_MEM_OP_NODE_PARAMS`.
#[repr(C)]
pub struct BatchNode {
    context: Handle<Context>,
    count: c_uint,
    operations: *const MemoryOperation,
    flags: c_uint,
}

/// Defines entry points that make an operation from their last parameters, and put it in a new node, in an old one
/// or in an executable graph. `$old` is what the node did before, if anything.
macro_rules! nodes {
    ($(
        [$($role:ident $name:ident),*] $parameters:tt |$driver:pat_param, $old:pat_param| $make:expr;
    )*) => {$($(nodes!(@$role $name $parameters |$driver, $old| $make);)*)*};

    (@add $name:ident($($parameter:ident: $type:ty),*) |$driver:pat_param, $old:pat_param| $make:expr) => {
        pub unsafe fn $name(
            node: Out<Handle<Node>>, graph: Handle<Graph>, after: *const Handle<Node>, count: usize,
            $($parameter: $type),*
        ) -> Status {
            let make = |$driver: &Driver, $old: Option<&NodeKind>| -> Result<NodeKind> { $make };
            with_driver(|driver| {
                // SAFETY: the caller passes that many dependencies.
                node.fill(|| driver.add_node(graph, unsafe { neighbours(after, null(), count) }?, make(driver, None)?))
            })
        }
    };
    (@set $name:ident($($parameter:ident: $type:ty),*) |$driver:pat_param, $old:pat_param| $make:expr) => {
        pub unsafe fn $name(node: Handle<Node>, $($parameter: $type),*) -> Status {
            let make = |$driver: &Driver, $old: Option<&NodeKind>| -> Result<NodeKind> { $make };
            with_driver(|driver| driver.set_operation(node, make(driver, Some(&driver.operation_of(node)?))?))
        }
    };
    (@update $name:ident($($parameter:ident: $type:ty),*) |$driver:pat_param, $old:pat_param| $make:expr) => {
        pub unsafe fn $name(graph: Handle<Executable>, node: Handle<Node>, $($parameter: $type),*) -> Status {
            let make = |$driver: &Driver, $old: Option<&NodeKind>| -> Result<NodeKind> { $make };
            with_driver(|driver| driver.update_step(graph, node, |old| make(driver, Some(old))))
        }
    };
}

nodes! {
    [add cuGraphAddKernelNode, set cuGraphKernelNodeSetParams, update cuGraphExecKernelNodeSetParams]
    (node: Option<&KernelNodeV1>) |driver, old| kernel_operation(driver, (*given(node)?).into(), residency_of(old));

    [add cuGraphAddKernelNode_v2, set cuGraphKernelNodeSetParams_v2, update cuGraphExecKernelNodeSetParams_v2]
    (node: Option<&KernelNode>) |driver, old| kernel_operation(driver, *given(node)?, residency_of(old));

    [add cuGraphAddMemcpyNode, update cuGraphExecMemcpyNodeSetParams]
    (copy: Option<&Copy3d>, context: Handle<Context>) |driver, _| copy_operation(driver, copy, context);
    [set cuGraphMemcpyNodeSetParams](copy: Option<&Copy3d>) |driver, _| copy_operation(driver, copy, Handle::NULL);

    [add cuGraphAddMemsetNode, update cuGraphExecMemsetNodeSetParams]
    (fill: Option<&Fill>, context: Handle<Context>) |driver, _| fill_operation(driver, fill, context);
    [set cuGraphMemsetNodeSetParams](fill: Option<&Fill>) |driver, _| driver.fill_operation(*given(fill)?);

    [add cuGraphAddHostNode, set cuGraphHostNodeSetParams, update cuGraphExecHostNodeSetParams]
    (call: Option<&HostCall>) |_, _| given(call)?.into_node_kind();

    [add cuGraphAddChildGraphNode, update cuGraphExecChildGraphNodeSetParams]
    (child: Handle<Graph>) |_, _| Ok(NodeKind::Child(child, Ownership::Copied));

    [add cuGraphAddEventRecordNode, set cuGraphEventRecordNodeSetEvent, update cuGraphExecEventRecordNodeSetEvent]
    (event: Handle<Event>) |driver, _| driver.event_or_captured(event).map(NodeKind::Record);

    [add cuGraphAddEventWaitNode, set cuGraphEventWaitNodeSetEvent, update cuGraphExecEventWaitNodeSetEvent]
    (event: Handle<Event>) |driver, _| driver.event_or_captured(event).map(NodeKind::Wait);

    [add cuGraphAddBatchMemOpNode, set cuGraphBatchMemOpNodeSetParams, update cuGraphExecBatchMemOpNodeSetParams]
    (node: Option<&BatchNode>) |driver, _| batch_operation(driver, given(node)?);

    [add cuGraphAddEmptyNode]() |_, _| Ok(NodeKind::Empty);
    [add cuGraphAddMemAllocNode](node: Option<&mut AllocationNode>) |driver, _| allocation(driver, given(node)?);
    [add cuGraphAddMemFreeNode](address: Address) |driver, _| driver.free_operation(address);
}

/// Defines entry points that read a node, which must be of their kind.
macro_rules! readers {
    ($($name:ident -> $type:ty: $kind:ident($($content:pat),*) => $value:expr;)*) => {$(
        pub fn $name(node: Handle<Node>, out: Out<$type>) -> Status {
            with_driver(|driver| match driver.operation_of(node)? {
                NodeKind::$kind($($content),*) => out.fill(|| Ok($value)),
                _ => Err(Error::INVALID_VALUE),
            })
        }
    )*};
}

readers! {
    cuGraphKernelNodeGetParams -> KernelNodeV1: Kernel(call) => call.parameters();
    cuGraphKernelNodeGetParams_v2 -> KernelNode: Kernel(call)
        => KernelNode { context: call.context(), ..call.parameters().into() };
    cuGraphMemcpyNodeGetParams -> Copy3d: Copy(transfer) => transfer.parameters();
    cuGraphMemsetNodeGetParams -> Fill: Fill(fill) => fill;
    cuGraphHostNodeGetParams -> HostCall: Host(call) => call;
    cuGraphChildGraphNodeGetGraph -> Handle<Graph>: Child(child, _) => child;
    cuGraphEventRecordNodeGetEvent -> Handle<Event>: Record(event) => event.handle();
    cuGraphEventWaitNodeGetEvent -> Handle<Event>: Wait(event) => event.handle();
    cuGraphBatchMemOpNodeGetParams -> BatchNode: Batch(batch) => BatchNode {
        context: batch.context,
        count: batch.operations.len() as c_uint,
        operations: batch.operations.as_ptr(),
        flags: 0,
    };
    cuGraphMemFreeNodeGetParams -> Address: Free(memory) => memory.address();
    cuGraphMemAllocNodeGetParams -> AllocationNode: Allocate(memory) => AllocationNode {
        pool: PoolProperties::of_device(memory.device()),
        peers: null(),
        peer_count: 0,
        size: memory.size(),
        address: memory.address(),
    };
}

impl From<KernelNodeV1> for KernelNode {
    fn from(v1: KernelNodeV1) -> Self {
        Self { v1, kernel: Handle::NULL, context: Handle::NULL }
    }
}

/// A kernel node that is cooperative stays so when it gets new parameters.
pub(super) fn residency_of(old: Option<&NodeKind>) -> Residency {
    if let Some(NodeKind::Kernel(old)) = old { old.residency() } else { Residency::Any }
}

pub(super) fn kernel_operation(driver: &Driver, node: KernelNode, residency: Residency) -> Result<NodeKind> {
    let KernelParameters { function, shape, arguments, extra } = node.v1;
    let (function, context) =
        if function == Handle::NULL { (node.kernel, node.context) } else { (function, Handle::NULL) };
    // SAFETY: the structure comes from a C caller, which passes the kernel's arguments in one of the two ways.
    let pack = |kernel: &_| unsafe { pack(kernel, arguments, extra) };
    driver.kernel_call(function, context, shape, residency, pack).map(NodeKind::Kernel)
}

pub(super) fn copy_operation(driver: &Driver, copy: Option<&Copy3d>, context: Handle<Context>) -> Result<NodeKind> {
    driver.context(context)?;
    // SAFETY: the structure comes from a C caller, which keeps its host memory for as long as it launches the graph.
    unsafe { driver.copy_operation(given(copy)?) }
}

pub(super) fn fill_operation(driver: &Driver, fill: Option<&Fill>, context: Handle<Context>) -> Result<NodeKind> {
    driver.context(context).and_then(|_| driver.fill_operation(*given(fill)?))
}

pub(super) fn batch_operation(driver: &Driver, node: &BatchNode) -> Result<NodeKind> {
    require(node.flags == 0)?;
    // SAFETY: the structure comes from a C caller, which passes that many operations.
    driver.batch(unsafe { items(node.operations, node.count as usize) }?, node.context).map(NodeKind::Batch)
}

/// Makes the stream-ordered allocation of a node. Every device reaches it, whichever peers are named.
pub(super) fn allocation(driver: &Driver, node: &mut AllocationNode) -> Result<NodeKind> {
    require(node.pool.placement.handle_types == 0)?;
    let memory = driver.graph_allocation(node.size, driver.device_for(node.pool.placement)?)?;
    node.address = memory.address();
    Ok(NodeKind::Allocate(memory))
}
