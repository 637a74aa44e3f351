// The dynamic-programming intrinsics: minimum and maximum of three, after a sum, or with a predicate.
#pragma once

#define __PTXKIT_EITHER static __host__ __device__ __forceinline__

// Defines `name` for one number of 32 bits and for two of 16. `result` is in terms of __a, __b, __c and __T.
#define __PTXKIT_FORMS(name, suffix, sign, Word, Half, count, result)                                \
  template <class __T> __PTXKIT_EITHER __T name##_of_##sign##suffix(__T __a, __T __b, __T __c = 0) { \
    return result;                                                                                   \
  }                                                                                                  \
  __PTXKIT_EITHER Word name##_##sign##32##suffix(__PTXKIT_LIST_##count(Word, )) {                    \
    return name##_of_##sign##suffix<Word>(__PTXKIT_LIST_##count(, ));                                \
  }                                                                                                  \
  __PTXKIT_EITHER unsigned name##_##sign##16x2##suffix(__PTXKIT_LIST_##count(unsigned, )) {          \
    return (unsigned short)name##_of_##sign##suffix<Half>(__PTXKIT_LIST_##count(, )) |               \
           (unsigned)name##_of_##sign##suffix<Half>(__PTXKIT_LIST_##count(, >> 16)) << 16;           \
  }
#define __PTXKIT_LIST_2(before, after) before __a after, before __b after
#define __PTXKIT_LIST_3(before, after) __PTXKIT_LIST_2(before, after), before __c after
#define __PTXKIT_OF_THREE(name, result)                          \
  __PTXKIT_FORMS(name, , s, int, short, 3, result)               \
  __PTXKIT_FORMS(name, , u, unsigned, unsigned short, 3, result) \
  __PTXKIT_FORMS(name, _relu, s, int, short, 3, max(result, 0))

#define __PTXKIT_WITH_PREDICATE(extreme, keeps_first, sign, Word, Half)                                           \
  __PTXKIT_EITHER Word __vib##extreme##_##sign##32(Word __a, Word __b, bool *__first) {                           \
    return (*__first = __a keeps_first __b) ? __a : __b;                                                          \
  }                                                                                                               \
  __PTXKIT_EITHER unsigned __vib##extreme##_##sign##16x2(unsigned __a, unsigned __b, bool *__high, bool *__low) { \
    return (unsigned)__vib##extreme##_##sign##32((Half)(__a >> 16), (Half)(__b >> 16), __high) << 16 |            \
           (unsigned short)__vib##extreme##_##sign##32((Half)__a, (Half)__b, __low);                              \
  }

#define __PTXKIT_FAMILY(extreme, keeps_first)                                       \
  __PTXKIT_FORMS(__vi##extreme, _relu, s, int, short, 2, max(extreme(__a, __b), 0)) \
  __PTXKIT_OF_THREE(__vi##extreme##3, extreme(extreme(__a, __b), __c))              \
  __PTXKIT_OF_THREE(__viadd##extreme, extreme((__T)((unsigned)__a + __b), __c))     \
  __PTXKIT_WITH_PREDICATE(extreme, keeps_first, s, int, short)                      \
  __PTXKIT_WITH_PREDICATE(extreme, keeps_first, u, unsigned, unsigned short)
__PTXKIT_FAMILY(min, <=)
__PTXKIT_FAMILY(max, >=)

#undef __PTXKIT_FAMILY
#undef __PTXKIT_WITH_PREDICATE
#undef __PTXKIT_OF_THREE
#undef __PTXKIT_LIST_3
#undef __PTXKIT_LIST_2
#undef __PTXKIT_FORMS
#undef __PTXKIT_EITHER
