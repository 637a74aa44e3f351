//! The calls that take a node of any kind, by a tagged union, and the handles of conditional nodes.

use std::ffi::c_uint;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::c_types::cudaGraphEdgeData;
use ptxkit_cuda_abi::{
    ConditionalParameters, Context, CopyNode, Executable, Graph, InContext, Node, NodeParameters, Result, Status,
    node_type, require,
};

use super::node::with_function;
use crate::bind;
use crate::call::{given, with_driver};
use crate::shapes::Slices;

/// `cudaMemsetParams`, which has the driver's layout.
type Fill = [u64; 5];
type Conditional = InContext<ConditionalParameters<Graph>>;

pub unsafe fn cudaGraphConditionalHandleCreate(
    handle: *mut u64,
    graph: Graph,
    default: c_uint,
    flags: c_uint,
) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cudaGraphConditionalHandleCreate_v2(handle, graph, Context::default(), default, flags) }
}

pub unsafe fn cudaGraphConditionalHandleCreate_v2(
    handle: *mut u64,
    graph: Graph,
    context: Context,
    default: c_uint,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        let context = context_for(driver, context)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphConditionalHandleCreate(handle, graph, context, default, flags) }
    })
}

pub unsafe fn cudaGraphAddNode(
    node: *mut Node,
    graph: Graph,
    after: *const Node,
    count: usize,
    parameters: Option<&mut NodeParameters>,
) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cudaGraphAddNode_v2(node, graph, after, std::ptr::null(), count, parameters) }
}

pub unsafe fn cudaGraphAddNode_v2(
    node: *mut Node,
    graph: Graph,
    after: *const Node,
    edges: *const cudaGraphEdgeData,
    count: usize,
    parameters: Option<&mut NodeParameters>,
) -> Status {
    with_driver(|driver| {
        let parameters = given(parameters)?;
        // SAFETY: the caller has set the member that the tag names, and in all else the calls have one contract.
        unsafe {
            let mut converted = for_driver(driver, *parameters)?;
            // The form without edges is in older drivers too.
            match edges.is_null() {
                true => driver.symbols().cuGraphAddNode(node, graph, after, count, &mut converted),
                false => driver.symbols().cuGraphAddNode_v2(node, graph, after, edges, count, &mut converted),
            }?;
            match parameters.kind {
                node_type::ALLOCATE => *parameters = converted,
                node_type::CONDITIONAL => {
                    parameters.member::<Conditional>().parameters.bodies =
                        converted.member::<Conditional>().parameters.bodies
                }
                _ => {}
            }
        }
        Ok(())
    })
}

pub unsafe fn cudaGraphNodeSetParams(node: Node, parameters: Option<&NodeParameters>) -> Status {
    // SAFETY: the caller has set the member that the tag names, and in all else the two have one contract.
    with_driver(|driver| unsafe {
        driver.symbols().cuGraphNodeSetParams(node, &mut for_driver(driver, *given(parameters)?)?)
    })
}

pub unsafe fn cudaGraphExecNodeSetParams(
    executable: Executable,
    node: Node,
    parameters: Option<&NodeParameters>,
) -> Status {
    // SAFETY: the caller has set the member that the tag names, and in all else the two have one contract.
    with_driver(|driver| unsafe {
        driver.symbols().cuGraphExecNodeSetParams(executable, node, &mut for_driver(driver, *given(parameters)?)?)
    })
}

/// Names a kernel by its function, describes a copy as the driver does, and fills in the thread's context.
///
/// # Safety
/// The member that the tag names is set.
unsafe fn for_driver(driver: &Driver, mut node: NodeParameters) -> Result<NodeParameters> {
    bind::context(driver).and(node.check())?;
    let in_place_of = |given| context_for(driver, given);
    let mut converted = NodeParameters::new(node.kind);
    // SAFETY: the contract above. Zeros are valid for each member of `converted`.
    unsafe {
        match node.kind {
            node_type::KERNEL => {
                let InContext { parameters, context } = node.member();
                *converted.member() = in_place_of(*context).and_then(|_| with_function(driver, parameters))?;
                return Ok(converted);
            }
            node_type::COPY => {
                let CopyNode::<Slices> { zeros, context, copy } = node.member();
                *converted.member() =
                    CopyNode { zeros: *zeros, context: in_place_of(*context)?, copy: copy.for_driver(driver)? };
                return Ok(converted);
            }
            node_type::FILL => {
                node.member::<InContext<Fill>>().context = in_place_of(node.member::<InContext<Fill>>().context)?
            }
            node_type::CONDITIONAL => {
                node.member::<Conditional>().context = in_place_of(node.member::<Conditional>().context)?
            }
            _ => {}
        }
    }
    Ok(node)
}

/// The thread's context, which a null `cudaExecutionContext_t` stands for. The runtime makes no others.
fn context_for(driver: &Driver, given: Context) -> Result<Context> {
    require(given == Context::default()).and_then(|()| bind::context(driver))
}
