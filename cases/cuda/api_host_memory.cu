// provokes: use-after-free
// Kernels reach pinned, registered and managed memory, and a pointer's attributes say which kind it is.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__global__ void add(int *words, int amount) { words[threadIdx.x] += amount; }

__global__ void copy_slowly(int *to, const volatile int *from) {
  for (int i = 0; i < 20000; i++) *to += *from;
}

static cudaPointerAttributes attributes_of(const void *pointer) {
  cudaPointerAttributes attributes;
  CU(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

int main() {
  const size_t page = 4096;
  int *device, *pinned, *managed, *mapped, *own = (int *)aligned_alloc(page, page), can_prefetch;
  size_t free_bytes, total_bytes;
  CU(cudaSetDeviceFlags(cudaDeviceMapHost));
  CU(cudaMalloc(&device, page));
  CU(cudaHostAlloc(&pinned, page, cudaHostAllocMapped | cudaHostAllocPortable));
  CU(cudaMallocManaged(&managed, page));
  CU(cudaMemGetInfo(&free_bytes, &total_bytes));
  CHECK(0 < free_bytes && free_bytes < total_bytes);

  CHECK(attributes_of(own).type == cudaMemoryTypeUnregistered && !attributes_of(own).devicePointer);
  CU(cudaHostRegister(own, page, cudaHostRegisterMapped));
  CHECK(cudaHostRegister(own, page, 0) == cudaErrorHostMemoryAlreadyRegistered);
  CHECK(attributes_of(own).type == cudaMemoryTypeHost);
  CHECK(attributes_of(pinned + 1).type == cudaMemoryTypeHost && attributes_of(pinned + 1).hostPointer == pinned + 1);
  CHECK(attributes_of(managed).type == cudaMemoryTypeManaged && attributes_of(managed).hostPointer == managed);
  cudaPointerAttributes inside = attributes_of(device + 3);
  CHECK(inside.type == cudaMemoryTypeDevice && inside.device == 0);
  CHECK(inside.devicePointer == device + 3 && !inside.hostPointer);

  for (int i = 0; i < 32; i++) own[i] = pinned[i] = managed[i] = i;
  CU(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, 0));
  if (can_prefetch) {
    CU(cudaMemAdvise(managed, page, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    CU(cudaMemPrefetchAsync(managed, page, 0));
    CHECK(cudaMemPrefetchAsync(managed, page, 9999) == cudaErrorInvalidDevice);
  }
  CU(cudaHostGetDevicePointer(&mapped, own, 0));
  add<<<1, 32>>>(mapped, 100);
  add<<<1, 32>>>(pinned, 200);
  add<<<1, 32>>>(managed, 300);
  CU(cudaDeviceSynchronize());
  for (int i = 0; i < 32; i++) CHECK(own[i] == i + 100 && pinned[i] == i + 200 && managed[i] == i + 300);

  // A free waits for the kernels that came before it.
  CU(cudaMemcpy(device, own + 1, sizeof(int), cudaMemcpyHostToDevice));
  copy_slowly<<<1, 1>>>(pinned, device);
  CU(cudaFree(device));
  CU(cudaDeviceSynchronize());
  CHECK(pinned[0] == 200 + 20000 * 101);

  CU(cudaHostUnregister(own));
  CHECK(cudaHostUnregister(own) == cudaErrorHostMemoryNotRegistered);
  CHECK(cudaFree(pinned) == cudaErrorInvalidValue);
  CU(cudaFreeHost(pinned));
  CU(cudaFree(managed));
  puts("ok");
  return 0;
}
