// A static object uses the device as it is destroyed, then the program exits under a kernel that never ends.
#include "registered.h"

static char store, spin;

static struct Late {
  Binary binary{KERNELS};
  ~Late() {
    int *word, *never, seen;
    cudaStream_t stream;
    OK(cudaMalloc(&word, sizeof *word));
    OK(cudaStreamCreate(&stream));
    OK(cudaMemsetAsync(word, 0, sizeof *word, stream));
    OK(cudaMemsetAsync(word, 0, sizeof *word, cudaStreamPerThread));
    OK(launch(&store, word, 5));
    OK(cudaMemcpy(&seen, word, sizeof seen, cudaMemcpyDeviceToHost));
    OK(cudaFree(word));
    OK(cudaMallocHost(&never, sizeof *never));
    *never = 0;
    OK(launch(&spin, never));
    OK(launch(&spin, never));
    printf("destructor saw %d\n", seen);
  }
} late;

int main() {
  late.binary.kernel(&store, "store");
  late.binary.kernel(&spin, "spin");
  OK(cudaDeviceSynchronize());
}
