//! Graphs, and their shape.

use std::ffi::{OsStr, c_char, c_uint};
use std::os::unix::ffi::OsStrExt;
use std::ptr::null_mut;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Error, Result, Status, require};
use ptxkit_driver::{Edge, EdgeData, Graph, Handle, Neighbours, Node};

use crate::call::with_driver;
use crate::pointers::{c_string, given, items};

pub fn cuGraphCreate(graph: Out<Handle<Graph>>, flags: c_uint) -> Status {
    with_driver(|driver| graph.fill(|| require(flags == 0).map(|()| driver.create_graph())))
}

pub fn cuGraphDestroy(graph: Handle<Graph>) -> Status {
    with_driver(|driver| driver.destroy_graph(graph))
}

pub fn cuGraphClone(clone: Out<Handle<Graph>>, graph: Handle<Graph>) -> Status {
    with_driver(|driver| clone.fill(|| driver.clone_graph(graph)))
}

pub fn cuGraphNodeFindInClone(node: Out<Handle<Node>>, original: Handle<Node>, clone: Handle<Graph>) -> Status {
    with_driver(|driver| node.fill(|| driver.find_in_clone(original, clone)))
}

pub fn cuGraphDestroyNode(node: Handle<Node>) -> Status {
    with_driver(|driver| driver.destroy_node(node))
}

pub fn cuGraphNodeGetContainingGraph(node: Handle<Node>, graph: Out<Handle<Graph>>) -> Status {
    with_driver(|driver| graph.fill(|| driver.graph_of(node)))
}

pub fn cuGraphNodeGetType(node: Handle<Node>, node_type: Out<c_uint>) -> Status {
    with_driver(|driver| node_type.fill(|| Ok(driver.operation_of(node)?.node_type())))
}

pub unsafe fn cuGraphGetNodes(graph: Handle<Graph>, nodes: *mut Handle<Node>, count: Option<&mut usize>) -> Status {
    // SAFETY: the caller's arrays have that capacity.
    with_driver(|driver| unsafe {
        give_nodes(&Neighbours::from_iter(driver.nodes_of(graph)?), nodes, null_mut(), given(count)?)
    })
}

pub unsafe fn cuGraphGetRootNodes(graph: Handle<Graph>, nodes: *mut Handle<Node>, count: Option<&mut usize>) -> Status {
    // SAFETY: the caller's arrays have that capacity.
    with_driver(|driver| unsafe {
        give_nodes(&Neighbours::from_iter(driver.roots_of(graph)?), nodes, null_mut(), given(count)?)
    })
}

pub unsafe fn cuGraphNodeGetDependencies_v2(
    node: Handle<Node>,
    nodes: *mut Handle<Node>,
    data: *mut EdgeData,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's arrays have that capacity.
    with_driver(|driver| unsafe { give_nodes(&driver.dependencies_of(node)?, nodes, data, given(count)?) })
}

pub unsafe fn cuGraphNodeGetDependentNodes_v2(
    node: Handle<Node>,
    nodes: *mut Handle<Node>,
    data: *mut EdgeData,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the caller's arrays have that capacity.
    with_driver(|driver| unsafe { give_nodes(&driver.dependents_of(node)?, nodes, data, given(count)?) })
}

pub unsafe fn cuGraphGetEdges_v2(
    graph: Handle<Graph>,
    from: *mut Handle<Node>,
    to: *mut Handle<Node>,
    data: *mut EdgeData,
    count: Option<&mut usize>,
) -> Status {
    with_driver(|driver| {
        require(from.is_null() == to.is_null())?;
        let (edges, count) = (driver.edges_of(graph)?, given(count)?);
        let sources = edges.iter().map(|edge| (edge.from, edge.data)).collect();
        let targets = edges.iter().map(|edge| (edge.to, edge.data)).collect();
        // SAFETY: the caller's arrays have that capacity.
        unsafe {
            give_nodes(&sources, from, data, &mut { *count }).and_then(|()| give_nodes(&targets, to, data, count))
        }
    })
}

pub unsafe fn cuGraphAddDependencies_v2(
    graph: Handle<Graph>,
    from: *const Handle<Node>,
    to: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
) -> Status {
    // SAFETY: the caller's arrays have that many items.
    with_driver(|driver| driver.add_edges(graph, &unsafe { edges(from, to, data, count) }?))
}

pub unsafe fn cuGraphRemoveDependencies_v2(
    graph: Handle<Graph>,
    from: *const Handle<Node>,
    to: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
) -> Status {
    // SAFETY: the caller's arrays have that many items.
    with_driver(|driver| driver.remove_edges(graph, &unsafe { edges(from, to, data, count) }?))
}

/// Defines the older forms, which lack the edges' data before their last parameter.
macro_rules! without_edge_data {
    ($($old:ident = $new:ident($($parameter:ident: $type:ty),*; $count:ty);)*) => {$(
        pub unsafe fn $old($($parameter: $type,)* count: $count) -> Status {
            // SAFETY: the two have one contract.
            unsafe { $new($($parameter,)* null_mut(), count) }
        }
    )*};
}

without_edge_data! {
    cuGraphNodeGetDependencies =
        cuGraphNodeGetDependencies_v2(node: Handle<Node>, nodes: *mut Handle<Node>; Option<&mut usize>);
    cuGraphNodeGetDependentNodes =
        cuGraphNodeGetDependentNodes_v2(node: Handle<Node>, nodes: *mut Handle<Node>; Option<&mut usize>);
    cuGraphGetEdges =
        cuGraphGetEdges_v2(graph: Handle<Graph>, from: *mut Handle<Node>, to: *mut Handle<Node>; Option<&mut usize>);
    cuGraphAddDependencies =
        cuGraphAddDependencies_v2(graph: Handle<Graph>, from: *const Handle<Node>, to: *const Handle<Node>; usize);
    cuGraphRemoveDependencies =
        cuGraphRemoveDependencies_v2(graph: Handle<Graph>, from: *const Handle<Node>, to: *const Handle<Node>; usize);
}

/// Writes the graph to a file in DOT. The flags ask for details of the nodes, which are left out.
pub unsafe fn cuGraphDebugDotPrint(graph: Handle<Graph>, path: *const c_char, _flags: c_uint) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller passes a C string.
        let path = OsStr::from_bytes(unsafe { c_string(path) }?.to_bytes());
        std::fs::write(path, driver.draw_graph(graph)?).or(Err(Error::OPERATING_SYSTEM))
    })
}

/// Without `data`, the edges are plain.
///
/// # Safety
/// Each array is null or has `count` items.
pub(super) unsafe fn neighbours(nodes: *const Handle<Node>, data: *const EdgeData, count: usize) -> Result<Neighbours> {
    // SAFETY: the contract above.
    let (nodes, data) = unsafe { (items(nodes, count)?, items(data, count).unwrap_or_default()) };
    Ok(nodes.iter().enumerate().map(|(index, &node)| (node, data.get(index).copied().unwrap_or_default())).collect())
}

/// Refuses to show edges without their data, unless they have none.
pub(super) fn check_nothing_lost(data: &[EdgeData]) -> Result<()> {
    if data.iter().all(EdgeData::is_plain) { Ok(()) } else { Err(Error::LOSSY_QUERY) }
}

/// # Safety
/// Each array is null or has `count` items.
unsafe fn edges(
    from: *const Handle<Node>,
    to: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
) -> Result<Vec<Edge>> {
    // SAFETY: the contract above.
    let (from, to) = unsafe { (neighbours(from, data, count)?, items(to, count)?) };
    Ok(from.iter().zip(to).map(|((from, data), &to)| Edge { from, to, data }).collect())
}

/// Copies `list` to the caller's array, with null handles once it runs out. With no array this only counts.
///
/// # Safety
/// Each array is null or has room for `count` items.
unsafe fn give_nodes(
    list: &Neighbours,
    nodes: *mut Handle<Node>,
    data: *mut EdgeData,
    count: &mut usize,
) -> Result<()> {
    if nodes.is_null() {
        return require(data.is_null()).map(|()| *count = list.nodes().len());
    }
    if data.is_null() {
        check_nothing_lost(list.data())?;
    }
    for index in 0..*count {
        // SAFETY: the contract above.
        unsafe {
            nodes.add(index).write(list.nodes().get(index).copied().unwrap_or(Handle::NULL));
            if !data.is_null() {
                data.add(index).write(list.data().get(index).copied().unwrap_or_default());
            }
        }
    }
    *count = list.nodes().len().min(*count);
    Ok(())
}
