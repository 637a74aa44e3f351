// Each kind of bad image has its own code, and its reason goes to the caller's log or else to stderr.
#include "driver.h"

static void logs(void) {
  const char *broken = PTX_HEADER ".visible .entry k() {\n  logged mistake\n}\n";
  char log[512], tiny[9] = "########";
  CUmodule module;
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_OPTIMIZATION_LEVEL, CU_JIT_ERROR_LOG_BUFFER};
  void *values[] = {(void *)sizeof log, (void *)4, log}, *tiny_values[] = {(void *)4, (void *)4, tiny};
  GIVES(CUDA_ERROR_INVALID_PTX, cuModuleLoadDataEx(&module, broken, 3, options, values));
  CHECK(log[0] && (size_t)values[0] == strlen(log));
  CHECK_ON_CPU(strstr(log, "logged mistake"));
  GIVES(CUDA_ERROR_INVALID_PTX, cuModuleLoadDataEx(&module, broken, 3, options, tiny_values));
  CHECK(strlen(tiny) == 3 && tiny[4] == '#');
  OK(cuModuleLoadDataEx(&module, KERNELS, 3, options, values));
  CHECK(!log[0] && !values[0]);
}

static void refusals(void) {
  CUmodule module;
  GIVES(CUDA_ERROR_INVALID_VALUE, cuModuleLoadData(&module, NULL));
  GIVES(CUDA_ERROR_INVALID_PTX, cuModuleLoadData(&module, PTX_HEADER "printed mistake\n"));
  GIVES(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
        cuModuleLoadData(&module, ".version 99.0\n.target sm_52\n.address_size 64\n"));
  if (is_cpu_device()) {
    GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, cuModuleLoadData(&module, ".version 8.0\n.target sm_90\n.address_size 64\n"));
    GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, cuModuleLoadData(&module, "\177ELF\2\1\1"));
  }
  GIVES(CUDA_ERROR_FILE_NOT_FOUND, cuModuleLoad(&module, "absent.ptx"));
}

static void symbols(void) {
  CUmodule module;
  CUfunction function, same;
  CUdeviceptr counter;
  size_t size;
  int constant_bytes;
  FILE *file = fopen("kernels.ptx", "w");
  CHECK(file && fputs(KERNELS, file) >= 0 && !fclose(file));
  OK(cuModuleLoad(&module, "kernels.ptx"));
  GIVES(CUDA_ERROR_NOT_FOUND, cuModuleGetFunction(&function, module, "counter"));
  GIVES(CUDA_ERROR_NOT_FOUND, cuModuleGetGlobal(&counter, &size, module, "absent"));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuModuleGetGlobal(NULL, NULL, module, "counter"));
  OK(cuModuleGetGlobal(&counter, &size, module, "counter"));
  CHECK(size == 4 && word_at(counter) == 7);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFree(counter));
  OK(cuModuleGetFunction(&function, module, "store"));
  OK(cuModuleGetFunction(&same, module, "store"));
  OK(cuFuncGetAttribute(&constant_bytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, function));
  CHECK(same == function && constant_bytes == 24);

  OK(cuModuleUnload(module));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuModuleUnload(module));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, store(function, NULL, counter, 1));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemsetD32(counter, 0, 1));
}

int main(void) {
  start();
  logs();
  refusals();
  symbols();
}
