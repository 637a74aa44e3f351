// What CUDA 12's Thrust gives with any of its algorithms, and CCCL 3 does not. Our headers present CUDA 12, and
// NVIDIA's samples for it rely on these.
#pragma once

#include <cuda/std/functional>
#include <iostream>
#include <thrust/pair.h>
#include <thrust/tuple.h>

THRUST_NAMESPACE_BEGIN
template <class __T = void> struct identity {
  __host__ __device__ constexpr __T operator()(const __T &__value) const { return __value; }
};
template <> struct identity<void> : ::cuda::std::identity {};
THRUST_NAMESPACE_END
