// The device's threads leave the program's signals alone, and thousands of streams mix with the default one.
// unportable: the threads of NVIDIA's driver do take signals
#include <signal.h>
#include <unistd.h>
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

const int STREAMS = 3000;

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  int *total, seen = 0, taken = 0;
  CU(cudaMalloc(&total, sizeof *total));
  CU(cudaMemset(total, 0, sizeof *total));
  for (int i = 0; i < STREAMS; i++) {
    cudaStream_t stream;
    CU(cudaStreamCreate(&stream));
    count<<<4, 1, 0, stream>>>(total);
    count<<<4, 1>>>(total);
  }
  CU(cudaMemcpy(&seen, total, sizeof seen, cudaMemcpyDeviceToHost));
  CHECK(seen == 8 * STREAMS);

  // Any thread that had this signal unblocked would take it, and end the process.
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  kill(getpid(), SIGUSR1);
  usleep(20000);
  CHECK(sigwait(&wanted, &taken) == 0 && taken == SIGUSR1);
  puts("ok");
}
