// A thousand streams work under an address-space limit of 4 GiB, as batch systems set.
// unportable: NVIDIA's driver does not start under the limit
#include <cstdio>
#include <sys/resource.h>

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  rlimit limit = {4ul << 30, 4ul << 30};
  setrlimit(RLIMIT_AS, &limit);
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  for (int i = 0; i < 1000; i++) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    count<<<1, 1, 0, stream>>>(total);
    cudaStreamSynchronize(stream);
  }
  *total == 1000 ? puts("ok") : printf("%d of 1000 launches ran: %s\n", *total, cudaGetErrorName(cudaGetLastError()));
}
