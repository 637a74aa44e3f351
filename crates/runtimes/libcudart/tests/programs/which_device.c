// Prints the name of the first device, or of the error that stands in its way.
#include <cuda_runtime_api.h>

#include "check.h"

int main(void) {
  struct cudaDeviceProp properties;
  int count = -1;
  cudaError_t error = cudaGetDeviceCount(&count);
  GIVES((int)error, cudaGetDeviceProperties(&properties, 0));
  CHECK((count == 0) == (error != cudaSuccess));
  puts(error ? cudaGetErrorName(error) : properties.name);
}
