// Shuffles, votes, matches and reductions among the lanes of a warp.
//
// clang's header for these is not used: in clang 19 its reductions swap the mask and the value.
#pragma once

__PTXKIT_DEVICE void __syncwarp(unsigned __mask = 0xffffffff) { __nvvm_bar_warp_sync(__mask); }
__PTXKIT_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__PTXKIT_DEVICE int __all_sync(unsigned __mask, int __vote) { return __nvvm_vote_all_sync(__mask, __vote); }
__PTXKIT_DEVICE int __any_sync(unsigned __mask, int __vote) { return __nvvm_vote_any_sync(__mask, __vote); }
__PTXKIT_DEVICE int __uni_sync(unsigned __mask, int __vote) { return __nvvm_vote_uni_sync(__mask, __vote); }
__PTXKIT_DEVICE unsigned __ballot_sync(unsigned __mask, int __vote) { return __nvvm_vote_ballot_sync(__mask, __vote); }

// These are among the lanes that are active. They are templates because programs define them too.
template <class = void> __PTXKIT_DEVICE int __all(int __vote) { return __all_sync(__activemask(), __vote); }
template <class = void> __PTXKIT_DEVICE int __any(int __vote) { return __any_sync(__activemask(), __vote); }
template <class = void> __PTXKIT_DEVICE unsigned __ballot(int __vote) { return __ballot_sync(__activemask(), __vote); }

// Applies a macro to each type that lanes can exchange.
#define __PTXKIT_EACH_TYPE(apply, ...)   \
  apply(int, __VA_ARGS__)                \
  apply(unsigned, __VA_ARGS__)           \
  apply(long, __VA_ARGS__)               \
  apply(unsigned long, __VA_ARGS__)      \
  apply(long long, __VA_ARGS__)          \
  apply(unsigned long long, __VA_ARGS__) \
  apply(float, __VA_ARGS__)              \
  apply(double, __VA_ARGS__)

// PTX ISA, "shfl.sync": the last operand packs the mask of a segment's lanes with the clamp.
#define __PTXKIT_SHUFFLE(T, name, mode, Lane, clamp)                                                        \
  __PTXKIT_DEVICE T name(unsigned __mask, T __value, Lane __lane, int __width = warpSize) {                 \
    int __words[sizeof(T) / 4];                                                                             \
    __builtin_memcpy(__words, &__value, sizeof(T));                                                         \
    for (int &__word : __words)                                                                             \
      __word = __nvvm_shfl_sync_##mode##_i32(__mask, __word, __lane, (warpSize - __width) << 8 | clamp);    \
    return __builtin_bit_cast(T, __words);                                                                  \
  }
__PTXKIT_EACH_TYPE(__PTXKIT_SHUFFLE, __shfl_sync, idx, int, 31)
__PTXKIT_EACH_TYPE(__PTXKIT_SHUFFLE, __shfl_up_sync, up, unsigned, 0)
__PTXKIT_EACH_TYPE(__PTXKIT_SHUFFLE, __shfl_down_sync, down, unsigned, 31)
__PTXKIT_EACH_TYPE(__PTXKIT_SHUFFLE, __shfl_xor_sync, bfly, int, 31)
#undef __PTXKIT_SHUFFLE

// In CUDA, the shuffles without a mask went when lanes got program counters of their own.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 700
#include "unmasked.h"
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define __PTXKIT_MATCH(T, ...)                                                                              \
  __PTXKIT_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {                                   \
    unsigned long long __bits = 0;                                                                          \
    __builtin_memcpy(&__bits, &__value, sizeof(T));                                                         \
    return sizeof(T) == 4 ? __nvvm_match_any_sync_i32(__mask, __bits)                                       \
                          : __nvvm_match_any_sync_i64(__mask, __bits);                                      \
  }                                                                                                         \
  __PTXKIT_DEVICE unsigned __match_all_sync(unsigned __mask, T __value, int *__all_equal) {                 \
    unsigned long long __bits = 0;                                                                          \
    __builtin_memcpy(&__bits, &__value, sizeof(T));                                                         \
    return sizeof(T) == 4 ? __nvvm_match_all_sync_i32p(__mask, __bits, __all_equal)                         \
                          : __nvvm_match_all_sync_i64p(__mask, __bits, __all_equal);                        \
  }
__PTXKIT_EACH_TYPE(__PTXKIT_MATCH, )
#undef __PTXKIT_MATCH
#endif
#undef __PTXKIT_EACH_TYPE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __PTXKIT_REDUCE(name, T, builtin) \
  __PTXKIT_DEVICE T name(unsigned __mask, T __value) { return __nvvm_redux_sync_##builtin(__value, __mask); }
__PTXKIT_REDUCE(__reduce_add_sync, int, add)
__PTXKIT_REDUCE(__reduce_min_sync, int, min)
__PTXKIT_REDUCE(__reduce_max_sync, int, max)
__PTXKIT_REDUCE(__reduce_add_sync, unsigned, add)
__PTXKIT_REDUCE(__reduce_min_sync, unsigned, umin)
__PTXKIT_REDUCE(__reduce_max_sync, unsigned, umax)
__PTXKIT_REDUCE(__reduce_and_sync, unsigned, and)
__PTXKIT_REDUCE(__reduce_or_sync, unsigned, or)
__PTXKIT_REDUCE(__reduce_xor_sync, unsigned, xor)
#undef __PTXKIT_REDUCE
#endif
