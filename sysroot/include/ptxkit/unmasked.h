// Shuffles among the lanes that are active. They are templates because programs define them too.
#pragma once

#define __PTXKIT_UNMASKED static __device__ __forceinline__ __attribute__((nodebug))
#define __PTXKIT_SHUFFLE(name)                                                                      \
  template <class __T> __PTXKIT_UNMASKED auto name(__T __value, int __lane, int __width = warpSize) \
      -> decltype(name##_sync(0, __value, __lane)) {                                                \
    return name##_sync(__activemask(), __value, __lane, __width);                                   \
  }
__PTXKIT_SHUFFLE(__shfl)
__PTXKIT_SHUFFLE(__shfl_up)
__PTXKIT_SHUFFLE(__shfl_down)
__PTXKIT_SHUFFLE(__shfl_xor)
#undef __PTXKIT_SHUFFLE
#undef __PTXKIT_UNMASKED
