// Calls compile in the forms of CUDA 12 and of CUDA 13, and every place states the same release.
// flags: -lcuda
#include <cstdio>
#include <cudaTypedefs.h>
#include <type_traits>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

static_assert(CUDA_VERSION == CUDART_VERSION, "");
static_assert(CUDA_VERSION == 1000 * __CUDACC_VER_MAJOR__ + 10 * __CUDACC_VER_MINOR__, "");
static_assert(std::is_same<PFN_cuCtxCreate, decltype(&cuCtxCreate)>::value, "");
static_assert(std::is_same<PFN_cuCtxCreate_v12050, decltype(&cuCtxCreate_v4)>::value, "");
static_assert(std::is_same<PFN_cuMemcpyHtoD_v7000_ptds, PFN_cuMemcpyHtoD_v3020>::value, "");

static void contexts() {
  CUcontext older, newer, current;
  CUctxCreateParams parameters = {};
  CHECK(!cuCtxCreate(&older, 0, 0) && !cuCtxCreate(&newer, &parameters, 0, 0));
  CHECK(!cuCtxGetCurrent(&current) && current == newer && newer != older);
  CHECK(!cuCtxDestroy(newer) && !cuCtxDestroy(older));
}

static void edges() {
  cudaGraph_t graph;
  cudaGraphNode_t first, second, from = nullptr, to = nullptr;
  cudaGraphEdgeData data = {};
  size_t count = 1;
  CHECK(!cudaGraphCreate(&graph, 0));
  CHECK(!cudaGraphAddEmptyNode(&first, graph, nullptr, 0) && !cudaGraphAddEmptyNode(&second, graph, nullptr, 0));
  CHECK(!cudaGraphAddDependencies(graph, &first, &second, &data, 1));
  CHECK(!cudaGraphGetEdges(graph, &from, &to, &data, &count) && count == 1 && from == first && to == second);
  CHECK(!cuGraphNodeGetDependentNodes(first, &from, nullptr, &count) && from == second);
  CHECK(!cuGraphNodeGetDependencies(second, &to, &count) && to == first);
  CHECK(!cudaGraphRemoveDependencies(graph, &first, &second, nullptr, 1));
  CHECK(!cudaGraphGetEdges(graph, nullptr, nullptr, &count) && count == 0);
  CHECK(!cudaGraphDestroy(graph));

  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  CHECK(!cudaStreamGetCaptureInfo(cudaStreamPerThread, &status, nullptr, nullptr, nullptr, nullptr, nullptr));
  CHECK(!cudaStreamGetCaptureInfo(cudaStreamPerThread, &status, nullptr, nullptr, nullptr, nullptr));
  CHECK(status == cudaStreamCaptureStatusNone);
}

int main() {
  int release;
  CHECK(!cuInit(0) && !cudaRuntimeGetVersion(&release) && release == CUDART_VERSION);
  contexts();
  edges();
  puts(failures ? "FAIL" : "ok");
}
