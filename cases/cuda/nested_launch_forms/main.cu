// Launches from a kernel: their arguments, their order, their errors, and the rest of the device's runtime.
// flags: -rdc=true
// refusal: launches kernels from a kernel
#include <cstdio>
#include <cstdlib>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

__global__ void append(int *digits, int digit);

namespace deep {
struct Odd { char bytes[3]; };
template <class T> __global__ void add_up(char c, float4 v, bool b, Odd odd, T t, double *out) {
  extern __shared__ double cells[];
  cells[threadIdx.y] = c + v.w + b + odd.bytes[2] + t;
  __syncthreads();
  atomicAdd((float *)out, float(cells[0] * gridDim.z));
}
}

__global__ void append_two(int *digits) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 3);
  append<<<1, 1>>>(digits, 2);
}

__host__ __device__ void from_either_side(int *digits) { append<<<1, 1>>>(digits, 4); }

__global__ void parent(int *out, double *sum) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 5);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  append<<<1, 1, 0, stream>>>(out, 1);
  if (out[1] == 0) append_two<<<1, 1, 0, stream>>>(out);
  else append<<<1, 1>>>(nullptr, 0);
  cudaStreamDestroy(stream);
  from_either_side(out);
  ::deep::add_up<<<dim3(1, 1, 2), dim3(1, 3), 24>>>(1, make_float4(0, 0, 0, 2), true, {{0, 0, 3}}, 4.0, sum);

  append<<<1, 2000>>>(out, 9);
  out[1] = cudaPeekAtLastError() == cudaErrorInvalidConfiguration && cudaGetErrorName(cudaGetLastError())[9] == 'I' &&
           cudaGetLastError() == cudaSuccess;

  int *block;
  cudaMalloc(&block, sizeof *block);
  cudaMemsetAsync(block, 7, sizeof *block);
  cudaMemcpyAsync(out + 2, block, sizeof *block, cudaMemcpyDeviceToDevice);
}

int main() {
  int *out;
  double *sum;
  CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096) == cudaSuccess);
  CHECK(cudaMallocManaged(&out, 3 * sizeof *out) == cudaSuccess && cudaMallocManaged(&sum, 8) == cudaSuccess);
  out[0] = out[1] = out[2] = *sum = 0;
  parent<<<1, 1>>>(out, sum);
  append<<<1, 1>>>(out, 6);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(out[0] == 123456 && out[1] == 1 && out[2] == 0x07070707 && *(float *)sum == 11 * 2 * 6);
  puts("ok");
}
