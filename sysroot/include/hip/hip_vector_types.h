// Vector types, with the operators that HIP gives them. Those are templates, so that a program's own take precedence.
#pragma once
#pragma GCC system_header

#include "hip_common.h"

#include <vector_functions.h>
#include <vector_types.h>

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
#include <type_traits>

namespace __ptxkit {
// Only a vector type has members here.
template <class __T> struct __vector {};
template <class __T, class __E, int __N> struct __vector_of {
  typedef __T __type;
  typedef __E __element;
  static constexpr int __size = __N;
};
#define __PTXKIT_VECTOR(V, N) template <> struct __vector<V> : __vector_of<V, decltype(V::x), N> {};
#define __PTXKIT_VECTORS(name) \
  __PTXKIT_VECTOR(name##1, 1) __PTXKIT_VECTOR(name##2, 2) __PTXKIT_VECTOR(name##3, 3) __PTXKIT_VECTOR(name##4, 4)
#define __PTXKIT_INTEGER_VECTORS(name) __PTXKIT_VECTORS(name) __PTXKIT_VECTORS(u##name)
__PTXKIT_INTEGER_VECTORS(char)
__PTXKIT_INTEGER_VECTORS(short)
__PTXKIT_INTEGER_VECTORS(int)
__PTXKIT_INTEGER_VECTORS(long)
__PTXKIT_INTEGER_VECTORS(longlong)
__PTXKIT_VECTORS(float)
__PTXKIT_VECTORS(double)
#undef __PTXKIT_INTEGER_VECTORS
#undef __PTXKIT_VECTORS
#undef __PTXKIT_VECTOR

// The vector type of an operation on two of one type, or on one and a number in either order.
template <class __A, class __B> using __with_number =
    typename std::conditional<std::is_arithmetic<__B>::value, __vector<__A>, __vector<void>>::type;
template <class __A, class __B> struct __operands
    : std::conditional<std::is_arithmetic<__A>::value, __with_number<__B, __A>, __with_number<__A, __B>>::type {};
template <class __A> struct __operands<__A, __A> : __vector<__A> {};

#define __PTXKIT_VECTOR_FUNCTION __host__ __device__ __forceinline__

// The elements of an operand. A number stands for a vector that has it in each.
template <class __V> struct __elements {
  typename __vector<__V>::__element __at[__vector<__V>::__size];
  __PTXKIT_VECTOR_FUNCTION __elements(__V __all) { __builtin_memcpy(__at, &__all, sizeof __at); }
  __PTXKIT_VECTOR_FUNCTION __elements(typename __vector<__V>::__element __each) {
    for (auto &__element : __at) __element = __each;
  }
  __PTXKIT_VECTOR_FUNCTION __V __joined() const {
    __V __all;
    __builtin_memcpy(&__all, __at, sizeof __at);
    return __all;
  }
};
}  // namespace __ptxkit

#define __PTXKIT_OF_OPERANDS                                                                   \
  template <class __A, class __B, class __V = typename __ptxkit::__operands<__A, __B>::__type> \
  __PTXKIT_VECTOR_FUNCTION
#define __PTXKIT_OPERATOR(sign)                                                                                 \
  __PTXKIT_OF_OPERANDS __V operator sign(const __A &__a, const __B &__b) {                                      \
    __ptxkit::__elements<__V> __left(__a), __right(__b);                                                        \
    for (int __i = 0; __i < __ptxkit::__vector<__V>::__size; __i++) __left.__at[__i] sign##= __right.__at[__i]; \
    return __left.__joined();                                                                                   \
  }                                                                                                             \
  __PTXKIT_OF_OPERANDS __V &operator sign##=(__A &__a, const __B &__b) { return __a = __a sign __b; }
__PTXKIT_OPERATOR(+)
__PTXKIT_OPERATOR(-)
__PTXKIT_OPERATOR(*)
__PTXKIT_OPERATOR(/)
__PTXKIT_OPERATOR(%)
__PTXKIT_OPERATOR(&)
__PTXKIT_OPERATOR(|)
__PTXKIT_OPERATOR(^)
__PTXKIT_OPERATOR(<<)
__PTXKIT_OPERATOR(>>)

__PTXKIT_OF_OPERANDS bool operator==(const __A &__a, const __B &__b) {
  __ptxkit::__elements<__V> __left(__a), __right(__b);
  for (int __i = 0; __i < __ptxkit::__vector<__V>::__size; __i++)
    if (__left.__at[__i] != __right.__at[__i]) return false;
  return true;
}
__PTXKIT_OF_OPERANDS bool operator!=(const __A &__a, const __B &__b) { return !(__a == __b); }

#define __PTXKIT_OF_VECTOR template <class __V, int = __ptxkit::__vector<__V>::__size> __PTXKIT_VECTOR_FUNCTION
__PTXKIT_OF_VECTOR __V operator-(const __V &__a) { return __a * -1; }
__PTXKIT_OF_VECTOR __V operator~(const __V &__a) { return __a ^ -1; }
__PTXKIT_OF_VECTOR __V &operator++(__V &__a) { return __a += 1; }
__PTXKIT_OF_VECTOR __V &operator--(__V &__a) { return __a -= 1; }
__PTXKIT_OF_VECTOR __V operator++(__V &__a, int) {
  __V __old = __a;
  return ++__a, __old;
}
__PTXKIT_OF_VECTOR __V operator--(__V &__a, int) {
  __V __old = __a;
  return --__a, __old;
}

#undef __PTXKIT_OF_VECTOR
#undef __PTXKIT_OPERATOR
#undef __PTXKIT_OF_OPERANDS
#undef __PTXKIT_VECTOR_FUNCTION
}
#endif
