// A library needs no context, has its own variables in each, and passes its kernels' attributes on to them.
#include "driver.h"

static int shared_limit(CUfunction function) {
  int bytes;
  OK(cuFuncGetAttribute(&bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function));
  return bytes;
}

int main(void) {
  CUlibrary library, owner;
  CUkernel write_word, all[8];
  CUfunction functions[2];
  CUmodule module;
  CUdeviceptr counter;
  const char *name;
  size_t offset, size;
  unsigned count;
  OK(cuInit(0));
  OK(cuLibraryLoadData(&library, KERNELS, NULL, NULL, 0, NULL, NULL, 0));
  GIVES(CUDA_ERROR_NOT_FOUND, cuLibraryGetKernel(&write_word, library, "counter"));
  OK(cuLibraryGetKernel(&write_word, library, "store"));
  OK(cuLibraryGetKernelCount(&count, library));
  OK(cuLibraryEnumerateKernels(all, 8, library));
  OK(cuKernelGetName(&name, all[1]));
  OK(cuKernelGetLibrary(&owner, write_word));
  CHECK(count == 5 && owner == library);
  CHECK_ON_CPU(all[0] == write_word && !strcmp(name, "spin"));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuKernelGetParamInfo(write_word, 2, &offset, &size));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuKernelGetFunction(functions, write_word));

  for (int index = 0; index < 2; index++) {
    start();
    OK(cuLibraryGetGlobal(&counter, NULL, library, "counter"));
    CHECK(word_at(counter) == 7);
    OK(store((CUfunction)write_word, NULL, counter, 8));
    CHECK(word_at(counter) == 8);
    OK(cuKernelGetFunction(&functions[index], write_word));
  }
  OK(cuKernelGetParamInfo(write_word, 2, &offset, &size));
  CHECK(offset == 12 && size == 4);
  OK(cuFuncSetAttribute(functions[0], CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100));
  OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, write_word, 0));
  CHECK(shared_limit(functions[0]) == 100 && shared_limit(functions[1]) == 60000);

  OK(cuFuncGetModule(&module, functions[1]));
  GIVES(CUDA_ERROR_NOT_PERMITTED, cuModuleUnload(module));
  OK(cuLibraryUnload(library));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, store((CUfunction)write_word, NULL, counter, 8));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, store(functions[1], NULL, counter, 8));
}
