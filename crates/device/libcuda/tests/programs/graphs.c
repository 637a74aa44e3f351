// Graphs keep the order of their edges, copy their arguments, and take only the updates that a GPU's would.
#include "driver.h"

static CUfunction write_word;
static CUdeviceptr word;
static char trace[16];

static void note(void *letter) { strcat(trace, letter); }

static CUgraphNode add_note(CUgraph graph, const char *letter) {
  CUgraphNode node;
  CUDA_HOST_NODE_PARAMS call = {note, (void *)letter};
  OK(cuGraphAddHostNode(&node, graph, NULL, 0, &call));
  return node;
}

// Good until the next call.
static CUDA_KERNEL_NODE_PARAMS *storing(int value) {
  static char tag;
  static int kept;
  static void *arguments[] = {&word, &tag, &kept};
  static CUDA_KERNEL_NODE_PARAMS parameters;
  kept = value;
  parameters = (CUDA_KERNEL_NODE_PARAMS){write_word, 1, 1, 1, 1, 1, 1, 0, arguments, NULL, NULL, NULL};
  return &parameters;
}

static int result_of(CUgraphExec executable) {
  trace[0] = 0;
  OK(cuMemsetD32(word, 0, 1));
  OK(cuGraphLaunch(executable, NULL));
  return word_at(word);
}

static void shape(void) {
  CUgraph graph, other;
  CUgraphExec executable;
  CUgraphNode list[4], to[4], copy;
  OK(cuGraphCreate(&graph, 0));
  CUgraphNode a = add_note(graph, "a"), b = add_note(graph, "b"), c = add_note(graph, "c");
  OK(cuGraphAddDependencies(graph, (CUgraphNode[]){c, b}, (CUgraphNode[]){b, a}, 2));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphAddDependencies(graph, &c, &b, 1));
  // NVIDIA's driver keeps the edges that come before the bad one.
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphAddDependencies(graph, (CUgraphNode[]){c, c}, (CUgraphNode[]){a, b}, 2));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphRemoveDependencies(graph, &c, &a, 1));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphAddEmptyNode(list, graph, (CUgraphNode[]){a, a}, 2));
  size_t count = 4;
  OK(cuGraphGetEdges(graph, list, to, &count));
  CHECK(count == 2 && list[0] == b && to[0] == a && list[2] == NULL && to[3] == NULL);
  OK(cuGraphGetRootNodes(graph, list, &count));
  CHECK(count == 1 && list[0] == c);
  OK(cuGraphNodeGetDependentNodes(c, list, &count));
  CHECK(count == 1 && list[0] == b);

  char drawn[256] = "";
  OK(cuGraphDebugDotPrint(graph, "graph.dot", 0));
  CHECK_ON_CPU(fread(drawn, 1, sizeof drawn - 1, fopen("graph.dot", "r")) && strstr(drawn, "2 -> 1;"));

  OK(cuGraphAddDependencies(graph, &a, &c, 1));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphRemoveDependencies(graph, &a, &c, 1));
  OK(cuGraphClone(&other, graph));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphAddEmptyNode(list, other, &a, 1));
  OK(cuGraphNodeFindInClone(&copy, b, other));
  OK(cuGraphDestroyNode(copy));
  OK(cuGraphGetEdges(other, NULL, NULL, &count));
  CHECK(count == 0);

  // The child is a copy, which belongs to its node.
  CUgraph child;
  OK(cuGraphAddChildGraphNode(&copy, graph, &a, 1, other));
  OK(cuGraphDestroy(other));
  OK(cuGraphChildGraphNodeGetGraph(copy, &child));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphDestroy(child));
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphDestroy(graph));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphGetNodes(child, NULL, &count));
  result_of(executable);
  CHECK(!strcmp(trace, "cbaac") || (!is_cpu_device() && !strcmp(trace, "cbaca")));
  OK(cuGraphExecDestroy(executable));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphLaunch(executable, NULL));
}

static void updates(void) {
  CUgraph graph, other;
  CUgraphExec executable;
  CUgraphNode node, more;
  CUgraphExecUpdateResultInfo outcome;
  CUDA_KERNEL_NODE_PARAMS found;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, NULL, 0, storing(1)));
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphKernelNodeSetParams(node, storing(2)));
  CHECK(result_of(executable) == 1);
  OK(cuGraphExecKernelNodeSetParams(executable, node, storing(3)));
  OK(cuGraphKernelNodeGetParams(node, &found));
  CHECK(result_of(executable) == 3 && found.func == write_word && *(int *)found.kernelParams[2] == 2);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphHostNodeSetParams(node, &(CUDA_HOST_NODE_PARAMS){note, ""}));

  OK(cuGraphNodeSetEnabled(executable, node, 0));
  OK(cuGraphExecUpdate(executable, graph, &outcome));
  CHECK(outcome.result == CU_GRAPH_EXEC_UPDATE_SUCCESS && result_of(executable) == 0);
  OK(cuGraphNodeSetEnabled(executable, node, 1));
  OK(cuGraphCreate(&other, 0));
  more = add_note(other, "a");
  GIVES(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, other, &outcome));
  CHECK(outcome.result == CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED && outcome.errorNode == more);
  add_note(other, "b");
  GIVES(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, cuGraphExecUpdate(executable, other, &outcome));
  CHECK(outcome.result == CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED && result_of(executable) == 2);

  // A launch waits for the one before it, in whatever stream, and keeps the parameters that it had.
  CUstream first, second;
  volatile int *gate;
  OK(cuMemAllocHost((void **)&gate, sizeof *gate));
  OK(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING));
  OK(cuStreamCreate(&second, CU_STREAM_NON_BLOCKING));
  *gate = 0;
  OK(launch(kernel("spin"), first, (void *[]){&gate}));
  OK(cuGraphLaunch(executable, first));
  OK(cuGraphExecKernelNodeSetParams(executable, node, storing(4)));
  OK(cuGraphLaunch(executable, second));
  OK(cuGraphExecKernelNodeSetParams(executable, node, storing(5)));
  OK(cuGraphExecDestroy(executable));
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(second));
  *gate = 1;
  OK(cuStreamSynchronize(second));
  CHECK(word_at(word) == 4);
}

static void transfers(CUcontext context) {
  CUgraph graph;
  CUgraphExec executable;
  CUgraphNode fill, copy;
  CUdeviceptr rows;
  unsigned short seen[4];
  OK(cuMemAlloc(&rows, sizeof seen));
  OK(cuGraphCreate(&graph, 0));
  CUDA_MEMSET_NODE_PARAMS column = {rows, 4, 0x10007, 2, 1, 2};
  CUDA_MEMCPY3D down = {.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = rows, .dstMemoryType = CU_MEMORYTYPE_HOST,
                        .dstHost = seen, .WidthInBytes = sizeof seen, .Height = 1, .Depth = 1};
  OK(cuMemsetD16(rows, 1, 4));
  OK(cuGraphAddMemsetNode(&fill, graph, NULL, 0, &column, context));
  OK(cuGraphAddMemcpyNode(&copy, graph, &fill, 1, &down, context));
  OK(cuGraphInstantiate(&executable, graph, 0));
  result_of(executable);
  CHECK(seen[0] == 7 && seen[1] == 1 && seen[2] == 7 && seen[3] == 1);
  column.width = 2;
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphExecMemsetNodeSetParams(executable, fill, &column, context));
  down.dstMemoryType = CU_MEMORYTYPE_DEVICE, down.dstDevice = rows;
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphExecMemcpyNodeSetParams(executable, copy, &down, context));
  OK(cuMemFree(rows));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphLaunch(executable, NULL));
}

int main(void) {
  CUcontext context = start();
  write_word = kernel("store");
  OK(cuMemAlloc(&word, 4));
  shape();
  updates();
  transfers(context);
}
