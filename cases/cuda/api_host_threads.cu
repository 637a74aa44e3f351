// Host threads that all start at once share one context and one module, and each keeps its own last error.
// flags: -pthread
#include <thread>
#include <vector>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

const int THREADS = 8, ROUNDS = 50, N = 64;

__device__ int total;

__global__ void accumulate(int *words, int amount) {
  words[threadIdx.x] += amount;
  atomicAdd(&total, 1);
}

static void work(int id) {
  if (id % 2) CHECK(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  for (int round = 0; round < ROUNDS; round++) {
    cudaStream_t stream = 0;
    int *words, seen[N];
    if (id > 1) CU(cudaStreamCreateWithFlags(&stream, id % 3 ? cudaStreamNonBlocking : cudaStreamDefault));
    CU(cudaMalloc(&words, sizeof seen));
    CU(cudaMemsetAsync(words, 0, sizeof seen, stream));
    accumulate<<<1, N, 0, stream>>>(words, id);
    accumulate<<<1, N, 0, stream>>>(words, round);
    CU(cudaMemcpyAsync(seen, words, sizeof seen, cudaMemcpyDeviceToHost, stream));
    CU(cudaStreamSynchronize(stream));
    for (int word : seen) CHECK(word == id + round);
    CU(cudaFree(words));
    if (stream) CU(cudaStreamDestroy(stream));
  }
  CHECK(cudaGetLastError() == (id % 2 ? cudaErrorInvalidDevice : cudaSuccess));
}

int main() {
  std::vector<std::thread> threads;
  for (int id = 0; id < THREADS; id++) threads.emplace_back(work, id);
  for (std::thread &thread : threads) thread.join();
  int seen;
  CU(cudaMemcpyFromSymbol(&seen, total, sizeof seen));
  CHECK(seen == THREADS * ROUNDS * 2 * N);
  puts("ok");
  return 0;
}
