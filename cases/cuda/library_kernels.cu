// The runtime loads PTX as a library, and takes a kernel's handle wherever it takes a stub.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

static const char *const ptx = R"(
.version 7.0
.target sm_52
.address_size 64
.visible .global .u32 step = 5;
.visible .global .attribute(.managed) .u32 total = 100;
.visible .entry add(.param .u32 times) {
  .reg .b32 %a, %b, %c;
  ld.param.u32 %a, [times];
  ld.global.u32 %b, [step];
  ld.global.u32 %c, [total];
  mad.lo.u32 %c, %a, %b, %c;
  st.global.u32 [total], %c;
  ret;
})";

__device__ int scale = 1;
__global__ void multiply(int *number) { *number *= scale; }

int main() {
  cudaLibrary_t library;
  cudaKernel_t add, own;
  int *step, *total, times = 3, ten = 10;
  unsigned count;
  size_t size;
  CU(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CU(cudaLibraryGetKernelCount(&count, library));
  CU(cudaLibraryGetKernel(&add, library, "add"));
  CU(cudaLibraryGetGlobal((void **)&step, &size, library, "step"));
  CU(cudaLibraryGetManaged((void **)&total, nullptr, library, "total"));
  CHECK(count == 1 && size == 4 && *total == 100);
  CHECK(cudaLibraryGetManaged((void **)&total, nullptr, library, "step") == cudaErrorSymbolNotFound);

  void *arguments[] = {&times};
  CU(cudaLaunchKernel((const void *)add, 1, 1, arguments, 0, 0));
  // Both copies are of the same ten.
  void *to[] = {step, nullptr}, *from[] = {&ten, &ten};
  size_t sizes[] = {sizeof ten, sizeof ten}, first = 0, faulty;
  cudaMemcpyAttributes order = {cudaMemcpySrcAccessOrderStream};
  CU(cudaGetSymbolAddress(&to[1], scale));
  CU(cudaMemcpyBatchAsync(to, from, sizes, 2, &order, &first, 1, &faulty, cudaStreamPerThread));
  CU(cudaLaunchKernel((const void *)add, 1, 1, arguments, 0, 0));
  CU(cudaGetKernel(&own, multiply));
  arguments[0] = &total;
  CU(cudaLaunchKernel((const void *)own, 1, 1, arguments, 0, 0));
  CU(cudaDeviceSynchronize());
  CHECK(*total == 1450);

  for (cudaKernel_t kernel : {add, own}) {
    cudaFuncAttributes attributes;
    CU(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1000, 0));
    CU(cudaFuncGetAttributes(&attributes, (const void *)kernel));
    CHECK(attributes.maxDynamicSharedSizeBytes == 1000);
  }
  CHECK(cudaLaunchKernel((const void *)puts, 1, 1, arguments, 0, 0) == cudaErrorInvalidDeviceFunction);
  CU(cudaLibraryUnload(library));
  cudaGetLastError();
  puts("ok");
}
