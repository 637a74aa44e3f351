// What cuda_fp16.h and cuda_bf16.h have in common. Each first defines the macros that are undefined at the end.
//
// __PTXKIT_NAME spells a function's name around the format's. ONE and TWO are the scalar and the pair, and OTHER is the
// other format's scalar. The ARCH macros name the first boards with `fma` and `atom.add` for the format.

#define __PTXKIT_FLOAT(value) __PTXKIT_NAME(__, 2float)(value)
#define __PTXKIT_NEAREST(value) __PTXKIT_NAME(__float2, )(value)
#define __PTXKIT_BITS(value) __PTXKIT_NAME(__, _as_ushort)(value)
#define __PTXKIT_OF_BITS(bits) __PTXKIT_NAME(__ushort_as_, )((unsigned short)(bits))

#include "types.inc"
#include "conversions.inc"
#include "arithmetic.inc"
#include "comparisons.inc"
#include "math.inc"
#include "operators.inc"
#if defined(__clang__) && defined(__CUDA__)
#include "device.inc"
#endif

#undef __PTXKIT_FLOAT
#undef __PTXKIT_NEAREST
#undef __PTXKIT_BITS
#undef __PTXKIT_OF_BITS

#undef __PTXKIT_NAME
#undef __PTXKIT_ONE
#undef __PTXKIT_ONE_RAW
#undef __PTXKIT_TWO
#undef __PTXKIT_TWO_RAW
#undef __PTXKIT_OTHER
#undef __PTXKIT_FORMAT
#undef __PTXKIT_PTX_TYPE
#undef __PTXKIT_FMA_ARCH
#undef __PTXKIT_ATOMIC_ARCH
#undef __PTXKIT_HAS_CONVERSIONS
#undef __PTXKIT_HAS_OPERATORS
#undef __PTXKIT_HAS_PAIR_OPERATORS
