// A host address stands for one symbol, and a binary that cannot load troubles only its own kernels.
#include "registered.h"

static char shared_stub, folded_stub, broken_stub, missing_stub, stranger;
static int counter;

static size_t free_memory() {
  size_t free, total;
  OK(cudaMemGetInfo(&free, &total));
  return free;
}

int main() {
  int *out;
  Binary broken(PTX_HEADER "a mistake\n"), second(KERNELS);
  broken.kernel(&broken_stub, "store");
  OK(cudaMallocManaged(&out, sizeof *out));
  {
    Binary first(KERNELS);
    first.kernel(&shared_stub, "store");
    second.kernel(&shared_stub, "store");
    first.kernel(&folded_stub, "_Z3fooIiEvv");
    second.kernel(&folded_stub, "_Z3fooIjEvv");
    first.kernel(&missing_stub, "absent");
    first.variable(&counter, "counter");
    OK(launch(&shared_stub, out, 1));
    for (int again = 0; again < 2; again++) {
      GIVES(cudaErrorInvalidDeviceFunction, launch(&folded_stub));
      GIVES(cudaErrorInvalidPtx, launch(&broken_stub));
    }
    GIVES(cudaErrorInvalidDeviceFunction, launch(&missing_stub));
    GIVES(cudaErrorInvalidDeviceFunction, launch(&stranger));
    GIVES(cudaErrorInvalidDeviceFunction, launch(&counter));
    OK(cudaMemcpyFromSymbol(out, counter, sizeof *out));
    CHECK(*out == 7);
  }
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyFromSymbol(out, counter, sizeof *out));
  OK(launch(&shared_stub, out, 2));
  OK(cudaDeviceSynchronize());
  CHECK(*out == 2);

  // Plug-ins that come and go leave at most one module behind.
  size_t after_first = 0;
  for (int round = 0; round < 10; round++) {
    Binary plug_in(KERNELS);
    plug_in.kernel(&stranger, "narrow");
    OK(launch(&stranger));
    if (round == 0) after_first = free_memory();
    CHECK(free_memory() == after_first);
  }
}
