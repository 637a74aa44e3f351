//! The kinds of node: adding one, reading it, and changing it in a graph or in an executable graph.

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Copy3d, Error, KernelParameters, Result, Status};
use ptxkit_driver::{
    Access, Context, Driver, Event, Executable, Fill, Function, Graph, Handle, HostCall, Node, NodeKind,
    PoolProperties, Residency,
};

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
                node.fill(|| driver.add_node(graph, unsafe { items(after, count) }?, make(driver, None)?))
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
    (node: Option<&KernelNodeV1>) |driver, old| kernel_operation(driver, (*given(node)?).into(), old);

    [add cuGraphAddKernelNode_v2, set cuGraphKernelNodeSetParams_v2, update cuGraphExecKernelNodeSetParams_v2]
    (node: Option<&KernelNode>) |driver, old| kernel_operation(driver, *given(node)?, old);

    [add cuGraphAddMemcpyNode, update cuGraphExecMemcpyNodeSetParams]
    (copy: Option<&Copy3d>, context: Handle<Context>) |driver, _| copy_operation(driver, copy, context);
    [set cuGraphMemcpyNodeSetParams](copy: Option<&Copy3d>) |driver, _| copy_operation(driver, copy, Handle::NULL);

    [add cuGraphAddMemsetNode, update cuGraphExecMemsetNodeSetParams]
    (fill: Option<&Fill>, context: Handle<Context>) |driver, _| {
        driver.context(context).and_then(|_| driver.fill_operation(*given(fill)?))
    };
    [set cuGraphMemsetNodeSetParams](fill: Option<&Fill>) |driver, _| driver.fill_operation(*given(fill)?);

    [add cuGraphAddHostNode, set cuGraphHostNodeSetParams, update cuGraphExecHostNodeSetParams]
    (call: Option<&HostCall>) |_, _| given(call)?.into_node_kind();

    [add cuGraphAddChildGraphNode, update cuGraphExecChildGraphNodeSetParams]
    (child: Handle<Graph>) |_, _| Ok(NodeKind::Child(child));

    [add cuGraphAddEventRecordNode, set cuGraphEventRecordNodeSetEvent, update cuGraphExecEventRecordNodeSetEvent]
    (event: Handle<Event>) |driver, _| driver.event_or_captured(event).map(NodeKind::Record);

    [add cuGraphAddEventWaitNode, set cuGraphEventWaitNodeSetEvent, update cuGraphExecEventWaitNodeSetEvent]
    (event: Handle<Event>) |driver, _| driver.event_or_captured(event).map(NodeKind::Wait);

    [add cuGraphAddEmptyNode]() |_, _| Ok(NodeKind::Empty);
    [add cuGraphAddMemAllocNode](node: Option<&mut AllocationNode>) |driver, _| allocation(driver, given(node)?);
    [add cuGraphAddMemFreeNode](address: Address) |driver, _| driver.free_operation(address);
}

/// Defines entry points that read a node, which must be of their kind.
macro_rules! readers {
    ($($name:ident -> $type:ty: $kind:ident($content:pat) => $value:expr;)*) => {$(
        pub fn $name(node: Handle<Node>, out: Out<$type>) -> Status {
            with_driver(|driver| match driver.operation_of(node)? {
                NodeKind::$kind($content) => out.fill(|| Ok($value)),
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
    cuGraphChildGraphNodeGetGraph -> Handle<Graph>: Child(child) => child;
    cuGraphEventRecordNodeGetEvent -> Handle<Event>: Record(event) => event.handle();
    cuGraphEventWaitNodeGetEvent -> Handle<Event>: Wait(event) => event.handle();
    cuGraphMemFreeNodeGetParams -> Address: Free(memory) => memory.address();
    cuGraphMemAllocNodeGetParams -> AllocationNode: Allocate(memory) => AllocationNode {
        pool: PoolProperties::of_device(memory.device()),
        peers: std::ptr::null(),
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

/// Makes the operation of a kernel node. One that was captured from a cooperative launch stays cooperative.
fn kernel_operation(driver: &Driver, node: KernelNode, old: Option<&NodeKind>) -> Result<NodeKind> {
    let KernelParameters { function, shape, arguments, extra } = node.v1;
    let (function, context) =
        if function == Handle::NULL { (node.kernel, node.context) } else { (function, Handle::NULL) };
    let residency = if let Some(NodeKind::Kernel(old)) = old { old.residency() } else { Residency::Any };
    // SAFETY: the structure comes from a C caller, which passes the kernel's arguments in one of the two ways.
    let pack = |kernel: &_| unsafe { pack(kernel, arguments, extra) };
    driver.kernel_call(function, context, shape, residency, pack).map(NodeKind::Kernel)
}

fn copy_operation(driver: &Driver, copy: Option<&Copy3d>, context: Handle<Context>) -> Result<NodeKind> {
    driver.context(context)?;
    // SAFETY: the structure comes from a C caller, which keeps its host memory for as long as it launches the graph.
    unsafe { driver.copy_operation(given(copy)?) }
}

/// Makes the stream-ordered allocation of a node. Every device reaches it, whichever peers are named.
fn allocation(driver: &Driver, node: &mut AllocationNode) -> Result<NodeKind> {
    let memory = driver.graph_allocation(node.size, driver.pool_device(&node.pool)?)?;
    node.address = memory.address();
    Ok(NodeKind::Allocate(memory))
}
