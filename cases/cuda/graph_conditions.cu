// Conditional nodes of each kind, nested, filled by capture and updated, with the graph's later work after them.
#include <cstdio>
#include <cstdlib>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

struct State {
  int round, number;
};

__global__ void append(State *state, int digit) { state->number = state->number * 10 + digit; }
__global__ void choose(State *state, cudaGraphConditionalHandle way, cudaGraphConditionalHandle is_odd) {
  cudaGraphSetConditional(way, state->round);
  cudaGraphSetConditional(is_odd, state->round % 2 * 8);
}
__global__ void advance(State *state, cudaGraphConditionalHandle again, int rounds) {
  cudaGraphSetConditional(again, ++state->round < rounds);
}

static cudaStream_t streams[3];

// The stream is being captured. Returns the bodies of the node that is now its last.
static cudaGraph_t *branch(cudaStream_t stream, cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type,
                           unsigned bodies) {
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  const cudaGraphNode_t *after;
  size_t count;
  CU(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &after, &count));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle;
  parameters.conditional.type = type;
  parameters.conditional.size = bodies;
  cudaGraphNode_t node;
  CU(cudaGraphAddNode(&node, graph, after, count, &parameters));
  CU(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
  return parameters.conditional.phGraph_out;
}

template <class Work> static void capture(cudaStream_t stream, cudaGraph_t graph, Work work) {
  CU(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  work();
  CU(cudaStreamEndCapture(stream, nullptr));
}

// Each round appends its own number plus one if it is 0 or 1, and then 7 if it is odd and 8 if not. 9 ends it.
static cudaGraph_t build(State *state, State *seen, int rounds) {
  cudaGraph_t graph;
  cudaGraphConditionalHandle again, way, is_odd;
  CU(cudaGraphCreate(&graph, 0));
  CU(cudaGraphConditionalHandleCreate(&again, graph, rounds > 0, cudaGraphCondAssignDefault));
  CU(cudaGraphConditionalHandleCreate(&way, graph));
  capture(streams[0], graph, [&] {
    cudaGraph_t loop = *branch(streams[0], again, cudaGraphCondTypeWhile, 1);
    CU(cudaGraphConditionalHandleCreate(&is_odd, loop));
    capture(streams[1], loop, [&] {
      choose<<<1, 1, 0, streams[1]>>>(state, way, is_odd);
      cudaGraph_t *ways = branch(streams[1], way, cudaGraphCondTypeSwitch, 2);
      cudaGraph_t *sides = branch(streams[1], is_odd, cudaGraphCondTypeIf, 2);
      for (int i = 0; i < 2; i++) {
        capture(streams[2], ways[i], [&] { append<<<1, 1, 0, streams[2]>>>(state, i + 1); });
        capture(streams[2], sides[i], [&] { append<<<1, 1, 0, streams[2]>>>(state, i + 7); });
      }
      advance<<<1, 1, 0, streams[1]>>>(state, again, rounds);
    });
    append<<<1, 1, 0, streams[0]>>>(state, 9);
  });

  cudaGraphNode_t nodes[2], clear, copy;
  size_t count = 2;
  CU(cudaGraphGetNodes(graph, nodes, &count));
  cudaGraphNodeType type;
  CU(cudaGraphNodeGetType(nodes[0], &type));
  int first = type == cudaGraphNodeTypeConditional ? 0 : 1;
  cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset}, download = {cudaGraphNodeTypeMemcpy};
  fill.memset = {state, 0, 0, 4, 2, 1};
  CU(cudaGraphAddNode(&clear, graph, nullptr, 0, &fill));
  CU(cudaGraphAddDependencies(graph, &clear, &nodes[first], 1));
  download.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(state, sizeof *state, sizeof *state, 1);
  download.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(seen, sizeof *state, sizeof *state, 1);
  download.memcpy.copyParams.extent = make_cudaExtent(sizeof *state, 1, 1);
  download.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
  CU(cudaGraphAddNode(&copy, graph, &nodes[1 - first], 1, &download));
  return graph;
}

int main() {
  State *state, *seen;
  CU(cudaMalloc(&state, sizeof *state));
  CU(cudaMallocHost(&seen, sizeof *seen));
  for (cudaStream_t &stream : streams) CU(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraphExec_t program;
  CU(cudaGraphInstantiate(&program, build(state, seen, 3)));
  for (cudaStream_t stream : streams) CU(cudaGraphLaunch(program, stream));
  CU(cudaStreamSynchronize(streams[2]));
  CHECK(seen->round == 3 && seen->number == 182789);

  cudaGraphExecUpdateResultInfo outcome;
  CU(cudaGraphExecUpdate(program, build(state, seen, 0), &outcome));
  CU(cudaGraphLaunch(program, 0));
  CU(cudaDeviceSynchronize());
  CHECK(seen->round == 0 && seen->number == 9);

  cudaGraph_t graph;
  cudaGraphNode_t node;
  int digit = 4;
  void *arguments[] = {&state, &digit};
  cudaGraphNodeParams launch = {cudaGraphNodeTypeKernel};
  launch.kernel.func = (void *)append;
  launch.kernel.gridDim = launch.kernel.blockDim = dim3(1);
  launch.kernel.kernelParams = arguments;
  CU(cudaGraphCreate(&graph, 0));
  CU(cudaGraphAddNode(&node, graph, nullptr, 0, &launch));
  digit = 5;
  CU(cudaGraphNodeSetParams(node, &launch));
  CU(cudaGraphInstantiate(&program, graph));
  CU(cudaGraphLaunch(program, 0));
  digit = 6;
  CU(cudaGraphExecNodeSetParams(program, node, &launch));
  CU(cudaGraphLaunch(program, 0));
  CU(cudaMemcpy(seen, state, sizeof *seen, cudaMemcpyDeviceToHost));
  CHECK(seen->number == 956);
  CU(cudaFree(state));
  CU(cudaFreeHost(seen));
  puts("ok");
}
