// A graph is built node by node, read back and updated; one that is captured again can take another's place.
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

const int N = 64;
__constant__ int step;

__global__ void add(int *v, int times) { v[threadIdx.x] += times * step; }
__global__ void scale(int *v, int by) { v[threadIdx.x] *= by; }

static int *pinned, seen;
static void CUDART_CB note(void *) { seen = pinned[N - 1]; }

static int result_of(cudaGraphExec_t executable, cudaStream_t stream) {
  CU(cudaGraphLaunch(executable, stream));
  CU(cudaStreamSynchronize(stream));
  return seen;
}

// Without `given` memory, the graph allocates its own.
static cudaGraph_t capture(cudaStream_t stream, int times, int *given = nullptr) {
  cudaGraph_t graph;
  int *scratch = given;
  CU(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  if (!given) CU(cudaMallocAsync(&scratch, N * sizeof(int), stream));
  CU(cudaMemsetAsync(scratch, 0, N * sizeof(int), stream));
  add<<<1, N, 0, stream>>>(scratch, times);
  CU(cudaMemcpyAsync(pinned, scratch, N * sizeof(int), cudaMemcpyDeviceToHost, stream));
  if (!given) CU(cudaFreeAsync(scratch, stream));
  CU(cudaLaunchHostFunc(stream, note, nullptr));
  CU(cudaStreamEndCapture(stream, &graph));
  return graph;
}

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t roots[2], kernel, download, host;
  int *d, times = 2, next_step = 5;
  CU(cudaStreamCreate(&stream));
  CU(cudaMalloc(&d, N * sizeof(int)));
  CU(cudaMallocHost(&pinned, N * sizeof(int)));

  void *arguments[] = {&d, &times};
  cudaMemsetParams fill = {d, 0, 1000, sizeof(int), N, 1};
  cudaKernelNodeParams launch = {(void *)add, dim3(1), dim3(N), 0, arguments, nullptr}, found;
  cudaHostNodeParams call = {note, nullptr};
  CU(cudaGraphCreate(&graph, 0));
  CU(cudaGraphAddMemsetNode(&roots[0], graph, nullptr, 0, &fill));
  CU(cudaGraphAddMemcpyNodeToSymbol(&roots[1], graph, nullptr, 0, step, &next_step, sizeof step, 0, cudaMemcpyDefault));
  CU(cudaGraphAddKernelNode(&kernel, graph, roots, 2, &launch));
  CU(cudaGraphAddMemcpyNode1D(&download, graph, &kernel, 1, pinned, d, N * sizeof(int), cudaMemcpyDeviceToHost));
  CU(cudaGraphAddHostNode(&host, graph, &download, 1, &call));
  CU(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  // Arguments are copied at once, and host memory is read at each launch.
  times = 3, next_step = 7;
  CHECK(result_of(executable, stream) == 1014);

  cudaMemcpy3DParms copy;
  CU(cudaGraphKernelNodeGetParams(kernel, &found));
  CU(cudaGraphMemcpyNodeGetParams(download, &copy));
  CHECK(found.func == (void *)add && found.blockDim.x == N && *(int *)found.kernelParams[1] == 2);
  CHECK(copy.kind == cudaMemcpyDeviceToHost && copy.dstPtr.ptr == pinned && copy.extent.width == N * sizeof(int));
  launch.func = (void *)scale;
  CU(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
  CU(cudaGraphExecMemcpyNodeSetParams(executable, download, &copy));
  CHECK(result_of(executable, stream) == 3000);

  cudaGraphExecUpdateResultInfo outcome;
  cudaGraph_t captured = capture(stream, 10);
  CHECK(cudaGraphExecUpdate(executable, captured, &outcome) == cudaErrorGraphExecUpdateFailure);
  CHECK(outcome.result == cudaGraphExecUpdateErrorTopologyChanged && cudaGetLastError() != cudaSuccess);
  CU(cudaGraphExecDestroy(executable));
  CU(cudaGraphInstantiate(&executable, captured));
  CHECK(result_of(executable, stream) == 70 && result_of(executable, nullptr) == 70);
  // An H100 refuses this update if the graphs allocate the memory that they fill and copy.
  CU(cudaGraphInstantiate(&executable, capture(stream, 10, d)));
  CU(cudaGraphExecUpdate(executable, capture(stream, 11, d), &outcome));
  CHECK(result_of(executable, stream) == 77);
  puts("ok");
  return 0;
}
