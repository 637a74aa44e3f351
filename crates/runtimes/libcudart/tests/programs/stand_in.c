// A stand-in for an old NVIDIA driver, with only the calls that describe boards. It starts no work.
// STAND_IN_STATUS is what cuInit returns, and STAND_IN_BOARDS how many boards there are.
// CUDA_VISIBLE_DEVICES, if set, is a list of one-digit board numbers.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int setting(const char *name) { return getenv(name) ? atoi(getenv(name)) : 0; }

CUresult cuInit(unsigned flags) { return flags ? CUDA_ERROR_INVALID_VALUE : (CUresult)setting("STAND_IN_STATUS"); }
CUresult cuDriverGetVersion(int *version) { return *version = 11040, CUDA_SUCCESS; }
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) { return uuid->bytes[15] = 'u' + device, CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) { return *bytes = (size_t)1 << (40 + device), CUDA_SUCCESS; }

CUresult cuDeviceGetCount(int *count) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  return *count = visible ? (int)(strlen(visible) + 1) / 2 : setting("STAND_IN_BOARDS"), CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  return *device = visible ? visible[2 * ordinal] - '0' : ordinal, CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
  snprintf(name, capacity, "board %d", device);
  return CUDA_SUCCESS;
}

// Most attributes give their own number, which shows where each one lands.
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  if ((int)attribute > 125) return CUDA_ERROR_INVALID_VALUE;
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 7 + device
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 5 + device
                                                                       : (int)attribute;
  return CUDA_SUCCESS;
}
