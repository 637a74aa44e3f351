// Comparisons, classes, minimum and maximum.

#define __PTXKIT_TRUTH(holds) __PTXKIT_OF_BITS((holds) ? +__PTXKIT_FORMAT::__one : 0)

#define __PTXKIT_COMPARISON(name, holds)                                                                   \
  __PTXKIT_BOTH bool __h##name(__PTXKIT_ONE __first, __PTXKIT_ONE __second) {                              \
    float __a = __PTXKIT_FLOAT(__first), __b = __PTXKIT_FLOAT(__second);                                   \
    return holds;                                                                                          \
  }                                                                                                        \
  __PTXKIT_BOTH __PTXKIT_TWO __h##name##2(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {                            \
    return __PTXKIT_TWO(__PTXKIT_TRUTH(__h##name(__a.x, __b.x)), __PTXKIT_TRUTH(__h##name(__a.y, __b.y))); \
  }                                                                                                        \
  __PTXKIT_BOTH unsigned __h##name##2_mask(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {                           \
    return __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u;                      \
  }                                                                                                        \
  __PTXKIT_BOTH bool __hb##name##2(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {                                   \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                             \
  }
// An ordered comparison is false for NaN, so its negation is the unordered form of its opposite.
#define __PTXKIT_OPPOSITES(name, opposite, holds) \
  __PTXKIT_COMPARISON(name, holds) __PTXKIT_COMPARISON(opposite##u, !(holds))
__PTXKIT_OPPOSITES(eq, ne, __a == __b)
__PTXKIT_OPPOSITES(ne, eq, __a < __b || __a > __b)
__PTXKIT_OPPOSITES(lt, ge, __a < __b)
__PTXKIT_OPPOSITES(le, gt, __a <= __b)
__PTXKIT_OPPOSITES(gt, le, __a > __b)
__PTXKIT_OPPOSITES(ge, lt, __a >= __b)
#undef __PTXKIT_OPPOSITES
#undef __PTXKIT_COMPARISON

__PTXKIT_BOTH bool __hisnan(__PTXKIT_ONE __a) { return (__PTXKIT_BITS(__a) & 0x7fffu) > __PTXKIT_FORMAT::__infinity; }
__PTXKIT_BOTH __PTXKIT_TWO __hisnan2(__PTXKIT_TWO __a) {
  return __PTXKIT_TWO(__PTXKIT_TRUTH(__hisnan(__a.x)), __PTXKIT_TRUTH(__hisnan(__a.y)));
}
__PTXKIT_BOTH int __hisinf(__PTXKIT_ONE __a) {
  return (__PTXKIT_BITS(__a) & 0x7fffu) != __PTXKIT_FORMAT::__infinity ? 0 : __PTXKIT_BITS(__a) >> 15 ? -1 : 1;
}
#undef __PTXKIT_TRUTH

// Equal values differ at most in the sign of zero, and `merge` then picks the bits that make -0 less than +0.
#define __PTXKIT_EXTREME(name, beats, merge)                                                   \
  __PTXKIT_BOTH __PTXKIT_ONE name##_nan(__PTXKIT_ONE __a, __PTXKIT_ONE __b) {                  \
    if (__heq(__a, __b)) return __PTXKIT_OF_BITS(__PTXKIT_BITS(__a) merge __PTXKIT_BITS(__b)); \
    return beats(__a, __b) ? __a : beats(__b, __a) ? __b : __PTXKIT_OF_BITS(0x7fff);           \
  }                                                                                            \
  __PTXKIT_BOTH __PTXKIT_ONE name(__PTXKIT_ONE __a, __PTXKIT_ONE __b) {                        \
    return name##_nan(__hisnan(__a) ? __b : __a, __hisnan(__b) ? __a : __b);                   \
  }                                                                                            \
  __PTXKIT_BOTH __PTXKIT_TWO name##2(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {                     \
    return __PTXKIT_TWO(name(__a.x, __b.x), name(__a.y, __b.y));                               \
  }                                                                                            \
  __PTXKIT_BOTH __PTXKIT_TWO name##2_nan(__PTXKIT_TWO __a, __PTXKIT_TWO __b) {                 \
    return __PTXKIT_TWO(name##_nan(__a.x, __b.x), name##_nan(__a.y, __b.y));                   \
  }
__PTXKIT_EXTREME(__hmin, __hlt, |)
__PTXKIT_EXTREME(__hmax, __hgt, &)
#undef __PTXKIT_EXTREME
