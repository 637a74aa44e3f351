// A copy, fill or free that leaves its allocation is refused and changes nothing.
#include "driver.h"

#define REFUSED(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)

static void bounds(void) {
  CUdeviceptr device;
  char host[128] = {1};
  REFUSED(cuMemAlloc(&device, 0));
  GIVES(CUDA_ERROR_OUT_OF_MEMORY, cuMemAlloc(&device, (size_t)-1));
  OK(cuMemAlloc(&device, 64));
  OK(cuMemsetD32(device, 0x01020304, 16));
  OK(cuMemsetD16(device + 62, 0x0506, 1));
  REFUSED(cuMemcpyHtoD(device, host, 65));
  REFUSED(cuMemcpyHtoD(device - 1, host, 2));
  REFUSED(cuMemcpyHtoD(device, NULL, 1));
  REFUSED(cuMemcpyHtoDAsync(device + 64, host, 1, NULL));
  REFUSED(cuMemcpyDtoH(host, device + 1, (size_t)-1));
  REFUSED(cuMemcpyDtoD(device, (CUdeviceptr)host, 1));
  REFUSED(cuMemsetD8((CUdeviceptr)host, 0, 1));
  REFUSED(cuMemsetD32(device, 0, 17));
  REFUSED(cuMemsetD32(device + 2, 0, 1));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemsetD32(device, 0, ((size_t)1 << 62) + 1));
  REFUSED(cuMemsetD2D8(device, 32, 0, 1, 3));
  REFUSED(cuMemsetD2D8(device, 8, 0, 9, 2));
  CHECK(host[0] == 1 && word_at(device) == 0x01020304 && word_at(device + 60) == 0x05060304);

  REFUSED(cuMemFree(device + 1));
  REFUSED(cuMemFreeHost((void *)device));
  OK(cuMemFree(device));
  REFUSED(cuMemFree(device));
  REFUSED(cuMemcpyDtoH(host, device, 1));
}

static void rows(void) {
  CUdeviceptr device;
  size_t pitch;
  char letters[] = "abcdefghijkl", back[5] = "";
  REFUSED(cuMemAllocPitch(&device, &pitch, 4, 3, 3));
  OK(cuMemAllocPitch(&device, &pitch, 4, 3, 4));
  CUDA_MEMCPY2D up = {.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = letters, .srcPitch = 4, .WidthInBytes = 4,
                      .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = device, .dstPitch = pitch, .Height = 3};
  CUDA_MEMCPY2D down = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = device, .srcPitch = pitch,
                        .srcXInBytes = 2, .srcY = 1, .WidthInBytes = 2, .Height = 2,
                        .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = back, .dstPitch = 2};
  OK(cuMemcpy2D(&up));
  OK(cuMemcpy2DAsync(&down, NULL));
  CHECK(!strcmp(back, "ghkl"));
  down.srcY = 2;
  REFUSED(cuMemcpy2D(&down));
  down.srcY = (size_t)-1;
  REFUSED(cuMemcpy2D(&down));
  REFUSED(cuMemcpy2D(NULL));
}

static void registration(CUcontext context) {
  static char host[256];
  char other[256];
  CUdeviceptr mapped, first;
  CUcontext owner;
  size_t size;
  unsigned type;
  REFUSED(cuMemHostGetDevicePointer(&mapped, host + 64, 0));
  REFUSED(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)host));
  OK(cuMemHostRegister(host + 64, 64, CU_MEMHOSTREGISTER_DEVICEMAP));
  GIVES(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, cuMemHostRegister(host, 65, 0));
  OK(cuMemHostGetDevicePointer(&mapped, host + 70, 0));
  OK(cuMemGetAddressRange(&first, &size, mapped));
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, mapped));
  CHECK(first == mapped - 6 && size == 64 && owner == context);
  // Partly registered memory is neither one thing nor the other.
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemcpy((CUdeviceptr)other, (CUdeviceptr)host, 256));
  GIVES(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, cuMemHostUnregister(host));
  OK(cuMemHostUnregister(host + 64));
  OK(cuMemcpy((CUdeviceptr)other, (CUdeviceptr)host, 256));
}

static void slices(void) {
  char box[3][4][5], part[2][2][3] = {0};
  for (size_t i = 0; i < sizeof box; i++) ((char *)box)[i] = (char)i;
  CUDA_MEMCPY3D copy = {
      .srcXInBytes = 2, .srcY = 1, .srcZ = 1, .srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcPitch = 5, .srcHeight = 4,
      .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = part, .dstPitch = 3, .dstHeight = 2,
      .WidthInBytes = 3, .Height = 2, .Depth = 2};
  OK(cuMemAlloc(&copy.srcDevice, sizeof box));
  OK(cuMemcpyHtoD(copy.srcDevice, box, sizeof box));
  copy.srcZ = 2;
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemcpy3D(&copy));
  CHECK(part[0][0][0] == 0);
  copy.srcZ = 1;
  OK(cuMemcpy3D(&copy));
  CHECK(!memcmp(part, (char[]){27, 28, 29, 32, 33, 34, 47, 48, 49, 52, 53, 54}, sizeof part));
}

int main(void) {
  CUcontext context = start();
  bounds();
  rows();
  registration(context);
  slices();
}
