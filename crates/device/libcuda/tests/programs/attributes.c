// Attributes go from a stream and a launch to a captured node, and hints about managed memory are kept for each page.
#include "driver.h"

#define INVALID(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)

static CUkernelNodeAttrValue of_node(CUgraphNode node, CUkernelNodeAttrID id) {
  CUkernelNodeAttrValue value;
  OK(cuGraphKernelNodeGetAttribute(node, id, &value));
  return value;
}

static int of_range(CUmem_range_attribute attribute, CUdeviceptr start, size_t size) {
  int value;
  OK(cuMemRangeGetAttribute(&value, sizeof value, attribute, start, size));
  return value;
}

static void streams_and_nodes(void) {
  CUstream stream, twin;
  CUstreamAttrValue value = {.accessPolicyWindow = {&value, 64, 1.5f, CU_ACCESS_PROPERTY_PERSISTING, 0}};
  int least, greatest, number;
  OK(cuCtxGetStreamPriorityRange(&least, &greatest));
  OK(cuStreamCreateWithPriority(&stream, 0, -1000));
  OK(cuStreamCreate(&twin, 0));
  INVALID(cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
  value.accessPolicyWindow.hitRatio = 0.5f;
  OK(cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value));
  INVALID(cuStreamGetAttribute(stream, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
  OK(cuStreamCopyAttributes(twin, stream));
  OK(cuStreamGetPriority(twin, &number));
  OK(cuStreamGetAttribute(twin, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
  CHECK(greatest < least && number == greatest);
  CHECK_ON_CPU(value.syncPolicy == CU_SYNC_POLICY_AUTO);

  CUgraph graph;
  CUgraphNode nodes[2];
  CUevent done;
  CUfunction function = kernel("narrow");
  OK(cuEventCreate(&done, CU_EVENT_DISABLE_TIMING));
  CUlaunchAttribute given[] = {{.id = CU_LAUNCH_ATTRIBUTE_PRIORITY, .value.priority = -1},
                               {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {1, 1, 1}},
                               {.id = CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT,
                                .value.launchCompletionEvent = {done, 0}}};
  CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, twin, given, 3};
  OK(cuOccupancyMaxActiveClusters(&number, function, &config));
  CHECK(number > 0);
  OK(cuStreamBeginCapture(twin, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuLaunchKernelEx(&config, function, NULL, NULL));
  OK(cuStreamWaitEvent(stream, done, 0));
  OK(cuLaunchKernel(function, 1 << 20, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
  OK(cuEventRecord(done, stream));
  OK(cuStreamWaitEvent(twin, done, 0));
  OK(cuStreamEndCapture(twin, &graph));
  OK(cuGraphGetEdges_v2(graph, nodes, nodes + 1, &(CUgraphEdgeData){0}, &(size_t){1}));
  CHECK(of_node(nodes[0], CU_LAUNCH_ATTRIBUTE_PRIORITY).priority == -1);
  CHECK(of_node(nodes[1], CU_LAUNCH_ATTRIBUTE_PRIORITY).priority == greatest);
  CHECK(of_node(nodes[0], CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW).accessPolicyWindow.hitRatio == 0.5f);
  OK(cuGraphKernelNodeCopyAttributes(nodes[1], nodes[0]));
  CHECK(of_node(nodes[1], CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim.z == 1);
  value.cooperative = 1;
  OK(cuGraphKernelNodeSetAttribute(nodes[0], CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
  INVALID(cuGraphKernelNodeCopyAttributes(nodes[1], nodes[0]));
  CHECK(of_node(nodes[0], CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative == 1);
  CHECK(of_node(nodes[1], CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative == 0);

  config.numAttrs = 1;
  CATCHES(CUDA_ERROR_INVALID_CLUSTER_SIZE, cuOccupancyMaxActiveClusters(&number, function, &config));
  OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  OK(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, function));
  CHECK(number == 1);
}

static void hints(void) {
  enum { PAGE = 4096 };
  CUdeviceptr memory;
  int accessors[3];
  OK(cuMemAllocManaged(&memory, 4 * PAGE, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAdvise(memory + PAGE + 1, PAGE, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
  CHECK(of_range(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory + PAGE, 2 * PAGE) == 1);
  CHECK(of_range(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory + PAGE, 2 * PAGE + 1) == 0);
  OK(cuMemAdvise(memory, 4 * PAGE, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
  OK(cuMemAdvise(memory, PAGE, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, 77));
  CHECK(of_range(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, memory + PAGE, 3 * PAGE) == CU_DEVICE_CPU);
  CHECK(of_range(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, memory, 2 * PAGE) == CU_DEVICE_INVALID);
  OK(cuMemPrefetchAsync(memory, 4 * PAGE, 0, NULL));
  CHECK(of_range(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE, memory, 1) == CU_MEM_LOCATION_TYPE_DEVICE);
  OK(cuMemAdvise(memory, PAGE, CU_MEM_ADVISE_SET_ACCESSED_BY, 0));
  OK(cuMemRangeGetAttribute(accessors, sizeof accessors, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, memory, PAGE));
  CHECK(accessors[0] == 0 && accessors[1] == CU_DEVICE_INVALID && accessors[2] == CU_DEVICE_INVALID);
  INVALID(cuMemRangeGetAttribute(accessors, sizeof accessors, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory, PAGE));
  INVALID(cuMemRangeGetAttribute(accessors, 4, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory, 4 * PAGE + 1));
}

int main(void) {
  start();
  // CUDA 13.0 has those up to 147.
  for (int attribute = 1, value; attribute < (is_cpu_device() ? CU_DEVICE_ATTRIBUTE_MAX : 148); attribute++)
    OK(cuDeviceGetAttribute(&value, attribute, 0));
  streams_and_nodes();
  hints();
}
