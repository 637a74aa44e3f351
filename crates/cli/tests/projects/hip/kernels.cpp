#include <hip/hip_runtime.h>

#ifndef __HIPCC__
#error "this is not compiled as HIP"
#endif

__global__ void triple(int *cell) { *cell *= 3; }

extern "C" void start(int *cell) { hipLaunchKernelGGL(triple, 1, 1, 0, 0, cell); }
