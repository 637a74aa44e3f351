// CUDA's built-in vector types and dim3, for C and C++, on the host and the device.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

// Vectors of two and four elements are aligned to their size, up to 16 bytes.
#define __PTXKIT_VECTOR_ALIGN(T, count) __align__(sizeof(T) * count < 16 ? sizeof(T) * count : 16)
#define __PTXKIT_VECTORS(name, T)                                                   \
  typedef struct name##1 { T x; } name##1;                                          \
  typedef struct __PTXKIT_VECTOR_ALIGN(T, 2) name##2 { T x, y; } name##2;           \
  typedef struct name##3 { T x, y, z; } name##3;                                    \
  typedef struct __PTXKIT_VECTOR_ALIGN(T, 4) name##4 { T x, y, z, w; } name##4;

// Applies a macro to the stem and the element type of each family of vectors.
#define __PTXKIT_EACH_VECTOR_FAMILY(apply) \
  apply(char, signed char)                 \
  apply(uchar, unsigned char)              \
  apply(short, short)                      \
  apply(ushort, unsigned short)            \
  apply(int, int)                          \
  apply(uint, unsigned int)                \
  apply(long, long)                        \
  apply(ulong, unsigned long)              \
  apply(longlong, long long)               \
  apply(ulonglong, unsigned long long)     \
  apply(float, float)                      \
  apply(double, double)

__PTXKIT_EACH_VECTOR_FAMILY(__PTXKIT_VECTORS)
#undef __PTXKIT_VECTORS
#undef __PTXKIT_VECTOR_ALIGN

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __PTXKIT_CONSTEXPR constexpr
#else
#define __PTXKIT_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __PTXKIT_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __PTXKIT_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
} dim3;

#undef __PTXKIT_CONSTEXPR

#endif
