// The operators for reductions and scans.
#pragma once

namespace cooperative_groups {

#define __PTXKIT_OPERATOR(name, result)                                      \
  template <class __T> struct name {                                         \
    __PTXKIT_GROUP __T operator()(__T __a, __T __b) const { return result; } \
  };
__PTXKIT_OPERATOR(plus, __a + __b)
// Unlike their namesakes in std, these give a value and not a truth.
__PTXKIT_OPERATOR(less, __b < __a ? __b : __a)
__PTXKIT_OPERATOR(greater, __a < __b ? __b : __a)
__PTXKIT_OPERATOR(bit_and, __a & __b)
__PTXKIT_OPERATOR(bit_or, __a | __b)
__PTXKIT_OPERATOR(bit_xor, __a ^ __b)
#undef __PTXKIT_OPERATOR

}  // namespace cooperative_groups
