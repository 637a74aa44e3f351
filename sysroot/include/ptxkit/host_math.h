// The math functions that CUDA adds to C's and has on the host too. They work in long double, and round at the end.
//
// They are templates, so that a program's own or a newer C library's take precedence.
#pragma once

namespace __ptxkit {

template <class __Real = long double> struct __host_math {
  static __Real __pi() { return acosl(-1); }
  static __Real __rsqrt(__Real __x) { return 1 / sqrtl(__x); }
  static __Real __rcbrt(__Real __x) { return 1 / cbrtl(__x); }
  static __Real __normcdf(__Real __x) { return erfcl(-__x / sqrtl(2)) / 2; }
  static __Real __normcdfinv(__Real __x) { return 0 - sqrtl(2) * __erfcinv(2 * __x); }
  static __Real __cospi(__Real __x) { return sinl(__pi() * (0.5 - fabsl(remainderl(__x, 2)))); }

  static __Real __sinpi(__Real __x) {
    __Real __turn = remainderl(__x, 2);
    if (fabsl(__turn) > 0.5) __turn = copysignl(1, __turn) - __turn;
    return __turn == 0 ? 0 * __x : sinl(__pi() * __turn);
  }

  static __Real __erfcx(__Real __x) {
    if (!(__x > 25)) return expl(__x * __x) * erfcl(__x);
    __Real __sum = 1;
    for (int __odd = 19; __odd > 0; __odd -= 2) __sum = 1 - __sum * __odd / (2 * __x * __x);
    return __sum / (__x * sqrtl(__pi()));
  }

  // Both inverses use Newton's method on a concave function, which converges from one side.
  static __Real __erfinv(__Real __y) {
    if (!(fabsl(__y) <= 0.5)) return copysignl(__erfcinv(1 - fabsl(__y)), __y);
    __Real __x = __y;
    for (int __step = 0; __step < 6; __step++) __x -= (erfl(__x) - __y) * expl(__x * __x) * sqrtl(__pi()) / 2;
    return copysignl(__x, __y);
  }
  static __Real __erfcinv(__Real __y) {
    if (__y > 1.5) return -__erfcinv(2 - __y);
    if (__y >= 0.5) return __erfinv(1 - __y);
    __Real __x = sqrtl(-logl(__y));
    for (int __step = 0; __step < 8 && __y > 0; __step++)
      __x += logl(erfcl(__x) / __y) * __erfcx(__x) * sqrtl(__pi()) / 2;
    return __x;
  }
};

template <class> struct __only_float {};
template <> struct __only_float<float> { typedef int __type; };

}  // namespace __ptxkit

#define __PTXKIT_HOST(T, name, stem) \
  template <class __Real = long double> inline T name(T __x) { return (T)__ptxkit::__host_math<__Real>::__##stem(__x); }
// An integer argument would fit the float overload as well as the double one, so the former takes only a float.
#define __PTXKIT_HOST_FAMILY(name)                                                                     \
  __PTXKIT_HOST(double, name, name)                                                                    \
  __PTXKIT_HOST(float, name##f, name)                                                                  \
  template <class __T, typename __ptxkit::__only_float<__T>::__type = 0> inline __T name(__T __x) {    \
    return name##f(__x);                                                                               \
  }
__PTXKIT_HOST_FAMILY(cospi)
__PTXKIT_HOST_FAMILY(erfcinv)
__PTXKIT_HOST_FAMILY(erfcx)
__PTXKIT_HOST_FAMILY(erfinv)
__PTXKIT_HOST_FAMILY(normcdf)
__PTXKIT_HOST_FAMILY(normcdfinv)
__PTXKIT_HOST_FAMILY(rcbrt)
__PTXKIT_HOST_FAMILY(rsqrt)
__PTXKIT_HOST_FAMILY(sinpi)
#undef __PTXKIT_HOST_FAMILY
#undef __PTXKIT_HOST

template <class __T> inline void sincospi(double __x, __T *__sine, __T *__cosine) {
  *__sine = sinpi((__T)__x), *__cosine = cospi((__T)__x);
}
template <class __T> inline void sincospif(float __x, __T *__sine, __T *__cosine) { sincospi(__x, __sine, __cosine); }
