// The scalar and the pair, with their constructors and implicit conversions.

struct __align__(2) __PTXKIT_ONE {
  __PTXKIT_ONE() = default;
  __PTXKIT_BOTH explicit __PTXKIT_ONE(__PTXKIT_OTHER __value);

  // Volatile values are read and written by way of the raw type.
  __PTXKIT_BOTH constexpr __PTXKIT_ONE(const __PTXKIT_ONE_RAW &__raw) : __x(__raw.x) {}
  __PTXKIT_BOTH constexpr operator __PTXKIT_ONE_RAW() const { return {__x}; }
  __PTXKIT_BOTH operator __PTXKIT_ONE_RAW() const volatile { return {__x}; }
#define __PTXKIT_ASSIGN(qualifier, Value, bits)                              \
  __PTXKIT_BOTH qualifier __PTXKIT_ONE &operator=(Value __value) qualifier { \
    __x = bits;                                                              \
    return *this;                                                            \
  }
  __PTXKIT_ASSIGN(, const __PTXKIT_ONE_RAW &, __value.x)
  __PTXKIT_ASSIGN(volatile, const __PTXKIT_ONE_RAW &, __value.x)
  __PTXKIT_ASSIGN(volatile, const volatile __PTXKIT_ONE_RAW &, __value.x)

#ifdef __PTXKIT_HAS_CONVERSIONS
#define __PTXKIT_FROM(T, as_float)                                                                                    \
  __PTXKIT_BOTH __PTXKIT_ONE(T __value) : __x((unsigned short)__PTXKIT_FORMAT::__narrow(as_float, __ptxkit::__rn)) {} \
  __PTXKIT_ASSIGN(, T, __PTXKIT_ONE(__value).__x)
#define __PTXKIT_TO(T) \
  __PTXKIT_BOTH operator T() const { return __ptxkit::__to_integer<T>(__PTXKIT_FORMAT::__widen(__x), __ptxkit::__rz); }
#define __PTXKIT_INTEGERS(T)                                \
  __PTXKIT_FROM(T, __ptxkit::__odd_float(__value))          \
  __PTXKIT_FROM(unsigned T, __ptxkit::__odd_float(__value)) \
  __PTXKIT_TO(T)                                            \
  __PTXKIT_TO(unsigned T)
  __PTXKIT_FROM(float, __value)
  __PTXKIT_FROM(double, __ptxkit::__odd_float(__value))
  __PTXKIT_INTEGERS(short)
  __PTXKIT_INTEGERS(int)
  __PTXKIT_INTEGERS(long)
  __PTXKIT_INTEGERS(long long)
  __PTXKIT_TO(char)
  __PTXKIT_TO(signed char)
  __PTXKIT_TO(unsigned char)
  __PTXKIT_BOTH operator float() const { return __PTXKIT_FORMAT::__widen(__x); }
  __PTXKIT_BOTH constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#undef __PTXKIT_INTEGERS
#undef __PTXKIT_TO
#undef __PTXKIT_FROM
#endif
#undef __PTXKIT_ASSIGN

 protected:
  unsigned short __x;
};

struct __align__(4) __PTXKIT_TWO {
  __PTXKIT_ONE x, y;

  __PTXKIT_TWO() = default;
  __PTXKIT_BOTH constexpr __PTXKIT_TWO(const __PTXKIT_ONE &__low, const __PTXKIT_ONE &__high) : x(__low), y(__high) {}
  __PTXKIT_BOTH constexpr __PTXKIT_TWO(const __PTXKIT_TWO_RAW &__raw)
      : x(__PTXKIT_ONE_RAW{__raw.x}), y(__PTXKIT_ONE_RAW{__raw.y}) {}
  __PTXKIT_BOTH operator __PTXKIT_TWO_RAW() const { return __ptxkit::__bit_cast<__PTXKIT_TWO_RAW>(*this); }
};
