// Reads and writes of surface objects, for any type of 1, 2, 4, 8 or 16 bytes. `x` counts bytes.
#pragma once

#include "../surface_types.h"

// The data is %0 and %1, the object %2, and the coordinates %3 to %5.
#define __PTXKIT_ACCESS(instruction, operands, Word, constraint)                                             \
  {                                                                                                          \
    Word __words[2] = {};                                                                                    \
    __builtin_memcpy(__words, __data, __size);                                                               \
    asm volatile(instruction " " operands ";"                                                                \
                 : "+" constraint(__words[0]), "+" constraint(__words[1])                                    \
                 : "l"(__object), "r"(__x), "r"(__y), "r"(__z)                                               \
                 : "memory");                                                                                \
    __builtin_memcpy(__data, __words, __size);                                                               \
  }
#define __PTXKIT_BY_SIZE(instruction, mode, order, place)                                                    \
  {                                                                                                          \
    if constexpr (__size == 1) __PTXKIT_ACCESS(instruction ".b8" mode, order("{%0}", place), short, "h")     \
    if constexpr (__size == 2) __PTXKIT_ACCESS(instruction ".b16" mode, order("{%0}", place), short, "h")    \
    if constexpr (__size == 4) __PTXKIT_ACCESS(instruction ".b32" mode, order("{%0}", place), int, "r")      \
    if constexpr (__size == 8) __PTXKIT_ACCESS(instruction ".b64" mode, order("{%0}", place), long, "l")     \
    if constexpr (__size == 16) __PTXKIT_ACCESS(instruction ".v2.b64" mode, order("{%0, %1}", place), long, "l") \
  }
#define __PTXKIT_DATA_FIRST(data, place) data ", [%2, " place "]"
#define __PTXKIT_DATA_LAST(data, place) "[%2, " place "], " data
#define __PTXKIT_MOVER(name, instruction, order, place)                                                      \
  template <unsigned __size>                                                                                 \
  __PTXKIT_DEVICE void name(void *__data, cudaSurfaceObject_t __object, cudaSurfaceBoundaryMode __mode, int __x, \
                            int __y = 0, int __z = 0) {                                                      \
    static_assert(__size <= 16 && (__size & (__size - 1)) == 0, "a surface moves 1, 2, 4, 8 or 16 bytes");   \
    if (__mode == cudaBoundaryModeZero) __PTXKIT_BY_SIZE(instruction, ".zero", order, place)                 \
    else if (__mode == cudaBoundaryModeClamp) __PTXKIT_BY_SIZE(instruction, ".clamp", order, place)          \
    else __PTXKIT_BY_SIZE(instruction, ".trap", order, place)                                                \
  }
#define __PTXKIT_GEOMETRY(geometry, place)                                                                   \
  __PTXKIT_MOVER(__ptxkit_read_##geometry, "suld.b." #geometry, __PTXKIT_DATA_FIRST, place)                  \
  __PTXKIT_MOVER(__ptxkit_write_##geometry, "sust.b." #geometry, __PTXKIT_DATA_LAST, place)

__PTXKIT_GEOMETRY(1d, "{%3}")
__PTXKIT_GEOMETRY(2d, "{%3, %4}")
__PTXKIT_GEOMETRY(3d, "{%3, %4, %5, %5}")
__PTXKIT_GEOMETRY(a1d, "{%4, %3}")
__PTXKIT_GEOMETRY(a2d, "{%5, %3, %4, %4}")

#define __PTXKIT_LIST(...) __VA_ARGS__
#define __PTXKIT_SURFACE(name, geometry, parameters, ...)                                                    \
  template <class __T>                                                                                       \
  __PTXKIT_DEVICE __T name##read(cudaSurfaceObject_t __object, __PTXKIT_LIST parameters,                     \
                                 cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                    \
    char __bytes[sizeof(__T)] = {};                                                                          \
    __ptxkit_read_##geometry<sizeof(__T)>(__bytes, __object, __mode, __VA_ARGS__);                           \
    return __builtin_bit_cast(__T, __bytes);                                                                 \
  }                                                                                                          \
  template <class __T>                                                                                       \
  __PTXKIT_DEVICE void name##read(__T *__result, cudaSurfaceObject_t __object, __PTXKIT_LIST parameters,     \
                                  cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                   \
    *__result = name##read<__T>(__object, __VA_ARGS__, __mode);                                              \
  }                                                                                                          \
  template <class __T>                                                                                       \
  __PTXKIT_DEVICE void name##write(__T __value, cudaSurfaceObject_t __object, __PTXKIT_LIST parameters,      \
                                   cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                  \
    __ptxkit_write_##geometry<sizeof(__T)>(&__value, __object, __mode, __VA_ARGS__);                         \
  }

__PTXKIT_SURFACE(surf1D, 1d, (int __x), __x)
__PTXKIT_SURFACE(surf2D, 2d, (int __x, int __y), __x, __y)
__PTXKIT_SURFACE(surf3D, 3d, (int __x, int __y, int __z), __x, __y, __z)
__PTXKIT_SURFACE(surf1DLayered, a1d, (int __x, int __layer), __x, __layer)
__PTXKIT_SURFACE(surf2DLayered, a2d, (int __x, int __y, int __layer), __x, __y, __layer)
__PTXKIT_SURFACE(surfCubemap, a2d, (int __x, int __y, int __face), __x, __y, __face)
__PTXKIT_SURFACE(surfCubemapLayered, a2d, (int __x, int __y, int __layer_face), __x, __y, __layer_face)

#undef __PTXKIT_SURFACE
#undef __PTXKIT_LIST
#undef __PTXKIT_GEOMETRY
#undef __PTXKIT_MOVER
#undef __PTXKIT_DATA_LAST
#undef __PTXKIT_DATA_FIRST
#undef __PTXKIT_BY_SIZE
#undef __PTXKIT_ACCESS
