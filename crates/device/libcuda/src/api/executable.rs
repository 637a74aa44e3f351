//! Executable graphs.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Status, with_per_thread_twin};
use ptxkit_driver::{Executable, Graph, Handle, Node, Stream, UpdateOutcome};

use super::{given, write_c_string};
use crate::call::with_driver;

/// `CUDA_GRAPH_INSTANTIATE_PARAMS`.
#[repr(C)]
struct Instantiation {
    flags: u64,
    upload_stream: Handle<Stream>,
    faulty_node: Handle<Node>,
    /// A `CUgraphInstantiateResult`, of which 1 is any error.
    result: c_uint,
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphInstantiateWithFlags(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    flags: u64,
) -> Status {
    with_driver(|driver| executable.fill(|| driver.instantiate(graph, flags)))
}

#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn cuGraphInstantiate_v2(
    executable: Out<Handle<Executable>>,
    graph: Handle<Graph>,
    faulty_node: Out<Handle<Node>>,
    log: *mut u8,
    capacity: usize,
) -> Status {
    faulty_node.fill_if_wanted(Handle::NULL);
    if !log.is_null() {
        // SAFETY: the caller's buffer has that capacity.
        unsafe { write_c_string(log, capacity, "") };
    }
    cuGraphInstantiateWithFlags(executable, graph, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphExecDestroy(executable: Handle<Executable>) -> Status {
    with_driver(|driver| driver.destroy_executable(executable))
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphExecGetFlags(executable: Handle<Executable>, flags: Out<u64>) -> Status {
    with_driver(|driver| flags.fill(|| driver.executable_flags(executable)))
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphExecUpdate(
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

#[unsafe(no_mangle)]
extern "C" fn cuGraphExecUpdate_v2(
    executable: Handle<Executable>,
    graph: Handle<Graph>,
    info: Out<UpdateOutcome>,
) -> Status {
    with_driver(|driver| {
        let (outcome, status) = driver.update_executable(executable, graph);
        info.fill_if_wanted(outcome);
        status
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphNodeSetEnabled(executable: Handle<Executable>, node: Handle<Node>, is_enabled: c_uint) -> Status {
    with_driver(|driver| driver.enable_step(executable, node, Some(is_enabled != 0)).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cuGraphNodeGetEnabled(
    executable: Handle<Executable>,
    node: Handle<Node>,
    is_enabled: Out<c_uint>,
) -> Status {
    with_driver(|driver| is_enabled.fill(|| driver.enable_step(executable, node, None).map(c_uint::from)))
}

with_per_thread_twin! { "_ptsz"
    fn cuGraphInstantiateWithParams(
        executable: Out<Handle<Executable>>, graph: Handle<Graph>, parameters: Option<&mut Instantiation>,
    ) {
        with_driver(|driver| {
            let parameters = given(parameters)?;
            let status = executable.fill(|| driver.instantiate(graph, parameters.flags));
            (parameters.faulty_node, parameters.result) = (Handle::NULL, status.is_err().into());
            status
        })
    }

    /// The graph is on the device already.
    fn cuGraphUpload(executable: Handle<Executable>, stream: Handle<Stream>) {
        with_driver(|driver| driver.executable_flags(executable).and(driver.stream(stream)).map(drop))
    }

    fn cuGraphLaunch(executable: Handle<Executable>, stream: Handle<Stream>) {
        with_driver(|driver| driver.launch_graph(executable, stream))
    }
}
