// Complex numbers as float2 and double2, for C and C++, on the host and the device.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __PTXKIT_COMPLEX_FUNCTION static __inline__ __host__ __device__

// `f` is the suffix of the functions for float, here and in the C library.
#define __PTXKIT_COMPLEX(C, T, f)                                                                            \
  __PTXKIT_COMPLEX_FUNCTION C make_##C(T __re, T __im) {                                                     \
    C __made = {__re, __im};                                                                                 \
    return __made;                                                                                           \
  }                                                                                                          \
  __PTXKIT_COMPLEX_FUNCTION T cuCreal##f(C __a) { return __a.x; }                                            \
  __PTXKIT_COMPLEX_FUNCTION T cuCimag##f(C __a) { return __a.y; }                                            \
  __PTXKIT_COMPLEX_FUNCTION T cuCabs##f(C __a) { return hypot##f(__a.x, __a.y); }                            \
  __PTXKIT_COMPLEX_FUNCTION C cuConj##f(C __a) { return make_##C(__a.x, -__a.y); }                           \
  __PTXKIT_COMPLEX_FUNCTION C cuCadd##f(C __a, C __b) { return make_##C(__a.x + __b.x, __a.y + __b.y); }     \
  __PTXKIT_COMPLEX_FUNCTION C cuCsub##f(C __a, C __b) { return make_##C(__a.x - __b.x, __a.y - __b.y); }     \
  __PTXKIT_COMPLEX_FUNCTION C cuCmul##f(C __a, C __b) {                                                      \
    return make_##C(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                           \
  }                                                                                                          \
  __PTXKIT_COMPLEX_FUNCTION C cuCfma##f(C __a, C __b, C __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); } \
  /* Both are scaled first, so that the square of the divisor neither overflows nor underflows. */           \
  __PTXKIT_COMPLEX_FUNCTION C cuCdiv##f(C __a, C __b) {                                                      \
    T __scale = fmax##f(fabs##f(__b.x), fabs##f(__b.y));                                                     \
    C __by = make_##C(__b.x / __scale, -__b.y / __scale);                                                    \
    C __top = cuCmul##f(make_##C(__a.x / __scale, __a.y / __scale), __by);                                   \
    T __norm = __by.x * __by.x + __by.y * __by.y;                                                            \
    return make_##C(__top.x / __norm, __top.y / __norm);                                                     \
  }
__PTXKIT_COMPLEX(cuFloatComplex, float, f)
__PTXKIT_COMPLEX(cuDoubleComplex, double, )
#undef __PTXKIT_COMPLEX

__PTXKIT_COMPLEX_FUNCTION cuComplex make_cuComplex(float __re, float __im) { return make_cuFloatComplex(__re, __im); }
__PTXKIT_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return make_cuDoubleComplex(__a.x, __a.y);
}
__PTXKIT_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_cuFloatComplex((float)__a.x, (float)__a.y);
}
#undef __PTXKIT_COMPLEX_FUNCTION

#endif
