// A type of 8 bits or fewer, its pair and its four, which only store and convert. The includer defines:
//
//   __PTXKIT_FORMAT(count)   the name of the type that holds `count` values, which is empty, x2 or x4
//   __PTXKIT_STORAGE(count)  likewise, that type's integer
//   __PTXKIT_CODEC           a structure with __stride, the bits that a value takes, and with the functions
//                            __narrow, of one float and of two, __floats and __halves
//   __PTXKIT_HAS_CONSTRUCTORS and __PTXKIT_HAS_OPERATORS, unless the program has turned those off

#define __PTXKIT_TO(T, result) \
  __PTXKIT_BOTH explicit operator T() const { return result; }

struct __PTXKIT_FORMAT() {
  __PTXKIT_STORAGE() __x;
  __PTXKIT_FORMAT()() = default;
#ifdef __PTXKIT_HAS_CONSTRUCTORS
#define __PTXKIT_FROM(T, as_float)                      \
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT()(T __value) \
      : __x((__PTXKIT_STORAGE())__PTXKIT_CODEC::__narrow(as_float(__value))) {}
#define __PTXKIT_FROM_INTEGERS(T) \
  __PTXKIT_FROM(T, __ptxkit::__odd_float) __PTXKIT_FROM(unsigned T, __ptxkit::__odd_float)
  __PTXKIT_FROM(float, )
  __PTXKIT_FROM(double, __ptxkit::__odd_float)
  __PTXKIT_FROM(__half, __half2float)
  __PTXKIT_FROM(__nv_bfloat16, __bfloat162float)
  __PTXKIT_FROM_INTEGERS(short)
  __PTXKIT_FROM_INTEGERS(int)
  __PTXKIT_FROM_INTEGERS(long)
  __PTXKIT_FROM_INTEGERS(long long)
#undef __PTXKIT_FROM_INTEGERS
#undef __PTXKIT_FROM
#endif
#ifdef __PTXKIT_HAS_OPERATORS
#define __PTXKIT_TO_INTEGER(T) __PTXKIT_TO(T, __ptxkit::__to_integer<T>(operator float(), __ptxkit::__rz))
#define __PTXKIT_TO_INTEGERS(T) __PTXKIT_TO_INTEGER(signed T) __PTXKIT_TO_INTEGER(unsigned T)
  __PTXKIT_TO(float, __PTXKIT_CODEC::__floats(__x).x)
  __PTXKIT_TO(double, operator float())
  __PTXKIT_TO(__half, __low2half(__PTXKIT_CODEC::__halves(__x)))
  __PTXKIT_TO(__nv_bfloat16, __float2bfloat16(operator float()))
  __PTXKIT_TO(bool, operator float() != 0)
  __PTXKIT_TO_INTEGER(char)
  __PTXKIT_TO_INTEGERS(char)
  __PTXKIT_TO_INTEGERS(short)
  __PTXKIT_TO_INTEGERS(int)
  __PTXKIT_TO_INTEGERS(long)
  __PTXKIT_TO_INTEGERS(long long)
#undef __PTXKIT_TO_INTEGERS
#undef __PTXKIT_TO_INTEGER
#endif
};

struct __PTXKIT_FORMAT(x2) {
  __PTXKIT_STORAGE(x2) __x;
  __PTXKIT_FORMAT(x2)() = default;
#ifdef __PTXKIT_HAS_CONSTRUCTORS
#define __PTXKIT_FROM(T)                                  \
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT(x2)(T __value) \
      : __x((__PTXKIT_STORAGE(x2))__PTXKIT_CODEC::__narrow(__ptxkit::__as_floats(__value))) {}
  __PTXKIT_FROM(float2)
  __PTXKIT_FROM(double2)
  __PTXKIT_FROM(__half2)
  __PTXKIT_FROM(__nv_bfloat162)
#undef __PTXKIT_FROM
#endif
#ifdef __PTXKIT_HAS_OPERATORS
  __PTXKIT_TO(float2, __PTXKIT_CODEC::__floats(__x))
  __PTXKIT_TO(__half2, __PTXKIT_CODEC::__halves(__x))
  __PTXKIT_TO(__nv_bfloat162, __float22bfloat162_rn(operator float2()))
#endif
};

struct __PTXKIT_FORMAT(x4) {
  __PTXKIT_STORAGE(x4) __x;
  __PTXKIT_FORMAT(x4)() = default;
#ifdef __PTXKIT_HAS_CONSTRUCTORS
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT(x4)(__half2 __low, __half2 __high) { __set(__low, __high); }
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT(x4)(__nv_bfloat162 __low, __nv_bfloat162 __high) { __set(__low, __high); }
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT(x4)(float4 __v) { __set(float2{__v.x, __v.y}, float2{__v.z, __v.w}); }
  __PTXKIT_BOTH explicit __PTXKIT_FORMAT(x4)(double4 __v) { __set(double2{__v.x, __v.y}, double2{__v.z, __v.w}); }
  template <class __Pair> __PTXKIT_BOTH void __set(__Pair __low, __Pair __high) {
    unsigned __first = __PTXKIT_FORMAT(x2)(__low).__x, __second = __PTXKIT_FORMAT(x2)(__high).__x;
    __x = (__PTXKIT_STORAGE(x4))(__first | __second << 2 * __PTXKIT_CODEC::__stride);
  }
#endif
#ifdef __PTXKIT_HAS_OPERATORS
  __PTXKIT_BOTH explicit operator float4() const {
    float2 __low = __PTXKIT_CODEC::__floats(__x);
    float2 __high = __PTXKIT_CODEC::__floats(__x >> 2 * __PTXKIT_CODEC::__stride);
    return {__low.x, __low.y, __high.x, __high.y};
  }
#endif
};

#undef __PTXKIT_TO
#undef __PTXKIT_CODEC
#undef __PTXKIT_FORMAT
