// Lookups in texture objects. Each gives a char, short, int or float, or a vector of one, two or four of them.
#pragma once

#include "../texture_types.h"

template <class __T> __device__ auto __ptxkit_channel_of(__T __texel, int) -> decltype(__texel.x);
template <class __T> __device__ __T __ptxkit_channel_of(__T __scalar, long);

#define __PTXKIT_FETCH(instruction, type, operands, ...)                                           \
  asm(instruction ".v4." type operands ";"                                                         \
      : "=r"(__words[0]), "=r"(__words[1]), "=r"(__words[2]), "=r"(__words[3])                     \
      : "l"(__object), __VA_ARGS__)
#define __PTXKIT_LIST(...) __VA_ARGS__

// `fetch` fills __words.
#define __PTXKIT_TEXTURE_FUNCTION(name, parameters, fetch)                                         \
  template <class __T> __PTXKIT_DEVICE __T name(cudaTextureObject_t __object, __PTXKIT_LIST parameters) { \
    typedef decltype(__ptxkit_channel_of(__T(), 0)) __Channel;                                     \
    static_assert(sizeof(__Channel) <= 4, "a texture's channels have at most 32 bits");            \
    unsigned __words[4];                                                                           \
    fetch;                                                                                         \
    __Channel __channels[sizeof(__T) / sizeof(__Channel)];                                         \
    for (unsigned __index = 0; __index < sizeof(__T) / sizeof(__Channel); __index++)               \
      __builtin_memcpy(&__channels[__index], &__words[__index], sizeof(__Channel));                \
    return __builtin_bit_cast(__T, __channels);                                                    \
  }                                                                                                \
  template <class __T, class... __Rest>                                                            \
  __PTXKIT_DEVICE void name(__T *__result, cudaTextureObject_t __object, __Rest... __rest) {       \
    *__result = name<__T>(__object, __rest...);                                                    \
  }

#define __PTXKIT_BY_CHANNEL(instruction, coordinate, place, ...)                                   \
  if constexpr (__is_same(__Channel, float))                                                       \
    __PTXKIT_FETCH(instruction, "f32", "." coordinate " {%0, %1, %2, %3}, " place, __VA_ARGS__);   \
  else if constexpr (__is_signed(__Channel))                                                       \
    __PTXKIT_FETCH(instruction, "s32", "." coordinate " {%0, %1, %2, %3}, " place, __VA_ARGS__);   \
  else                                                                                             \
    __PTXKIT_FETCH(instruction, "u32", "." coordinate " {%0, %1, %2, %3}, " place, __VA_ARGS__)

// A plain lookup, one at a level, and one by gradients. The place is %5 to %8, the level %9, the gradients %9 to %14.
#define __PTXKIT_GEOMETRY(name, geometry, parameters, place, Gradient, gradients, inputs, slopes)  \
  __PTXKIT_TEXTURE_FUNCTION(name, parameters,                                                      \
                            __PTXKIT_BY_CHANNEL("tex." geometry, "f32", "[%4, " place "]", __PTXKIT_LIST inputs)) \
  __PTXKIT_TEXTURE_FUNCTION(name##Lod, (__PTXKIT_LIST parameters, float __level),                  \
                            __PTXKIT_BY_CHANNEL("tex.level." geometry, "f32", "[%4, " place "], %9", \
                                                __PTXKIT_LIST inputs, "f"(__level)))               \
  __PTXKIT_TEXTURE_FUNCTION(name##Grad, (__PTXKIT_LIST parameters, Gradient __dx, Gradient __dy),  \
                            __PTXKIT_BY_CHANNEL("tex.grad." geometry, "f32", "[%4, " place "], " gradients, \
                                                __PTXKIT_LIST inputs, __PTXKIT_LIST slopes))
#define __PTXKIT_AT(x, y, z, layer) ("f"(x), "f"(y), "f"(z), "r"(layer))
#define __PTXKIT_LINE(name, geometry, parameters, place, layer)                                    \
  __PTXKIT_GEOMETRY(name, geometry, parameters, place, float, "{%9}, {%10}", __PTXKIT_AT(__x, __x, __x, layer), \
                    ("f"(__dx), "f"(__dy)))
#define __PTXKIT_PLANE(name, geometry, parameters, place, layer)                                   \
  __PTXKIT_GEOMETRY(name, geometry, parameters, place, float2, "{%9, %10}, {%11, %12}",            \
                    __PTXKIT_AT(__x, __y, __y, layer), ("f"(__dx.x), "f"(__dx.y), "f"(__dy.x), "f"(__dy.y)))
#define __PTXKIT_SPACE(name, geometry, parameters, place, layer)                                   \
  __PTXKIT_GEOMETRY(name, geometry, parameters, place, float4, "{%9, %10, %11, %11}, {%12, %13, %14, %14}", \
                    __PTXKIT_AT(__x, __y, __z, layer),                                             \
                    ("f"(__dx.x), "f"(__dx.y), "f"(__dx.z), "f"(__dy.x), "f"(__dy.y), "f"(__dy.z)))

__PTXKIT_LINE(tex1D, "1d", (float __x), "{%5}", 0)
__PTXKIT_LINE(tex1DLayered, "a1d", (float __x, int __layer), "{%8, %5}", __layer)
__PTXKIT_PLANE(tex2D, "2d", (float __x, float __y), "{%5, %6}", 0)
__PTXKIT_PLANE(tex2DLayered, "a2d", (float __x, float __y, int __layer), "{%8, %5, %6, %7}", __layer)
__PTXKIT_SPACE(tex3D, "3d", (float __x, float __y, float __z), "{%5, %6, %7, %7}", 0)
__PTXKIT_SPACE(texCubemap, "cube", (float __x, float __y, float __z), "{%5, %6, %7, %7}", 0)
__PTXKIT_SPACE(texCubemapLayered, "acube", (float __x, float __y, float __z, int __layer), "{%8, %5, %6, %7}", __layer)

__PTXKIT_TEXTURE_FUNCTION(tex1Dfetch, (int __x), __PTXKIT_BY_CHANNEL("tex.1d", "s32", "[%4, {%5}]", "r"(__x)))

#define __PTXKIT_GATHER(channel) __PTXKIT_BY_CHANNEL("tld4." channel ".2d", "f32", "[%4, {%5, %6}]", "f"(__x), "f"(__y))
__PTXKIT_TEXTURE_FUNCTION(tex2Dgather, (float __x, float __y, int __channel = 0),
                          if (__channel == 1) { __PTXKIT_GATHER("g"); }
                          else if (__channel == 2) { __PTXKIT_GATHER("b"); }
                          else if (__channel == 3) { __PTXKIT_GATHER("a"); }
                          else { __PTXKIT_GATHER("r"); })

#undef __PTXKIT_GATHER
#undef __PTXKIT_SPACE
#undef __PTXKIT_PLANE
#undef __PTXKIT_LINE
#undef __PTXKIT_AT
#undef __PTXKIT_GEOMETRY
#undef __PTXKIT_BY_CHANNEL
#undef __PTXKIT_TEXTURE_FUNCTION
#undef __PTXKIT_LIST
#undef __PTXKIT_FETCH
