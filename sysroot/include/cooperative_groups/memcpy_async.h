// Copies that a group makes together. Each thread does its part at once, which the interface allows, so a wait is only
// a barrier.
#pragma once

#include "../cooperative_groups.h"

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header

namespace cooperative_groups {

template <class __Piece, class __Group>
__PTXKIT_GROUP bool __copies_as(const __Group &__group, void *__to, const void *__from, size_t __bytes) {
  if (((size_t)__to | (size_t)__from | __bytes) % sizeof(__Piece)) return false;
  typedef __Piece __attribute__((may_alias)) __Any;
  for (size_t __at = __group.thread_rank(); __at < __bytes / sizeof(__Piece); __at += __group.num_threads())
    ((__Any *)__to)[__at] = ((const __Any *)__from)[__at];
  return true;
}

template <class __Group>
__PTXKIT_GROUP void memcpy_async(const __Group &__group, void *__to, const void *__from, size_t __bytes) {
  typedef unsigned __attribute__((vector_size(16))) __Wide;
  __copies_as<__Wide>(__group, __to, __from, __bytes) || __copies_as<unsigned>(__group, __to, __from, __bytes) ||
      __copies_as<char>(__group, __to, __from, __bytes);
}

// Here the sizes count elements, and the lesser applies.
template <class __Group, class __T>
__PTXKIT_GROUP void memcpy_async(const __Group &__group, __T *__to, size_t __room, const __T *__from, size_t __count) {
  cooperative_groups::memcpy_async(__group, __to, __from, (__room < __count ? __room : __count) * sizeof(__T));
}

template <class __Group> __PTXKIT_GROUP void wait(const __Group &__group) { __group.sync(); }
template <unsigned __Stages, class __Group> __PTXKIT_GROUP void wait_prior(const __Group &__group) { __group.sync(); }

}  // namespace cooperative_groups
#endif
