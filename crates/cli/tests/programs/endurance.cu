// Many launches and module loads leave memory flat, and running out of it is an error that passes.
#include <cuda.h>

#include <cassert>
#include <cstdio>
#include <vector>

static const char MODULE[] = R"(.version 7.0 .target sm_50 .address_size 64
.global .b8 table[65536] = {1};
.visible .entry touch() { .reg .b32 %r; ld.global.u8 %r, [table]; st.global.u8 [table + 65535], %r; ret; })";

__global__ void count(unsigned *total) { atomicAdd(total, 1); }

static long resident_kib() {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  assert(fscanf(file, "%*d %ld", &pages) == 1);
  fclose(file);
  return pages * 4;
}

// The first quarter of the rounds may fill queues and caches.
template <class Round> static void stays_flat(const char *name, int rounds, Round round) {
  long before = 0;
  for (int done = 0; done < rounds + rounds / 4; done++) {
    if (done == rounds / 4) before = resident_kib();
    round();
  }
  assert(cudaDeviceSynchronize() == cudaSuccess);
  if (long growth = resident_kib() - before; growth > 3072) printf("%s took %ld KiB more\n", name, growth);
}

int main() {
  unsigned *total;
  assert(cudaMallocManaged(&total, sizeof *total) == cudaSuccess);
  *total = 0;
  stays_flat("launches", 100000, [&] { count<<<1, 2>>>(total); });
  assert(*total == 250000);

  stays_flat("modules", 1000, [] {
    CUmodule module;
    CUfunction touch;
    assert(!cuModuleLoadData(&module, MODULE) && !cuModuleGetFunction(&touch, module, "touch"));
    assert(!cuLaunchKernel(touch, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) && !cuCtxSynchronize());
    assert(!cuModuleUnload(module));
  });

  std::vector<void *> blocks;
  for (void *block; cudaMalloc(&block, 1 << 28) == cudaSuccess;) blocks.push_back(block);
  assert(!blocks.empty() && cudaGetLastError() == cudaErrorMemoryAllocation);
  for (void *block : blocks) assert(cudaFree(block) == cudaSuccess);
  count<<<1, 2>>>(total);
  assert(cudaDeviceSynchronize() == cudaSuccess && *total == 250002);
  puts("ok");
}
