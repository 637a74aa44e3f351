// Reservations take no address space, mappings outlive handles and contexts, and rights hold for copies and kernels.
#include <sys/mman.h>
#include <sys/resource.h>

#include "driver.h"

#define INVALID(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)

static void set_access(CUdeviceptr start, size_t size, CUmemAccess_flags flags) {
  OK(cuMemSetAccess(start, size, &(CUmemAccessDesc){HERE, flags}, 1));
}

// In a context of its own, which the fault spoils. On a GPU it would spoil the others too.
static void store_faults(CUdeviceptr address) {
  if (!is_cpu_device()) return;
  CUcontext context = start();
  OK(store(kernel("store"), NULL, address, 1));
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
  OK(cuCtxDestroy(context));
}

int main(void) {
  OK(cuInit(0));
  CHECK_ON_CPU(setrlimit(RLIMIT_AS, &(struct rlimit){4ull << 30, 4ull << 30}) == 0);
  start();
  size_t step, size, before = free_bytes(), vast = is_cpu_device() ? 1ull << 40 : 64 << 20;
  CUdeviceptr first, second, other, base;
  CUmemGenericAllocationHandle one, two, found;
  OK(cuMemGetAllocationGranularity(&step, &DEVICE_MEMORY, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  INVALID(cuMemAddressReserve(&first, 100, 0, 0, 0));
  INVALID(cuMemAddressReserve(&first, step, 3 * step, 0, 0));
  OK(cuMemAddressReserve(&first, step, 8 * step, 0, 0));
  OK(cuMemAddressReserve(&second, vast, 0, first + step, 0));
  OK(cuMemAddressReserve(&other, step, 0, first, 0));
  CHECK(first % (8 * step) == 0 && second == first + step && other != first);
  CHECK_ON_CPU(other >= second + vast);

  INVALID(cuMemCreate(&one, step / 2, &DEVICE_MEMORY, 0));
  GIVES(CUDA_ERROR_OUT_OF_MEMORY, cuMemCreate(&one, 1ull << 48, &DEVICE_MEMORY, 0));
  OK(cuMemCreate(&one, step, &DEVICE_MEMORY, 0));
  OK(cuMemCreate(&two, 2 * step, &DEVICE_MEMORY, 0));
  INVALID(cuMemMap(first - step, step, 0, one, 0));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemMap(other, 2 * step, 0, two, 0));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuMemMap(second, 2 * step, 0, one, 0));
  INVALID(cuMemMap(second + 4096, step, 0, one, 0));
  OK(cuMemMap(first, step, 0, one, 0));
  OK(cuMemMap(second, 2 * step, 0, two, 0));
  OK(cuMemMap(other, step, 0, one, 0));
  INVALID(cuMemMap(second + step, step, 0, one, 0));
  OK(cuMemRelease(one));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemRelease(one));
  OK(cuMemRetainAllocationHandle(&found, (char *)other + 5));
  CHECK(found == one);
  CHECK_ON_CPU(free_bytes() == before - 3 * step);
  OK(cuMemRelease(one));
  OK(cuMemRelease(two));

  int words[4] = {1, 2, 3, 4}, seen[4];
  unsigned long long rights;
  INVALID(cuMemcpyHtoD(first, words, 4));
  store_faults(first);
  INVALID(cuMemSetAccess(first, 2 * step, &WRITABLE, 1));
  INVALID(cuMemSetAccess(first, 4 * step, &WRITABLE, 1));
  set_access(first, 3 * step, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  set_access(other, step, CU_MEM_ACCESS_FLAGS_PROT_READ);
  OK(cuMemGetAccess(&rights, &HERE, other + 1));
  CHECK(rights == CU_MEM_ACCESS_FLAGS_PROT_READ);
  OK(cuMemsetD32(first, 9, 3 * step / 4));
  OK(cuMemcpyHtoDAsync(second - 8, words, sizeof words, NULL));
  OK(cuMemcpyDtoH(seen, second - 8, sizeof seen));
  CHECK(!memcmp(seen, words, sizeof seen) && word_at(second + 8) == 9 && word_at(other + step - 4) == 2);
  INVALID(cuMemcpyDtoH(seen, second + 2 * step - 8, sizeof seen));
  INVALID(cuMemsetD8(other, 0, 1));
  store_faults(other);
  CHECK_ON_CPU(msync((void *)first, 1, MS_ASYNC) != 0);

  OK(cuMemGetAddressRange(&base, &size, second + step));
  CHECK(base == second && size == 2 * step);
  OK(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, second + step));
  CHECK(size == vast);
  INVALID(cuMemFree(first));
  INVALID(cuMemUnmap(second, step));
  INVALID(cuMemAddressFree(first, step));
  OK(cuMemUnmap(first, 3 * step));
  store_faults(first);
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemcpy((CUdeviceptr)seen, first, 4));
  CHECK(word_at(other) == 9);
  OK(cuMemUnmap(other, step));
  INVALID(cuMemAddressFree(second, step));
  OK(cuMemAddressFree(second, vast));
  CHECK_ON_CPU(free_bytes() == before);
}
