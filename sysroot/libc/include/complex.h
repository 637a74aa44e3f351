#pragma once
#include <features.h>

__BEGIN_DECLS

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I

#ifdef __USE_ISOC11
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

#define __COMPLEX(declare, name) declare(double, name) declare(float, name##f) declare(long double, name##l)
#define __TO_PART(T, name) T name(_Complex T);
#define __OF_ONE(T, name) _Complex T name(_Complex T);
#define __OF_TWO(T, name) _Complex T name(_Complex T, _Complex T);

__COMPLEX(__TO_PART, creal) __COMPLEX(__TO_PART, cimag) __COMPLEX(__TO_PART, cabs) __COMPLEX(__TO_PART, carg)
__COMPLEX(__OF_ONE, conj) __COMPLEX(__OF_ONE, cproj)
__COMPLEX(__OF_ONE, cexp) __COMPLEX(__OF_ONE, clog) __COMPLEX(__OF_ONE, csqrt) __COMPLEX(__OF_TWO, cpow)
__COMPLEX(__OF_ONE, ccos) __COMPLEX(__OF_ONE, csin) __COMPLEX(__OF_ONE, ctan)
__COMPLEX(__OF_ONE, ccosh) __COMPLEX(__OF_ONE, csinh) __COMPLEX(__OF_ONE, ctanh)
__COMPLEX(__OF_ONE, cacos) __COMPLEX(__OF_ONE, casin) __COMPLEX(__OF_ONE, catan)
__COMPLEX(__OF_ONE, cacosh) __COMPLEX(__OF_ONE, casinh) __COMPLEX(__OF_ONE, catanh)

__END_DECLS
