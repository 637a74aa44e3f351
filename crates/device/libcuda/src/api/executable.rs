//! Executable graphs.

use std::ffi::{c_char, c_uint};

use ptxkit_cuda_abi::Status;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_driver::{Executable, Graph, Handle, Node, Stream, UpdateOutcome};

use crate::call::with_driver;
use crate::pointers::{given, write_c_string};

/// `CUDA_GRAPH_INSTANTIATE_PARAMS`.
#[repr(C)]
pub struct Instantiation {
    flags: u64,
    upload_stream: Handle<Stream>,
    faulty_node: Handle<Node>,
    /// A `CUgraphInstantiateResult`, of which 1 is any error.
    result: c_uint,
}

pub fn cuGraphInstantiateWithFlags(executable: Out<Handle<Executable>>, graph: Handle<Graph>, flags: u64) -> Status {
    with_driver(|driver| executable.fill(|| driver.instantiate(graph, flags)))
}

pub unsafe fn cuGraphInstantiate_v2(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    faulty_node: Out<Handle<Node>>,
    log: *mut c_char,
    capacity: usize,
) -> Status {
    faulty_node.fill_if_wanted(Handle::NULL);
    if !log.is_null() {
        // SAFETY: the caller's buffer has that capacity.
        unsafe { write_c_string(log, capacity, "") };
    }
    cuGraphInstantiateWithFlags(executable, graph, 0)
}

pub fn cuGraphExecDestroy(executable: Handle<Executable>) -> Status {
    with_driver(|driver| driver.destroy_executable(executable))
}

pub fn cuGraphExecGetFlags(executable: Handle<Executable>, flags: Out<u64>) -> Status {
    with_driver(|driver| flags.fill(|| driver.executable_flags(executable)))
}

pub fn cuGraphExecUpdate(
    executable: Handle<Executable>,
    graph: Handle<Graph>,
    faulty_node: Out<Handle<Node>>,
    result: Out<c_uint>,
) -> Status {
    with_driver(|driver| {
        let (outcome, status) = driver.update_executable(executable, graph);
        faulty_node.fill_both_if_wanted(&result, (outcome.node, outcome.result));
        status
    })
}

pub fn cuGraphExecUpdate_v2(executable: Handle<Executable>, graph: Handle<Graph>, info: Out<UpdateOutcome>) -> Status {
    with_driver(|driver| {
        let (outcome, status) = driver.update_executable(executable, graph);
        info.fill_if_wanted(outcome);
        status
    })
}

pub fn cuGraphNodeSetEnabled(executable: Handle<Executable>, node: Handle<Node>, is_enabled: c_uint) -> Status {
    with_driver(|driver| driver.enable_step(executable, node, Some(is_enabled != 0)).map(drop))
}

pub fn cuGraphNodeGetEnabled(executable: Handle<Executable>, node: Handle<Node>, is_enabled: Out<c_uint>) -> Status {
    with_driver(|driver| is_enabled.fill(|| driver.enable_step(executable, node, None).map(c_uint::from)))
}

pub fn cuGraphInstantiateWithParams(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    parameters: Option<&mut Instantiation>,
) -> Status {
    with_driver(|driver| {
        let parameters = given(parameters)?;
        let status = executable.fill(|| driver.instantiate(graph, parameters.flags));
        (parameters.faulty_node, parameters.result) = (Handle::NULL, status.is_err().into());
        status
    })
}

/// Only checks the handles, since the graph is on the device already.
pub fn cuGraphUpload(executable: Handle<Executable>, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.executable_flags(executable).and(driver.stream(stream)).map(drop))
}

pub fn cuGraphLaunch(executable: Handle<Executable>, stream: Handle<Stream>) -> Status {
    with_driver(|driver| driver.launch_graph(executable, stream))
}
