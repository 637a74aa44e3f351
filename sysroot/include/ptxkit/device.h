// The device side of CUDA C++: clang's own headers, and what they expect a toolkit to add. The order matters.
#pragma once

#define __CUDACC__
// Programs test these before using anything newer than CUDA 8. __NVCC__ stays undefined, as the compiler is clang.
#define __CUDACC_VER_MAJOR__ __PTXKIT_CUDA_MAJOR
#define __CUDACC_VER_MINOR__ __PTXKIT_CUDA_MINOR
#define __CUDACC_VER_BUILD__ 0
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && !defined(__CUDA_ARCH_SPECIFIC__)
#define __CUDA_ARCH_SPECIFIC__ 900
#endif
// libcu++ 1.8 has device atomics, but chooses them only under nvcc.
#define _LIBCUDACXX_HAS_CUDA_ATOMIC_IMPL

// CUDA code puts `#pragma unroll` on loops of unknown length too, and nvcc says nothing.
#pragma clang diagnostic ignored "-Wpass-failed"

#include "../cuda.h"
#include "../driver_types.h"
#include "../vector_types.h"

// Before the standard library, so that its `using ::malloc` takes in the device's overloads too.
extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *__message, const char *__file, unsigned __line, const char *__function,
                             size_t __char_size);
}

// Before <cmath>, whose constexpr functions would otherwise claim these signatures for the device.
#include <__clang_cuda_math_forward_declares.h>

#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <limits.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

// Without lines of their own, these functions take their caller's, so a fault is reported in the user's source.
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#define __PTXKIT_DEVICE static __device__ __forceinline__

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
// clang's clock() returns an int, its __trap() may return, and its votes are instructions that sm_70 lacks.
#define clock __ptxkit_unused_clock
#define __trap __ptxkit_unused_trap
#define __all __ptxkit_unused_all
#define __any __ptxkit_unused_any
#define __ballot __ptxkit_unused_ballot
#include <__clang_cuda_device_functions.h>
#undef __ballot
#undef __any
#undef __all
#undef __trap
#undef clock
#include "device_math.h"
#include <__clang_cuda_cmath.h>

#include "atomics.h"
#include "cache_hints.h"
#include "clusters.h"
#include "host_math.h"
#include "device_runtime.h"
#include "intrinsics.h"
#include "math_overloads.h"
#include "ordered_atomics.h"
#include "dpx.h"
#include "surfaces.h"
#include "textures.h"
#include "warp.h"

#include <__clang_cuda_complex_builtins.h>

#define __PTXKIT_CONVERSIONS(variable)                                                                        \
  __device__ __forceinline__ __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); } \
  __device__ __forceinline__ __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
__PTXKIT_CONVERSIONS(threadIdx)
__PTXKIT_CONVERSIONS(blockIdx)
__PTXKIT_CONVERSIONS(blockDim)
__PTXKIT_CONVERSIONS(gridDim)
#undef __PTXKIT_CONVERSIONS

// What the C library's assert macro calls.
__PTXKIT_DEVICE void __assert_fail(const char *__message, const char *__file, unsigned __line, const char *__function) {
  __assertfail(__message, __file, __line, __function, sizeof(char));
}
#ifdef _WIN32
__PTXKIT_DEVICE void _assert(const char *__message, const char *__file, unsigned __line) {
  __assertfail(__message, __file, __line, "", sizeof(char));
}
// The device reports only narrow text.
static __device__ inline __attribute__((noinline)) void _wassert(const wchar_t *__message, const wchar_t *__file,
                                                                 unsigned __line) {
  const wchar_t *__wide[] = {__message, __file};
  char __narrow[2][256] = {};
  for (int __text = 0; __text < 2; __text++)
    for (int __i = 0; __i < 255 && __wide[__text][__i]; __i++)
      __narrow[__text][__i] = __wide[__text][__i] < 128 ? __wide[__text][__i] : '?';
  _assert(__narrow[0], __narrow[1], __line);
}
#endif

#undef __PTXKIT_DEVICE
#pragma clang attribute pop
