// Arithmetic. Sums and products are fused multiply-adds with one operand fixed, so each rounds exactly once.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= __PTXKIT_FMA_ARCH
#define __PTXKIT_FMA(name, T, suffix, Word, letter)                                     \
  __PTXKIT_BOTH T name(T __a, T __b, T __c) {                                           \
    Word __result;                                                                      \
    asm("fma.rn." __PTXKIT_PTX_TYPE suffix " %0, %1, %2, %3;"                           \
        : "=" letter(__result)                                                          \
        : letter(__builtin_bit_cast(Word, __a)), letter(__builtin_bit_cast(Word, __b)), \
          letter(__builtin_bit_cast(Word, __c)));                                       \
    return __builtin_bit_cast(T, __result);                                             \
  }
__PTXKIT_FMA(__hfma, __PTXKIT_ONE, "", unsigned short, "h")
__PTXKIT_FMA(__hfma2, __PTXKIT_TWO, "x2", unsigned, "r")
#undef __PTXKIT_FMA
#else
__PTXKIT_BOTH __PTXKIT_ONE __hfma(__PTXKIT_ONE __a, __PTXKIT_ONE __b, __PTXKIT_ONE __c) {
  return __PTXKIT_NEAREST(__ptxkit::__odd_fma(__PTXKIT_FLOAT(__a), __PTXKIT_FLOAT(__b), __PTXKIT_FLOAT(__c)));
}
__PTXKIT_BOTH __PTXKIT_TWO __hfma2(__PTXKIT_TWO __a, __PTXKIT_TWO __b, __PTXKIT_TWO __c) {
  return __PTXKIT_TWO(__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y));
}
#endif

// Defines a function of one scalar, and its twin for both halves of a pair.
#define __PTXKIT_EACH_HALF(name, pair_name, result)                    \
  __PTXKIT_BOTH __PTXKIT_ONE name(__PTXKIT_ONE __a) { return result; } \
  __PTXKIT_BOTH __PTXKIT_TWO pair_name(__PTXKIT_TWO __a) { return __PTXKIT_TWO(name(__a.x), name(__a.y)); }
__PTXKIT_EACH_HALF(__habs, __habs2, __PTXKIT_OF_BITS(__PTXKIT_BITS(__a) & 0x7fff))
__PTXKIT_EACH_HALF(__hneg, __hneg2, __PTXKIT_OF_BITS(__PTXKIT_BITS(__a) ^ 0x8000))
// Saturation takes NaN to zero, and ReLU keeps it.
__PTXKIT_EACH_HALF(__ptxkit_saturate, __ptxkit_saturate,
                   __PTXKIT_OF_BITS(__PTXKIT_BITS(__a) > __PTXKIT_FORMAT::__infinity ? 0
                                    : __PTXKIT_BITS(__a) > __PTXKIT_FORMAT::__one    ? +__PTXKIT_FORMAT::__one
                                                                                     : __PTXKIT_BITS(__a)))
__PTXKIT_EACH_HALF(__ptxkit_relu, __ptxkit_relu,
                   __PTXKIT_OF_BITS((__PTXKIT_BITS(__a) & 0x7fffu) > __PTXKIT_FORMAT::__infinity ? 0x7fff
                                    : __PTXKIT_BITS(__a) >> 15                                   ? 0
                                                                                                 : __PTXKIT_BITS(__a)))
#undef __PTXKIT_EACH_HALF

#define __PTXKIT_OPERATION(name, T, result)                  \
  __PTXKIT_BOTH T name(T __a, T __b) { return result; }      \
  __PTXKIT_BOTH T name##_rn(T __a, T __b) { return result; } \
  __PTXKIT_BOTH T name##_sat(T __a, T __b) { return __ptxkit_saturate(result); }
#define __PTXKIT_CONSTANT(T, Word, bits) __ptxkit::__bit_cast<T>((Word)((bits) * 0x10001u))
#define __PTXKIT_ARITHMETIC(T, Word, width)                                                                            \
  __PTXKIT_OPERATION(__hadd##width, T, __hfma##width(__a, __PTXKIT_CONSTANT(T, Word, __PTXKIT_FORMAT::__one), __b))    \
  __PTXKIT_OPERATION(__hsub##width, T,                                                                                 \
                     __hfma##width(__b, __PTXKIT_CONSTANT(T, Word, __PTXKIT_FORMAT::__one | 0x8000), __a))             \
  __PTXKIT_OPERATION(__hmul##width, T, __hfma##width(__a, __b, __PTXKIT_CONSTANT(T, Word, 0x8000)))                    \
  __PTXKIT_BOTH T __hfma##width##_sat(T __a, T __b, T __c) { return __ptxkit_saturate(__hfma##width(__a, __b, __c)); } \
  __PTXKIT_BOTH T __hfma##width##_relu(T __a, T __b, T __c) { return __ptxkit_relu(__hfma##width(__a, __b, __c)); }
__PTXKIT_ARITHMETIC(__PTXKIT_ONE, unsigned short, )
__PTXKIT_ARITHMETIC(__PTXKIT_TWO, unsigned, 2)
#undef __PTXKIT_ARITHMETIC
#undef __PTXKIT_CONSTANT
#undef __PTXKIT_OPERATION

// A float has more than twice the digits, so its quotient rounds as the exact one would.
__PTXKIT_BOTH __PTXKIT_ONE __hdiv(__PTXKIT_ONE __a, __PTXKIT_ONE __b) {
  return __PTXKIT_NEAREST(__PTXKIT_FLOAT(__a) / __PTXKIT_FLOAT(__b));
}
__PTXKIT_BOTH __PTXKIT_TWO __h2div(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {
  return __PTXKIT_TWO(__hdiv(__a.x, __b.x), __hdiv(__a.y, __b.y));
}

// a * b + c, for pairs that are complex numbers.
__PTXKIT_BOTH __PTXKIT_TWO __hcmadd(__PTXKIT_TWO __a, __PTXKIT_TWO __b, __PTXKIT_TWO __c) {
  __PTXKIT_TWO __real_part = __hfma2(__PTXKIT_TWO(__a.x, __a.x), __b, __c);
  return __hfma2(__PTXKIT_TWO(__hneg(__a.y), __a.y), __lowhigh2highlow(__b), __real_part);
}
