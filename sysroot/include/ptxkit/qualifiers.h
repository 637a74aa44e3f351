// The qualifiers that clang gets wrong with their usual definitions. This also comes after a toolkit's headers.
#pragma once
#pragma clang system_header

// A kernel is known by the address of its host stub, and all stubs of one signature look alike. Under --icf=all, lld
// and gold would fold them, but not in a section that is named like a C identifier.
#undef __global__
#ifdef __CUDA_ARCH__
#define __global__ __attribute__((global))
#else
#define __global__ __attribute__((global, section("ptxkit_stubs")))
#endif

// clang would ignore the qualifier, and the host and the device would each see a variable of their own.
#undef __managed__
#define __managed__ \
  _Pragma("GCC error \"__managed__ variables are not supported yet; use cudaMallocManaged\"") __device__
