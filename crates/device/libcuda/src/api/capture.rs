//! Stream capture.

use std::ffi::c_uint;
use std::ptr::{null, null_mut};

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Result, Status, require};
use ptxkit_driver::{CaptureInfo, EdgeData, Graph, Handle, Node, Stream, exchange_capture_mode};

use super::graph::{check_nothing_lost, neighbours};
use crate::call::{plain, with_driver};
use crate::pointers::given;

/// `CU_STREAM_SET_CAPTURE_DEPENDENCIES`.
const REPLACE: c_uint = 1;

pub fn cuThreadExchangeStreamCaptureMode(mode: Option<&mut c_uint>) -> Status {
    plain(|| given(mode).and_then(|mode| exchange_capture_mode(*mode).map(|earlier| *mode = earlier)))
}

pub fn cuStreamBeginCapture_v2(stream: Handle<Stream>, mode: c_uint) -> Status {
    with_driver(|driver| driver.begin_capture(stream, mode, None))
}

pub unsafe fn cuStreamBeginCaptureToGraph(
    stream: Handle<Stream>,
    graph: Handle<Graph>,
    after: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
    mode: c_uint,
) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller's arrays have that many items.
        let after = unsafe { neighbours(after, data, count) }?;
        driver.begin_capture(stream, mode, Some((graph, after)))
    })
}

pub fn cuStreamEndCapture(stream: Handle<Stream>, graph: Out<Handle<Graph>>) -> Status {
    graph.fill_if_wanted(Handle::NULL);
    with_driver(|driver| driver.end_capture(stream).map(|captured| graph.fill_if_wanted(captured)))
}

pub fn cuStreamIsCapturing(stream: Handle<Stream>, status: Out<c_uint>) -> Status {
    with_driver(|driver| status.fill(|| driver.capture_info(stream).map(|info| status_of(&info))))
}

pub fn cuStreamGetCaptureInfo(stream: Handle<Stream>, status: Out<c_uint>, id: Out<u64>) -> Status {
    give_info(stream, status, id, |_, _, _| Ok(()))
}

pub fn cuStreamGetCaptureInfo_v2(
    stream: Handle<Stream>,
    status: Out<c_uint>,
    id: Out<u64>,
    graph: Out<Handle<Graph>>,
    frontier: Out<*const Handle<Node>>,
    count: Out<usize>,
) -> Status {
    // SAFETY: it is null.
    cuStreamGetCaptureInfo_v3(stream, status, id, graph, frontier, unsafe { Out::new(null_mut()) }, count)
}

pub fn cuStreamGetCaptureInfo_v3(
    stream: Handle<Stream>,
    status: Out<c_uint>,
    id: Out<u64>,
    graph: Out<Handle<Graph>>,
    frontier: Out<*const Handle<Node>>,
    data: Out<*const EdgeData>,
    count: Out<usize>,
) -> Status {
    give_info(stream, status, id, |captured, nodes, edges| {
        if data.is_null() && !frontier.is_null() {
            // SAFETY: the array stays until the next call on the stream.
            check_nothing_lost(unsafe { &*edges })?;
        }
        graph.fill_both_if_wanted(&data, (captured, edges.cast()));
        frontier.fill_both_if_wanted(&count, (nodes.cast(), nodes.len()));
        Ok(())
    })
}

pub unsafe fn cuStreamUpdateCaptureDependencies(
    stream: Handle<Stream>,
    nodes: *const Handle<Node>,
    count: usize,
    flags: c_uint,
) -> Status {
    // SAFETY: the two have one contract.
    unsafe { cuStreamUpdateCaptureDependencies_v2(stream, nodes, null(), count, flags) }
}

pub unsafe fn cuStreamUpdateCaptureDependencies_v2(
    stream: Handle<Stream>,
    nodes: *const Handle<Node>,
    data: *const EdgeData,
    count: usize,
    flags: c_uint,
) -> Status {
    with_driver(|driver| {
        require(flags <= REPLACE)?;
        // SAFETY: the caller's arrays have that many items. They may be the frontier itself, which this copies.
        let nodes = unsafe { neighbours(nodes, data, count) }?;
        driver.update_frontier(stream, nodes, flags == REPLACE)
    })
}

fn give_info(
    stream: Handle<Stream>,
    status: Out<c_uint>,
    id: Out<u64>,
    give_rest: impl FnOnce(Handle<Graph>, *const [Handle<Node>], *const [EdgeData]) -> Result<()>,
) -> Status {
    with_driver(|driver| {
        let info = driver.capture_info(stream)?;
        if let CaptureInfo::Active { id: number, graph, frontier, data } = info {
            id.fill_if_wanted(number);
            give_rest(graph, frontier, data)?;
        }
        status.fill(|| Ok(status_of(&info)))
    })
}

/// `CUstreamCaptureStatus`.
fn status_of(info: &CaptureInfo) -> c_uint {
    match info {
        CaptureInfo::NotCapturing => 0,
        CaptureInfo::Active { .. } => 1,
        CaptureInfo::Invalidated => 2,
    }
}
