// A program for both platforms may define CUDA's names as HIP's, which here stand for CUDA's in turn.
// flags: -Wno-macro-redefined
#include <hip/hip_runtime.h>

#define cudaDeviceProp hipDeviceProp_t
#define cudaGetDeviceProperties hipGetDeviceProperties
#define cudaMallocManaged hipMallocManaged
#define cudaStream_t hipStream_t
#define cudaStreamCreateWithFlags hipStreamCreateWithFlags
#define cudaStreamNonBlocking hipStreamNonBlocking
#define cudaStreamSynchronize hipStreamSynchronize
#define cudaSuccess hipSuccess

__global__ void measure(int *out) { *out = warpSize; }

int main() {
  cudaDeviceProp about;
  cudaStream_t stream;
  int *out;
  if (cudaGetDeviceProperties(&about, 0) || cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) ||
      cudaMallocManaged(&out, sizeof *out))
    return puts("FAIL: set-up"), 1;
  measure<<<1, 1, 0, stream>>>(out);
  if (cudaStreamSynchronize(stream) != cudaSuccess || *out != about.warpSize) return puts("FAIL"), 1;
  puts("ok");
}
