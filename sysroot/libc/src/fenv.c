// The floating-point environment has one rounding mode and no flags. A request for anything else fails.
#include "private.h"

#include <fenv.h>

API int feclearexcept(int exceptions) { return exceptions != 0; }
API int feraiseexcept(int exceptions) { return exceptions != 0; }
API int fetestexcept(int exceptions) { return 0; }
API int fegetexceptflag(fexcept_t *flags, int exceptions) { return *flags = 0, exceptions != 0; }
API int fesetexceptflag(const fexcept_t *flags, int exceptions) { return exceptions != 0; }
API int fegetround(void) { return FE_TONEAREST; }
API int fesetround(int mode) { return mode != FE_TONEAREST; }
API int fegetenv(fenv_t *environment) { return *environment = (fenv_t){}, 0; }
API int feholdexcept(fenv_t *environment) { return *environment = (fenv_t){}, 0; }
API int fesetenv(const fenv_t *environment) { return 0; }
API int feupdateenv(const fenv_t *environment) { return 0; }
