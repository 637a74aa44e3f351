// Kernel printf takes widths and precisions from arguments.
// unportable: NVIDIA's driver loses its place among the arguments after a `*`
#include <stdio.h>

__global__ void show(int width) { printf("[%*d] [%-*d] [%.*f] [%d]\n", width, 42, width, 42, width - 3, 3.14159, 7); }

int main() {
  show<<<1, 1>>>(5);
  return cudaGetLastError() || cudaDeviceSynchronize();
}
