// clang's device math functions, with the approximations that --use_fast_math puts in the place of some.
#pragma once

// A template, so that a program's own takes precedence.
template <class = void> __PTXKIT_DEVICE float __tanhf(float __x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x));
  return __x;
#else
  return __nv_tanhf(__x);
#endif
}

// clang's header itself switches sinf, cosf, sincosf, logf and log2f. It does so for -ffast-math too, under which
// powf must still take a negative base.
#ifdef __PTXKIT_FAST_MATH
#define __nv_exp10f __nv_fast_exp10f
#define __nv_expf __nv_fast_expf
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#define __nv_tanhf __tanhf
#endif
#include <__clang_cuda_math.h>
#undef __nv_tanhf
#undef __nv_tanf
#undef __nv_powf
#undef __nv_log10f
#undef __nv_expf
#undef __nv_exp10f
