// The macros that tell HIP's platform, the pass of the compiler, and what the device can do.
#pragma once

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_HCC__)
#error "__HIP_PLATFORM_AMD__ selects code for AMD's GPUs, and ptxkit builds only for NVIDIA's. Leave it undefined."
#endif

#include "hip_version.h"

// ptxkit defines these for a HIP source. Here they are for CUDA and C++ sources that use HIP.
#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#ifndef __HIP_PLATFORM_NVCC__
#define __HIP_PLATFORM_NVCC__ 1
#endif
#if defined(__CUDACC__) && !defined(__HIPCC__)
#define __HIPCC__ 1
#endif
#if defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define __HIP_DEVICE_COMPILE__ 1
#endif

// Every board that ptxkit builds for has all of these. The host's pass has none.
#ifdef __CUDA_ARCH__
#define __PTXKIT_HIP_HAS 1
#else
#define __PTXKIT_HIP_HAS 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_DOUBLES__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_VOTE__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_BALLOT__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_3DGRID__ __PTXKIT_HIP_HAS
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ __PTXKIT_HIP_HAS
