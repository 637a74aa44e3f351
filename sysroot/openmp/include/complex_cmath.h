// clang's header gives the device a `std::conj` that clashes with libstdc++'s constexpr one from C++20 on. libstdc++'s
// serves the device as well, so clang's gets a name that nothing uses.
#define conj __ptxkit_unused_conj
#include_next <complex_cmath.h>
#undef conj
