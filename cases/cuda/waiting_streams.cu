// Kernels in different streams can wait for each other, and a stream takes no thread of its own.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

// CUDA does not promise that kernels overlap. Boards do so for at least this many, given a connection for each.
const int WAITERS = 24, STREAMS = 1000;

__global__ void take_turns(volatile int *turn, int own, int *order) {
  for (int round = 0; round < 3; round++) {
    int next = round * WAITERS + own;
    if (threadIdx.x == 0)
      while (*turn != next) {}
    __syncthreads();
    if (threadIdx.x == 33) {
      order[next] = own + 1;
      __threadfence();
      *turn = next + 1;
    }
    __syncthreads();
  }
}

__global__ void count(int *total) { atomicAdd(total, 1); }

static void CUDART_CB count_on_host(void *total) { __atomic_fetch_add((int *)total, 1, __ATOMIC_RELAXED); }

static int threads() {
  int entries = 0;
  DIR *tasks = opendir("/proc/self/task");
  while (readdir(tasks)) entries++;
  closedir(tasks);
  return entries - 2;
}

int main() {
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1);
  static cudaStream_t streams[STREAMS];
  int *numbers, on_host = 0;
  CU(cudaMallocManaged(&numbers, (2 + 3 * WAITERS) * sizeof(int)));
  CU(cudaMemset(numbers, 0, (2 + 3 * WAITERS) * sizeof(int)));
  CU(cudaDeviceSynchronize());
  for (cudaStream_t &stream : streams) CU(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  // Each kernel's first turn comes after that of the one that is launched next.
  for (int i = 0; i < WAITERS; i++) take_turns<<<1, 64, 0, streams[i]>>>(numbers, WAITERS - 1 - i, numbers + 2);
  CU(cudaDeviceSynchronize());
  for (int i = 0; i < 3 * WAITERS; i++) CHECK(numbers[2 + i] == i % WAITERS + 1);

  for (cudaStream_t stream : streams) {
    count<<<1, 1, 0, stream>>>(numbers + 1);
    CU(cudaLaunchHostFunc(stream, count_on_host, &on_host));
  }
  CU(cudaDeviceSynchronize());
  CHECK(numbers[1] == STREAMS && on_host == STREAMS);
  CHECK(threads() < 32 + 2 * sysconf(_SC_NPROCESSORS_ONLN));
  puts("ok");
}
