// hexp, h2exp and their like, computed in float. They are templates so that a program's own definition of one, written
// for a toolkit that lacked it, takes precedence.

#define __PTXKIT_FUNCTION(name, result)                                           \
  template <class = void> __PTXKIT_BOTH __PTXKIT_ONE h##name(__PTXKIT_ONE __a) {  \
    float __x = __PTXKIT_FLOAT(__a);                                              \
    return __PTXKIT_NEAREST(result);                                              \
  }                                                                               \
  template <class = void> __PTXKIT_BOTH __PTXKIT_TWO h2##name(__PTXKIT_TWO __a) { \
    return __PTXKIT_TWO(h##name<>(__a.x), h##name<>(__a.y));                      \
  }
__PTXKIT_FUNCTION(ceil, ceilf(__x))
__PTXKIT_FUNCTION(floor, floorf(__x))
__PTXKIT_FUNCTION(rint, rintf(__x))
__PTXKIT_FUNCTION(trunc, truncf(__x))
__PTXKIT_FUNCTION(rcp, 1 / __x)
__PTXKIT_FUNCTION(sqrt, sqrtf(__x))
__PTXKIT_FUNCTION(rsqrt, 1 / sqrtf(__x))
__PTXKIT_FUNCTION(exp, expf(__x))
__PTXKIT_FUNCTION(exp2, exp2f(__x))
__PTXKIT_FUNCTION(exp10, exp10f(__x))
__PTXKIT_FUNCTION(log, logf(__x))
__PTXKIT_FUNCTION(log2, log2f(__x))
__PTXKIT_FUNCTION(log10, log10f(__x))
__PTXKIT_FUNCTION(sin, sinf(__x))
__PTXKIT_FUNCTION(cos, cosf(__x))
__PTXKIT_FUNCTION(tanh, tanhf(__x))
__PTXKIT_FUNCTION(tanh_approx, tanhf(__x))
#undef __PTXKIT_FUNCTION
