//! The calls that take a node of any kind, by a tagged union. Conditional nodes can be made only so.

use std::ffi::c_uint;
use std::ptr::null;

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::{
    ConditionalParameters, Copy3d, CopyNode, Error, InContext, NodeParameters, Result, Status, node_type, require,
};
use ptxkit_driver::{Context, Driver, EdgeData, Executable, Fill, Graph, Handle, HostCall, Node, NodeKind, Ownership};

use super::graph::neighbours;
use super::node::{allocation, batch_operation, copy_operation, fill_operation, kernel_operation, residency_of};
use crate::call::with_driver;
use crate::pointers::given;

/// `CU_GRAPH_COND_ASSIGN_DEFAULT`.
const ASSIGN_DEFAULT: c_uint = 1;

/// `CUDA_CHILD_GRAPH_NODE_PARAMS`.
#[repr(C)]
struct ChildNode {
    graph: Handle<Graph>,
    ownership: c_uint,
}

pub fn cuGraphConditionalHandleCreate(
    handle: Out<u64>,
    graph: Handle<Graph>,
    context: Handle<Context>,
    default: c_uint,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        require(flags <= ASSIGN_DEFAULT)?;
        handle.fill(|| driver.create_condition(graph, context, default, flags == ASSIGN_DEFAULT))
    })
}

pub unsafe fn cuGraphAddNode(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: *const Handle<Node>,
    count: usize,
    parameters: Option<&mut NodeParameters>,
) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cuGraphAddNode_v2(node, graph, after, null(), count, parameters) }
}

pub unsafe fn cuGraphAddNode_v2(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
    parameters: Option<&mut NodeParameters>,
) -> Status {
    let add = |driver: &Driver| {
        // SAFETY: the caller's arrays have that many items.
        let (after, parameters) = (unsafe { neighbours(after, data, count) }?, given(parameters)?);
        if parameters.kind != node_type::CONDITIONAL {
            // SAFETY: the caller has set the member that the tag names.
            return driver.add_node(graph, after, unsafe { operation_of(driver, parameters, None) }?);
        }
        parameters.check()?;
        // SAFETY: as above.
        let InContext::<ConditionalParameters<_>> { parameters: it, context } = unsafe { parameters.member() };
        let (node, bodies) =
            driver.add_conditional_node(graph, after, (it.handle, (*context).into()), it.kind, it.body_count)?;
        it.bodies = bodies;
        Ok(node)
    };
    with_driver(|driver| node.fill(|| add(driver)))
}

pub unsafe fn cuGraphNodeSetParams(node: Handle<Node>, parameters: Option<&mut NodeParameters>) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller has set the member that the tag names.
        driver.set_operation(node, unsafe {
            operation_of(driver, given(parameters)?, Some(&driver.operation_of(node)?))
        }?)
    })
}

pub unsafe fn cuGraphExecNodeSetParams(
    executable: Handle<Executable>,
    node: Handle<Node>,
    parameters: Option<&mut NodeParameters>,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller has set the member that the tag names.
        driver.update_step(executable, node, |old| unsafe { operation_of(driver, given(parameters)?, Some(old)) })
    })
}

/// `old` is what the node did before, if anything.
///
/// # Safety
/// The member that the tag names is set.
unsafe fn operation_of(driver: &Driver, parameters: &mut NodeParameters, old: Option<&NodeKind>) -> Result<NodeKind> {
    parameters.check().and(require(old.is_none_or(|old| old.node_type() == parameters.kind)))?;
    // SAFETY: the contract above.
    unsafe {
        match parameters.kind {
            node_type::ALLOCATE | node_type::FREE | node_type::CONDITIONAL if old.is_some() => {
                say("the parameters of an allocation, a free or a conditional node cannot be changed");
                Err(Error::NOT_SUPPORTED)
            }
            node_type::KERNEL => kernel_operation(driver, *parameters.member(), residency_of(old)),
            node_type::COPY => {
                let CopyNode::<Copy3d> { zeros, context, copy } = parameters.member();
                require(*zeros == [0; 2]).and_then(|()| copy_operation(driver, Some(copy), (*context).into()))
            }
            node_type::FILL => {
                let InContext::<Fill> { parameters, context } = parameters.member();
                fill_operation(driver, Some(parameters), (*context).into())
            }
            node_type::HOST => parameters.member::<HostCall>().into_node_kind(),
            node_type::CHILD => match *parameters.member() {
                ChildNode { graph, ownership: 0 } => Ok(NodeKind::Child(graph, Ownership::Copied)),
                ChildNode { graph, ownership: 1 } => Ok(NodeKind::Child(graph, Ownership::Moved)),
                _ => Err(Error::INVALID_VALUE),
            },
            node_type::EMPTY => Ok(NodeKind::Empty),
            node_type::WAIT => driver.event_or_captured(*parameters.member()).map(NodeKind::Wait),
            node_type::RECORD => driver.event_or_captured(*parameters.member()).map(NodeKind::Record),
            node_type::ALLOCATE => allocation(driver, parameters.member()),
            node_type::FREE => driver.free_operation(*parameters.member()),
            node_type::BATCH => batch_operation(driver, parameters.member()),
            node_type::SIGNAL_SEMAPHORES | node_type::WAIT_FOR_SEMAPHORES => {
                say("the CPU device does not support external semaphores");
                Err(Error::NOT_SUPPORTED)
            }
            _ => Err(Error::INVALID_VALUE),
        }
    }
}
