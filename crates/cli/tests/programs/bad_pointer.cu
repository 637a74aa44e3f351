// Stores through the kind of pointer that the argument names, which the device may not touch.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

constexpr int threads = 64;

__global__ void scribble(int *target) {
  target[threadIdx.x] = -1; // faults
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  int stack[threads], *heap = (int *)malloc(sizeof stack), *device;
  for (int i = 0; i < threads; i++) stack[i] = heap[i] = i;

  // A good launch first, so that an engine which remembers the last range has one to remember.
  CHECK(cudaMalloc(&device, sizeof stack) == cudaSuccess);
  scribble<<<1, threads>>>(device);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);

  struct { const char *name; int *pointer; } targets[] = {
      {"null", nullptr}, {"wild", (int *)0x7654321000000}, {"stack", stack}, {"malloc", heap}};
  for (auto target : targets)
    if (!strcmp(target.name, argv[1])) scribble<<<1, threads>>>(target.pointer);

  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  CHECK(cudaMalloc(&device, 4) == cudaErrorIllegalAddress);
  for (int i = 0; i < threads; i++) CHECK(stack[i] == i && heap[i] == i);
  puts("ok");
}
