// What the driver's test programs share.
#include <cuda.h>

#include "check.h"

// The GPU check runs these programs on NVIDIA's driver too. This needs cuInit.
static inline int is_cpu_device(void) {
  char name[64];
  OK(cuDeviceGetName(name, sizeof name, 0));
  return !strncmp(name, "ptxkit", 6);
}

// A misuse that the CPU device catches, and that NVIDIA's driver lets through or leaves undefined.
#define CATCHES(want, call) do { if (is_cpu_device()) GIVES(want, call); } while (0)
// What is the CPU device's own choice, such as a size or an order.
#define CHECK_ON_CPU(c) CHECK(!is_cpu_device() || (c))

static inline CUcontext start(void) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, 0, 0));
  return context;
}

// Each call loads a module of its own.
static inline CUfunction kernel(const char *name) {
  CUmodule module;
  CUfunction function;
  OK(cuModuleLoadData(&module, KERNELS));
  OK(cuModuleGetFunction(&function, module, name));
  return function;
}

static inline CUresult launch(CUfunction function, CUstream stream, void **arguments) {
  return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

static inline CUresult store(CUfunction function, CUstream stream, CUdeviceptr out, int value) {
  char tag = 0;
  void *arguments[] = {&out, &tag, &value};
  return launch(function, stream, arguments);
}

static inline int word_at(CUdeviceptr address) {
  int word;
  OK(cuMemcpyDtoH(&word, address, sizeof word));
  return word;
}

static inline size_t free_bytes(void) {
  size_t left, total;
  OK(cuMemGetInfo(&left, &total));
  return left;
}

// Device 0, and what asks for its memory and for the right to write that.
#define HERE ((CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, 0})
#define DEVICE_MEMORY ((CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = HERE})
#define WRITABLE ((CUmemAccessDesc){HERE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE})
