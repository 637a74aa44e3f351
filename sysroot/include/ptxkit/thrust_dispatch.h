// Lets a kernel call Thrust's algorithms with thrust::device. `ptxkit setup` has Thrust include this.
//
// In device code Thrust runs them serially, and names the parallel form in a dead branch so that its kernels get
// compiled. That form is a host function, which clang refuses to see named there. It accepts it in a host lambda.
#pragma once

#include "thrust_of_cuda_12.h"

#if defined(__clang__) && defined(__CUDA_ARCH__) && !defined(CUB_RDC_ENABLED)
// The parallel form may return anything, a braced list too.
struct __ptxkit_ignored_result {
  template <class... __Parts> __ptxkit_ignored_result(__Parts &&...) {}
};

#undef THRUST_CDP_DISPATCH
#define THRUST_CDP_DISPATCH(parallel, serial)                  \
  (void)[&]() __attribute__((host))->__ptxkit_ignored_result { \
    NV_IF_TARGET(NV_ANY_TARGET, parallel)                      \
    return {};                                                 \
  };                                                           \
  NV_IF_TARGET(NV_ANY_TARGET, serial)
#endif
