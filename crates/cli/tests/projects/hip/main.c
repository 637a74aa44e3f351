// Plain C, for any compiler.
#include <hip/hip_runtime_api.h>

void start(int *cell);

int main(void) {
  hipMemcpyKind back = hipMemcpyDeviceToHost;
  int *cell, value;
  if (hipMalloc((void **)&cell, sizeof value) || hipMemsetD32(cell, 14, 1)) return 1;
  start(cell);
  if (hipMemcpy(&value, cell, sizeof value, back)) return 1;
  printf("%d\n", value);
  return 0;
}
