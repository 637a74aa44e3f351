// Does by hand what a CUDA compiler adds to an object file, with PTX text in the fatbin's place.
#include <cuda_runtime_api.h>

#include "check.h"

extern "C" {
void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFunction(void **binary, const void *stub, const char *, const char *name, int, void *, void *,
                            void *, void *, void *);
void __cudaRegisterVar(void **binary, const void *shadow, const char *, const char *name, int, size_t, int, int);
void __cudaUnregisterFatBinary(void **binary);
}

class Binary {
  struct { unsigned magic, version; const char *image; void *unused; } wrapper;

public:
  void **handle;

  explicit Binary(const char *image) : wrapper{0x466243B1, 1, image, nullptr} {
    handle = __cudaRegisterFatBinary(&wrapper);
  }
  ~Binary() { __cudaUnregisterFatBinary(handle); }
  void kernel(const void *stub, const char *name) {
    __cudaRegisterFunction(handle, stub, name, name, -1, 0, 0, 0, 0, 0);
  }
  void variable(const int *shadow, const char *name) { __cudaRegisterVar(handle, shadow, name, name, 0, 4, 0, 0); }
};

inline cudaError_t launch(const void *stub, void *first = nullptr, int value = 0) {
  char tag = 0;
  void *arguments[] = {&first, &tag, &value};
  return cudaLaunchKernel(stub, 1, 1, arguments, 0, nullptr);
}
