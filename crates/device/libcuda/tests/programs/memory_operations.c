// A stream waits for a value that the host, another stream or another node writes.
#include "driver.h"

int main(void) {
  start();
  // On a GPU, loading a module waits for the streams.
  CUfunction write_word = kernel("store");
  CUstream waiter, writer;
  CUdeviceptr words, managed;
  volatile unsigned *flag;
  OK(cuStreamCreate(&waiter, CU_STREAM_NON_BLOCKING));
  OK(cuStreamCreate(&writer, CU_STREAM_NON_BLOCKING));
  OK(cuMemAlloc(&words, 16));
  OK(cuMemsetD32(words, 0, 4));
  OK(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAllocHost((void **)&flag, 4));
  *flag = 0;
  CUdeviceptr bad[] = {0, words + 2, words + 16, managed, (CUdeviceptr)&words};
  for (int i = 0; i < 5; i++) GIVES(CUDA_ERROR_INVALID_VALUE, cuStreamWriteValue32(writer, bad[i], 1, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuStreamWaitValue64(waiter, words + 4, 1, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuStreamWaitValue32(waiter, words, 1, 4));

  OK(cuStreamWaitValue64(waiter, words, 1ull << 40, CU_STREAM_WAIT_VALUE_AND));
  OK(store(write_word, waiter, words + 8, 5));
  OK(cuStreamWaitValue32(writer, (CUdeviceptr)flag, 3, CU_STREAM_WAIT_VALUE_GEQ));
  OK(cuStreamWriteValue64(writer, words, 3ull << 40, 0));
  *flag = 2;
  OK(cuIpcGetMemHandle(&(CUipcMemHandle){{0}}, words));
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(waiter));
  CHECK(word_at(words + 8) == 0);
  *flag = 4;
  OK(cuStreamSynchronize(waiter));
  CHECK(word_at(words + 8) == 5);

  // The node that waits is the older, and no edge orders the two.
  CUgraph graph;
  CUgraphExec executable;
  CUgraphNode waits, writes;
  CUstreamBatchMemOpParams operations[3] = {
      {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, words + 8, {6}, CU_STREAM_WAIT_VALUE_EQ, 0}},
      {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, words + 12, {7}, 0, 0}},
      {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, words + 8, {6}, 0, 0}}};
  CUDA_BATCH_MEM_OP_NODE_PARAMS node;
  OK(cuStreamBeginCapture(waiter, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuStreamBatchMemOp(waiter, 2, operations, 0));
  OK(cuStreamEndCapture(waiter, &graph));
  OK(cuGraphGetNodes(graph, &waits, &(size_t){1}));
  OK(cuGraphBatchMemOpNodeGetParams(waits, &node));
  CHECK(node.count == 2 && node.paramArray[1].writeValue.value == 7);
  OK(cuGraphAddBatchMemOpNode(&writes, graph, NULL, 0,
                              &(CUDA_BATCH_MEM_OP_NODE_PARAMS){node.ctx, 1, operations + 2, 0}));
  // A GPU may take the two in turn, and then waits for ever.
  if (!is_cpu_device()) OK(cuGraphAddDependencies(graph, &writes, &waits, 1));
  OK(cuGraphInstantiate(&executable, graph, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGraphExecBatchMemOpNodeSetParams(executable, writes, &node));
  operations[1].writeValue.value = 8;
  node.paramArray = operations;
  OK(cuGraphExecBatchMemOpNodeSetParams(executable, waits, &node));
  OK(cuGraphLaunch(executable, NULL));
  CHECK(word_at(words + 12) == 8);
}
