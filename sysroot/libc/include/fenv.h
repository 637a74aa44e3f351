/* Device arithmetic rounds to nearest and keeps no exception flags. So, as C prescribes, the macros for the other modes
   and for the exceptions are not defined. */
#pragma once
#include <features.h>

__BEGIN_DECLS

typedef int fexcept_t;
typedef struct { int __unused; } fenv_t;

#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)

int feclearexcept(int);
int feraiseexcept(int);
int fetestexcept(int);
int fegetexceptflag(fexcept_t *, int);
int fesetexceptflag(const fexcept_t *, int);
int fegetround(void);
int fesetround(int);
int fegetenv(fenv_t *);
int feholdexcept(fenv_t *);
int fesetenv(const fenv_t *);
int feupdateenv(const fenv_t *);

__END_DECLS
