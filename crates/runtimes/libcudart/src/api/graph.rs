//! Graphs and stream capture, as far as they are the driver's. The nodes that are not are in [`super::node`].

use std::ffi::c_uint;

use ptxkit_cuda_abi::Stream;

use crate::forward::{Opaque, call_driver, forwarded};

forwarded! { "_ptsz"
    cudaStreamBeginCapture = cuStreamBeginCapture_v2(stream: Stream, mode: c_uint);
    cudaStreamBeginCaptureToGraph = cuStreamBeginCaptureToGraph(
        stream: Stream, graph: Opaque, after: Opaque, data: Opaque, count: usize, mode: c_uint
    );
    cudaStreamEndCapture = cuStreamEndCapture(stream: Stream, graph: Opaque);
    cudaStreamIsCapturing = cuStreamIsCapturing(stream: Stream, status: Opaque);
    cudaStreamGetCaptureInfo_v2 = cuStreamGetCaptureInfo_v2(
        stream: Stream, status: Opaque, id: Opaque, graph: Opaque, frontier: Opaque, count: Opaque
    );
    cudaStreamUpdateCaptureDependencies = cuStreamUpdateCaptureDependencies(
        stream: Stream, nodes: Opaque, count: usize, flags: c_uint
    );
    cudaGraphInstantiateWithParams = cuGraphInstantiateWithParams(
        executable: Opaque, graph: Opaque, parameters: Opaque
    );
    cudaGraphUpload = cuGraphUpload(executable: Opaque, stream: Stream);
    cudaGraphLaunch = cuGraphLaunch(executable: Opaque, stream: Stream);
}

forwarded! {
    cudaThreadExchangeStreamCaptureMode = cuThreadExchangeStreamCaptureMode(mode: Opaque);

    cudaGraphCreate = cuGraphCreate(graph: Opaque, flags: c_uint);
    cudaGraphDestroy = cuGraphDestroy(graph: Opaque);
    cudaGraphClone = cuGraphClone(clone: Opaque, graph: Opaque);
    cudaGraphNodeFindInClone = cuGraphNodeFindInClone(node: Opaque, original: Opaque, clone: Opaque);
    cudaGraphDestroyNode = cuGraphDestroyNode(node: Opaque);
    cudaGraphNodeGetType = cuGraphNodeGetType(node: Opaque, node_type: Opaque);
    cudaGraphGetNodes = cuGraphGetNodes(graph: Opaque, nodes: Opaque, count: Opaque);
    cudaGraphGetRootNodes = cuGraphGetRootNodes(graph: Opaque, nodes: Opaque, count: Opaque);
    cudaGraphGetEdges = cuGraphGetEdges(graph: Opaque, from: Opaque, to: Opaque, count: Opaque);
    cudaGraphNodeGetDependencies = cuGraphNodeGetDependencies(node: Opaque, nodes: Opaque, count: Opaque);
    cudaGraphNodeGetDependentNodes = cuGraphNodeGetDependentNodes(node: Opaque, nodes: Opaque, count: Opaque);
    cudaGraphAddDependencies = cuGraphAddDependencies(graph: Opaque, from: Opaque, to: Opaque, count: usize);
    cudaGraphRemoveDependencies = cuGraphRemoveDependencies(graph: Opaque, from: Opaque, to: Opaque, count: usize);
    cudaGraphDebugDotPrint = cuGraphDebugDotPrint(graph: Opaque, path: Opaque, flags: c_uint);

    cudaGraphAddEmptyNode = cuGraphAddEmptyNode(node: Opaque, graph: Opaque, after: Opaque, count: usize);
    cudaGraphMemsetNodeGetParams = cuGraphMemsetNodeGetParams(node: Opaque, fill: Opaque);
    cudaGraphMemsetNodeSetParams = cuGraphMemsetNodeSetParams(node: Opaque, fill: Opaque);
    cudaGraphAddHostNode = cuGraphAddHostNode(node: Opaque, graph: Opaque, after: Opaque, count: usize, call: Opaque);
    cudaGraphHostNodeGetParams = cuGraphHostNodeGetParams(node: Opaque, call: Opaque);
    cudaGraphHostNodeSetParams = cuGraphHostNodeSetParams(node: Opaque, call: Opaque);
    cudaGraphAddChildGraphNode = cuGraphAddChildGraphNode(
        node: Opaque, graph: Opaque, after: Opaque, count: usize, child: Opaque
    );
    cudaGraphChildGraphNodeGetGraph = cuGraphChildGraphNodeGetGraph(node: Opaque, child: Opaque);
    cudaGraphAddEventRecordNode = cuGraphAddEventRecordNode(
        node: Opaque, graph: Opaque, after: Opaque, count: usize, event: Opaque
    );
    cudaGraphEventRecordNodeGetEvent = cuGraphEventRecordNodeGetEvent(node: Opaque, event: Opaque);
    cudaGraphEventRecordNodeSetEvent = cuGraphEventRecordNodeSetEvent(node: Opaque, event: Opaque);
    cudaGraphAddEventWaitNode = cuGraphAddEventWaitNode(
        node: Opaque, graph: Opaque, after: Opaque, count: usize, event: Opaque
    );
    cudaGraphEventWaitNodeGetEvent = cuGraphEventWaitNodeGetEvent(node: Opaque, event: Opaque);
    cudaGraphEventWaitNodeSetEvent = cuGraphEventWaitNodeSetEvent(node: Opaque, event: Opaque);
    cudaGraphAddMemAllocNode = cuGraphAddMemAllocNode(
        node: Opaque, graph: Opaque, after: Opaque, count: usize, allocation: Opaque
    );
    cudaGraphMemAllocNodeGetParams = cuGraphMemAllocNodeGetParams(node: Opaque, allocation: Opaque);
    cudaGraphAddMemFreeNode = cuGraphAddMemFreeNode(
        node: Opaque, graph: Opaque, after: Opaque, count: usize, address: Opaque
    );
    cudaGraphMemFreeNodeGetParams = cuGraphMemFreeNodeGetParams(node: Opaque, address: Opaque);

    cudaGraphInstantiate = cuGraphInstantiateWithFlags(executable: Opaque, graph: Opaque, flags: u64);
    cudaGraphInstantiateWithFlags = cuGraphInstantiateWithFlags(executable: Opaque, graph: Opaque, flags: u64);
    cudaGraphExecDestroy = cuGraphExecDestroy(executable: Opaque);
    cudaGraphExecGetFlags = cuGraphExecGetFlags(executable: Opaque, flags: Opaque);
    cudaGraphExecUpdate = cuGraphExecUpdate_v2(executable: Opaque, graph: Opaque, outcome: Opaque);
    cudaGraphExecHostNodeSetParams = cuGraphExecHostNodeSetParams(executable: Opaque, node: Opaque, call: Opaque);
    cudaGraphExecChildGraphNodeSetParams = cuGraphExecChildGraphNodeSetParams(
        executable: Opaque, node: Opaque, child: Opaque
    );
    cudaGraphExecEventRecordNodeSetEvent = cuGraphExecEventRecordNodeSetEvent(
        executable: Opaque, node: Opaque, event: Opaque
    );
    cudaGraphExecEventWaitNodeSetEvent = cuGraphExecEventWaitNodeSetEvent(
        executable: Opaque, node: Opaque, event: Opaque
    );
    cudaGraphNodeSetEnabled = cuGraphNodeSetEnabled(executable: Opaque, node: Opaque, is_enabled: c_uint);
    cudaGraphNodeGetEnabled = cuGraphNodeGetEnabled(executable: Opaque, node: Opaque, is_enabled: Opaque);
}
