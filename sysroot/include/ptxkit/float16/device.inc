// Shuffles and atomic sums. The loads and stores with cache hints take any type already.

#define __PTXKIT_SHUFFLE(name, Lane)                                                                                   \
  __device__ __PTXKIT_INLINE __PTXKIT_ONE name(unsigned __mask, __PTXKIT_ONE __value, Lane __lane, int __width = 32) { \
    return __PTXKIT_OF_BITS(name(__mask, (unsigned)__PTXKIT_BITS(__value), __lane, __width));                          \
  }                                                                                                                    \
  __device__ __PTXKIT_INLINE __PTXKIT_TWO name(unsigned __mask, __PTXKIT_TWO __value, Lane __lane, int __width = 32) { \
    return __builtin_bit_cast(__PTXKIT_TWO, name(__mask, __builtin_bit_cast(unsigned, __value), __lane, __width));     \
  }
__PTXKIT_SHUFFLE(__shfl_sync, int)
__PTXKIT_SHUFFLE(__shfl_up_sync, unsigned)
__PTXKIT_SHUFFLE(__shfl_down_sync, unsigned)
__PTXKIT_SHUFFLE(__shfl_xor_sync, int)
#undef __PTXKIT_SHUFFLE

// These are templates so that the definitions that programs have for older boards take precedence.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= __PTXKIT_ATOMIC_ARCH
#define __PTXKIT_ADD(name, scope, T, suffix, Word, letter)                             \
  template <class = void> __device__ __PTXKIT_INLINE T name(T *__address, T __value) { \
    Word __old;                                                                        \
    asm volatile("atom" scope ".add.noftz." __PTXKIT_PTX_TYPE suffix " %0, [%1], %2;"  \
                 : "=" letter(__old)                                                   \
                 : "l"(__address), letter(__builtin_bit_cast(Word, __value))           \
                 : "memory");                                                          \
    return __builtin_bit_cast(T, __old);                                               \
  }
#define __PTXKIT_ATOMIC(suffix, scope)                                          \
  __PTXKIT_ADD(atomicAdd##suffix, scope, __PTXKIT_ONE, "", unsigned short, "h") \
  __PTXKIT_ADD(atomicAdd##suffix, scope, __PTXKIT_TWO, "x2", unsigned, "r")
#else
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
// These boards have no 16-bit swap, so the whole word around the value is swapped.
#define __PTXKIT_ADD_ONE(suffix)                                                                             \
  template <class = void> __device__ __PTXKIT_INLINE __PTXKIT_ONE atomicAdd##suffix(__PTXKIT_ONE *__address, \
                                                                                    __PTXKIT_ONE __value) {  \
    unsigned __shift = ((size_t)__address & 2) * 8, *__word = (unsigned *)((char *)__address - __shift / 8); \
    for (unsigned __old = *(volatile unsigned *)__word, __seen;; __old = __seen) {                           \
      unsigned __sum = __PTXKIT_BITS(__hadd(__PTXKIT_OF_BITS(__old >> __shift), __value));                   \
      __seen = atomicCAS##suffix(__word, __old, (__old & ~(0xffffu << __shift)) | __sum << __shift);         \
      if (__seen == __old) return __PTXKIT_OF_BITS(__old >> __shift);                                        \
    }                                                                                                        \
  }
#else
#define __PTXKIT_ADD_ONE(suffix) __PTXKIT_ADD(suffix, __PTXKIT_ONE, unsigned short, __hadd)
#endif
#define __PTXKIT_ADD(suffix, T, Word, add)                                                          \
  template <class = void> __device__ __PTXKIT_INLINE T atomicAdd##suffix(T *__address, T __value) { \
    for (Word __old = *(volatile Word *)__address, __seen;; __old = __seen) {                       \
      T __sum = add(__builtin_bit_cast(T, __old), __value);                                         \
      __seen = atomicCAS##suffix((Word *)__address, __old, __builtin_bit_cast(Word, __sum));        \
      if (__seen == __old) return __builtin_bit_cast(T, __old);                                     \
    }                                                                                               \
  }
#define __PTXKIT_ATOMIC(suffix, scope) __PTXKIT_ADD_ONE(suffix) __PTXKIT_ADD(suffix, __PTXKIT_TWO, unsigned, __hadd2)
#endif
__PTXKIT_ATOMIC(, "")
__PTXKIT_ATOMIC(_block, ".cta")
__PTXKIT_ATOMIC(_system, ".sys")
#undef __PTXKIT_ATOMIC
#undef __PTXKIT_ADD_ONE
#undef __PTXKIT_ADD
