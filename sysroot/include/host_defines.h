// CUDA's qualifiers. Outside a CUDA compilation they mean nothing, so that host compilers can read shared headers.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__clang__) && defined(__CUDA__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#include "ptxkit/qualifiers.h"
#else
#define __host__
#define __device__
#define __global__
#define __managed__
#define __shared__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__
#define __inline_hint__ __inline__
#define __nv_pure__ __attribute__((pure))

// A calling convention, which matters only on Windows.
#define CUDARTAPI

#endif
