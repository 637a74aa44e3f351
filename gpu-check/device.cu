// Names the device that the check runs on, or fails with the reason why there is none.
#include <cuda_runtime.h>
#include <stdio.h>

int main() {
  cudaDeviceProp properties;
  int driver;
  cudaError_t error = cudaGetDeviceProperties(&properties, 0);
  if (error == cudaSuccess) error = cudaDriverGetVersion(&driver);
  if (error != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  printf("%s, sm_%d%d, driver API %d.%d\n", properties.name, properties.major, properties.minor, driver / 1000,
         driver % 1000 / 10);
}
