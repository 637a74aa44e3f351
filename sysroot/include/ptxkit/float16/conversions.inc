// Conversions in each rounding mode, and moves into and out of pairs.

#define __PTXKIT_TO(stem, Result, T, result) \
  __PTXKIT_BOTH Result __PTXKIT_NAME(__, stem)(T __a) { return result; }
#define __PTXKIT_FROM(stem, suffix, Result, T, result) \
  __PTXKIT_BOTH Result __PTXKIT_NAME(stem, suffix)(T __a) { return result; }

__PTXKIT_TO(_as_ushort, unsigned short, __PTXKIT_ONE, __ptxkit::__bit_cast<unsigned short>(__a))
__PTXKIT_TO(_as_short, short, __PTXKIT_ONE, __ptxkit::__bit_cast<short>(__a))
__PTXKIT_FROM(__ushort_as_, , __PTXKIT_ONE, unsigned short, __PTXKIT_ONE_RAW{__a})
__PTXKIT_FROM(__short_as_, , __PTXKIT_ONE, short, __PTXKIT_OF_BITS(__a))
__PTXKIT_TO(2float, float, __PTXKIT_ONE, __PTXKIT_FORMAT::__widen(__PTXKIT_BITS(__a)))

#define __PTXKIT_TO_INTEGER(stem, T, mode) \
  __PTXKIT_TO(2##stem##_##mode, T, __PTXKIT_ONE, __ptxkit::__to_integer<T>(__PTXKIT_FLOAT(__a), __ptxkit::__##mode))
#define __PTXKIT_INTEGER(stem, T, mode) \
  __PTXKIT_TO_INTEGER(stem, T, mode)    \
  __PTXKIT_FROM(__##stem##2, _##mode, __PTXKIT_ONE, T, __PTXKIT_NAME(__float2, _##mode)(__ptxkit::__odd_float(__a)))
#define __PTXKIT_ROUNDED(mode)                                                        \
  __PTXKIT_FROM(__float2, _##mode, __PTXKIT_ONE, float,                               \
                __PTXKIT_OF_BITS(__PTXKIT_FORMAT::__narrow(__a, __ptxkit::__##mode))) \
  __PTXKIT_INTEGER(short, short, mode)                                                \
  __PTXKIT_INTEGER(ushort, unsigned short, mode)                                      \
  __PTXKIT_INTEGER(int, int, mode)                                                    \
  __PTXKIT_INTEGER(uint, unsigned, mode)                                              \
  __PTXKIT_INTEGER(ll, long long, mode)                                               \
  __PTXKIT_INTEGER(ull, unsigned long long, mode)
__PTXKIT_ROUNDED(rn)
__PTXKIT_ROUNDED(rz)
__PTXKIT_ROUNDED(rd)
__PTXKIT_ROUNDED(ru)
__PTXKIT_TO(2char_rz, signed char, __PTXKIT_ONE,
            __ptxkit::__to_integer<signed char>(__PTXKIT_FLOAT(__a), __ptxkit::__rz))
__PTXKIT_TO(2uchar_rz, unsigned char, __PTXKIT_ONE,
            __ptxkit::__to_integer<unsigned char>(__PTXKIT_FLOAT(__a), __ptxkit::__rz))
__PTXKIT_FROM(__float2, , __PTXKIT_ONE, float, __PTXKIT_NAME(__float2, _rn)(__a))
__PTXKIT_FROM(__double2, , __PTXKIT_ONE, double, __PTXKIT_NEAREST(__ptxkit::__odd_float(__a)))

#define __PTXKIT_JOIN(stem, suffix, T, low, high) \
  __PTXKIT_BOTH __PTXKIT_TWO __PTXKIT_NAME(stem, suffix)(T __a, T __b) { return __PTXKIT_TWO(low, high); }
__PTXKIT_JOIN(make_, 2, __PTXKIT_ONE, __a, __b)
__PTXKIT_JOIN(__halves2, 2, __PTXKIT_ONE, __a, __b)
__PTXKIT_JOIN(__lows2, 2, __PTXKIT_TWO, __a.x, __b.x)
__PTXKIT_JOIN(__highs2, 2, __PTXKIT_TWO, __a.y, __b.y)
__PTXKIT_JOIN(__floats2, 2_rn, float, __PTXKIT_NEAREST(__a), __PTXKIT_NEAREST(__b))
__PTXKIT_FROM(__float2, 2_rn, __PTXKIT_TWO, float, __PTXKIT_NAME(__floats2, 2_rn)(__a, __a))
__PTXKIT_FROM(__float22, 2_rn, __PTXKIT_TWO, float2, __PTXKIT_NAME(__floats2, 2_rn)(__a.x, __a.y))
__PTXKIT_FROM(__low2, , __PTXKIT_ONE, __PTXKIT_TWO, __a.x)
__PTXKIT_FROM(__high2, , __PTXKIT_ONE, __PTXKIT_TWO, __a.y)
__PTXKIT_FROM(__low2, 2, __PTXKIT_TWO, __PTXKIT_TWO, __PTXKIT_TWO(__a.x, __a.x))
__PTXKIT_FROM(__high2, 2, __PTXKIT_TWO, __PTXKIT_TWO, __PTXKIT_TWO(__a.y, __a.y))
__PTXKIT_TO(22float2, float2, __PTXKIT_TWO, (float2{__PTXKIT_FLOAT(__a.x), __PTXKIT_FLOAT(__a.y)}))
__PTXKIT_BOTH float __low2float(__PTXKIT_TWO __a) { return __PTXKIT_FLOAT(__a.x); }
__PTXKIT_BOTH float __high2float(__PTXKIT_TWO __a) { return __PTXKIT_FLOAT(__a.y); }
__PTXKIT_BOTH __PTXKIT_TWO __lowhigh2highlow(__PTXKIT_TWO __a) { return __PTXKIT_TWO(__a.y, __a.x); }
// This name has the format's in it twice, so the inner one must be spelled first.
#define __PTXKIT_TO_SPELLED(...) __PTXKIT_TO(__VA_ARGS__)
__PTXKIT_TO_SPELLED(__PTXKIT_NAME(2, 2), __PTXKIT_TWO, __PTXKIT_ONE, __PTXKIT_TWO(__a, __a))

#undef __PTXKIT_TO_SPELLED
#undef __PTXKIT_JOIN
#undef __PTXKIT_ROUNDED
#undef __PTXKIT_INTEGER
#undef __PTXKIT_TO_INTEGER
#undef __PTXKIT_FROM
#undef __PTXKIT_TO
