// Each device, each context of the program's own and each life of a primary context has its own variables.
#include <cuda.h>

#include <thread>

#include "registered.h"

static int counter;
static char store;

static int exchange_counter(int value) {
  int old;
  OK(cudaMemcpyFromSymbol(&old, counter, sizeof old));
  OK(cudaMemcpyToSymbol(counter, &value, sizeof value));
  return old;
}

static int device() {
  int ordinal;
  OK(cudaGetDevice(&ordinal));
  return ordinal;
}

int main() {
  Binary binary(KERNELS);
  binary.variable(&counter, "counter");
  binary.kernel(&store, "store");
  CHECK(exchange_counter(10) == 7);
  OK(cudaSetDevice(1));
  CHECK(exchange_counter(11) == 7);
  std::thread([] { CHECK(device() == 0 && exchange_counter(20) == 10); }).join();

  for (int round = 0; round < 2; round++) {
    CUcontext own;
    OK(cuCtxCreate(&own, 0, 0));
    CHECK(device() == 0 && exchange_counter(30) == 7);
    OK(cuCtxDestroy(own));
  }
  CHECK(device() == 1 && exchange_counter(21) == 11);

  OK(launch(&store, nullptr));
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  std::thread([] {
    OK(cudaGetLastError());
    OK(cudaSetDevice(1));
    OK(cudaDeviceReset());
    OK(cudaDeviceReset());
  }).join();
  CHECK(device() == 1 && exchange_counter(0) == 7);
  OK(cudaSetDevice(0));
  CHECK(exchange_counter(0) == 20);
}
