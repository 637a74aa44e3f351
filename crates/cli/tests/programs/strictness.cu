// Mistakes that a GPU may or may not hide, and that the CPU device must not. The argument picks one.
#include <string.h>
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__global__ void read_unwritten(int *out, int index) {
  __shared__ int tile[32];
  int own[64];
  own[threadIdx.x] = 1;
  out[0] = ((volatile int *)tile)[index];
  out[1] = own[index];
}

__global__ void overrun(int *cells, int index) {
  cells[index + threadIdx.x] = 7;
}

__global__ void add_word(int *cell) { atomicAdd(cell, 1); }

__global__ void chatter() { printf("%1000d\n", threadIdx.x); }

static const char *outcome() { return cudaGetErrorName(cudaDeviceSynchronize()); }

int main(int, char **argv) {
  int *cells, seen[2];
  auto is = [&](const char *name) { return !strcmp(argv[1], name); };
  if (is("unwritten")) {
    CU(cudaMalloc(&cells, sizeof seen));
    read_unwritten<<<1, 1>>>(cells, 3);
    CU(cudaMemcpy(seen, cells, sizeof seen, cudaMemcpyDeviceToHost));
    puts(seen[0] && seen[1] ? "junk" : "zeros");
  } else if (is("overrun") || is("far_overrun")) {
    CU(cudaMalloc(&cells, 10 * sizeof *cells));
    for (int round = 0; round < 3; round++) overrun<<<2, 32>>>(cells, is("overrun") ? 0 : 100);
    puts(outcome());
  } else if (is("word_atomic")) {
    CU(cudaMalloc(&cells, 6));
    add_word<<<1, 1>>>(cells + 1);
    puts(outcome());
  } else if (is("stale_copy") || is("stale_managed_copy")) {
    CU(is("stale_copy") ? cudaMalloc(&cells, 1 << 20) : cudaMallocManaged(&cells, 1 << 20));
    CU(cudaFree(cells));
    puts(cudaGetErrorName(cudaMemcpy(seen, cells + 4096, sizeof seen, cudaMemcpyDefault)));
  } else if (is("pool") || is("shared_pool") || is("peer") || is("former_peer")) {
    cudaMemPool_t pool;
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
    CU(strstr(argv[1], "pool") ? cudaMallocAsync(&cells, 128, 0) : cudaMalloc(&cells, 128));
    CU(cudaDeviceGetDefaultMemPool(&pool, 0));
    if (is("shared_pool")) CU(cudaMemPoolSetAccess(pool, &access, 1));
    CU(cudaDeviceSynchronize());
    CU(cudaSetDevice(1));
    CU(cudaDeviceEnablePeerAccess(0, 0));
    if (is("former_peer")) CU(cudaDeviceDisablePeerAccess(0));
    overrun<<<1, 32>>>(cells, 0);
    puts(outcome());
  } else if (is("chatter") || is("roomy_chatter")) {
    if (is("roomy_chatter")) CU(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
    chatter<<<3, 512>>>();
    CU(cudaDeviceSynchronize());
  } else if (is("graph_memory") || is("freed_graph_memory")) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CU(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    CU(cudaMallocAsync(&cells, 128, cudaStreamPerThread));
    overrun<<<1, 32, 0, cudaStreamPerThread>>>(cells, 0);
    CU(cudaFreeAsync(cells, cudaStreamPerThread));
    CU(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    CU(cudaGraphInstantiate(&executable, graph, 0));
    for (int round = 0; round < 3; round++) CU(cudaGraphLaunch(executable, 0));
    if (is("freed_graph_memory")) overrun<<<1, 32>>>(cells, 0);
    puts(outcome());
  } else {
    cudaDeviceProp board;
    int blocks;
    CU(cudaGetDeviceProperties(&board, 0));
    CU(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, overrun, 256, 0));
    printf("%d %d %zu %zu %d\n", board.maxThreadsPerMultiProcessor, board.maxBlocksPerMultiProcessor,
           board.sharedMemPerMultiprocessor >> 10, board.sharedMemPerBlockOptin >> 10, blocks);
  }
}
