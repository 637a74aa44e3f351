// Launching from a kernel is not supported. Thrust names these functions under -rdc=true, so they are declared, and a
// kernel that does call one fails to link.
#pragma once

extern "C" {
__device__ void *cudaGetParameterBuffer(size_t __alignment, size_t __size);
__device__ cudaError_t cudaLaunchDevice(void *__kernel, void *__parameters, dim3 __grid, dim3 __block,
                                        unsigned __shared_bytes, cudaStream_t __stream);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
}
