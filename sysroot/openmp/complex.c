// The functions of <complex.h>. clang's header supplies only multiplication and division.
#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

#define COMPLEX(f, T)                                                                                    \
  T cabs##f(_Complex T z) { return __nv_hypot##f(__real__ z, __imag__ z); }                              \
  T carg##f(_Complex T z) { return __nv_atan2##f(__imag__ z, __real__ z); }                              \
  _Complex T clog##f(_Complex T z) { return __builtin_complex(__nv_log##f(cabs##f(z)), carg##f(z)); }    \
  _Complex T cexp##f(_Complex T z) {                                                                     \
    T size = __nv_exp##f(__real__ z), angle = __imag__ z;                                                \
    return __builtin_complex(size * __nv_cos##f(angle), angle == 0 ? angle : size * __nv_sin##f(angle)); \
  }                                                                                                      \
  _Complex T csqrt##f(_Complex T z) {                                                                    \
    T x = __real__ z, y = __imag__ z, larger = __nv_sqrt##f(__nv_fabs##f(x) / 2 + cabs##f(z) / 2);       \
    T smaller = larger == 0 ? 0 : __nv_fabs##f(y) / (2 * larger);                                        \
    return __builtin_complex(x >= 0 ? larger : smaller, __nv_copysign##f(x >= 0 ? smaller : larger, y)); \
  }

COMPLEX(, double)
COMPLEX(f, float)
