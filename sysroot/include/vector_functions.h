// make_float4 and the other constructors of the built-in vector types.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __PTXKIT_MAKE(type, parameters, ...)                              \
  static __forceinline__ __host__ __device__ type make_##type parameters { \
    type __made = {__VA_ARGS__};                                          \
    return __made;                                                        \
  }
#define __PTXKIT_MAKERS(name, T)                                 \
  __PTXKIT_MAKE(name##1, (T __x), __x)                           \
  __PTXKIT_MAKE(name##2, (T __x, T __y), __x, __y)               \
  __PTXKIT_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z)   \
  __PTXKIT_MAKE(name##4, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

__PTXKIT_EACH_VECTOR_FAMILY(__PTXKIT_MAKERS)
#undef __PTXKIT_MAKERS
#undef __PTXKIT_MAKE

#endif
