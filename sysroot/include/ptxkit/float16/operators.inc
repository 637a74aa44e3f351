// The C++ operators, unless the program has asked to define its own.

#define __PTXKIT_BINARY(T, symbol, function)                                                 \
  __PTXKIT_BOTH T operator symbol(const T &__a, const T &__b) { return function(__a, __b); } \
  __PTXKIT_BOTH T &operator symbol##=(T &__a, const T &__b) { return __a = function(__a, __b); }
#define __PTXKIT_STEP(T, symbol, function, one)                                 \
  __PTXKIT_BOTH T &operator symbol(T &__a) { return __a = function(__a, one); } \
  __PTXKIT_BOTH T operator symbol(T &__a, int) {                                \
    T __old = __a;                                                              \
    __a = function(__a, one);                                                   \
    return __old;                                                               \
  }
#define __PTXKIT_RELATION(T, symbol, function) \
  __PTXKIT_BOTH bool operator symbol(const T &__a, const T &__b) { return function(__a, __b); }
// Pairs are in a relation if both halves are.
#define __PTXKIT_OPERATORS(T, width, both, one)                          \
  __PTXKIT_BINARY(T, +, __hadd##width)                                   \
  __PTXKIT_BINARY(T, -, __hsub##width)                                   \
  __PTXKIT_BINARY(T, *, __hmul##width)                                   \
  __PTXKIT_BINARY(T, /, __h##width##div)                                 \
  __PTXKIT_STEP(T, ++, __hadd##width, one)                               \
  __PTXKIT_STEP(T, --, __hsub##width, one)                               \
  __PTXKIT_BOTH T operator+(const T &__a) { return __a; }                \
  __PTXKIT_BOTH T operator-(const T &__a) { return __hneg##width(__a); } \
  __PTXKIT_RELATION(T, ==, __h##both##eq##width)                         \
  __PTXKIT_RELATION(T, !=, __h##both##neu##width)                        \
  __PTXKIT_RELATION(T, <, __h##both##lt##width)                          \
  __PTXKIT_RELATION(T, <=, __h##both##le##width)                         \
  __PTXKIT_RELATION(T, >, __h##both##gt##width)                          \
  __PTXKIT_RELATION(T, >=, __h##both##ge##width)
#ifdef __PTXKIT_HAS_OPERATORS
__PTXKIT_OPERATORS(__PTXKIT_ONE, , , __PTXKIT_OF_BITS(__PTXKIT_FORMAT::__one))
#endif
#if defined(__PTXKIT_HAS_OPERATORS) && defined(__PTXKIT_HAS_CONVERSIONS)
// Among all the implicit conversions, `float += half` would be ambiguous.
#define __PTXKIT_ONTO_FLOAT(symbol)                                                                       \
  template <class __T, typename std::enable_if<std::is_same<__T, __PTXKIT_ONE>::value>::type * = nullptr> \
  __PTXKIT_BOTH float &operator symbol(float &__a, __T __b) { return __a symbol __PTXKIT_FLOAT(__b); }
__PTXKIT_ONTO_FLOAT(+=)
__PTXKIT_ONTO_FLOAT(-=)
__PTXKIT_ONTO_FLOAT(*=)
__PTXKIT_ONTO_FLOAT(/=)
#undef __PTXKIT_ONTO_FLOAT
#endif
#ifdef __PTXKIT_HAS_PAIR_OPERATORS
__PTXKIT_OPERATORS(__PTXKIT_TWO, 2, b, __ptxkit::__bit_cast<__PTXKIT_TWO>(__PTXKIT_FORMAT::__one * 0x10001u))
#endif
#undef __PTXKIT_OPERATORS
#undef __PTXKIT_RELATION
#undef __PTXKIT_STEP
#undef __PTXKIT_BINARY
