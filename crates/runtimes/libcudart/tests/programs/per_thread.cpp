// With a default stream per thread, one thread's null stream does not wait for another's, and it can be captured.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <thread>

#include "registered.h"

static char spin, store;

static int word_at(int *address) {
  int word;
  OK(cudaMemcpy(&word, address, sizeof word, cudaMemcpyDeviceToHost));
  return word;
}

int main() {
  Binary binary(KERNELS);
  binary.kernel(&spin, "spin");
  binary.kernel(&store, "store");
  int *gate, *word;
  OK(cudaMallocHost(&gate, sizeof *gate));
  OK(cudaMalloc(&word, sizeof *word));
  *gate = 0;
  OK(launch(&spin, gate));
  std::thread([&] {
    OK(launch(&store, word, 3));
    CHECK(word_at(word) == 3);
    OK(cudaStreamQuery(nullptr));
    GIVES(cudaErrorNotReady, cudaStreamQuery(cudaStreamLegacy));
  }).join();
  GIVES(cudaErrorNotReady, cudaStreamQuery(cudaStreamPerThread));
  *(volatile int *)gate = 1;

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  OK(launch(&store, word, 4));
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  CHECK(word_at(word) == 3);
  OK(cudaGraphLaunch(executable, nullptr));
  CHECK(word_at(word) == 4);
}
