// What a kernel prints comes after the host's earlier lines, and is not lost when the device is reset.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__global__ void greet(int number) { printf("device %d\n", number); }

int main() {
  greet<<<1, 1>>>(1);
  puts("host");
  CU(cudaDeviceReset());
  puts("between");
  greet<<<1, 1>>>(2);
  CU(cudaDeviceSynchronize());
  puts("ok");
  return 0;
}
