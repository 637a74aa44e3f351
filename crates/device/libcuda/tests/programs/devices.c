// Prints the status of cuInit, then a line for each device.
#include "driver.h"

int main(void) {
  int count = 0, major, minor;
  char name[64];
  printf("%d\n", cuInit(0));
  cuDeviceGetCount(&count);
  for (int device = 0; device < count; device++) {
    OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    OK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    GIVES(CUDA_ERROR_INVALID_VALUE, cuDeviceGetAttribute(&major, (CUdevice_attribute)0, device));
    OK(cuDeviceGetName(name, 7, device));
    printf("%s %d.%d\n", name, major, minor);
  }
}
