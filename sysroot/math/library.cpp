// The `__nv_*` functions that clang's CUDA headers call. ptxkit compiles this file once, to bitcode.
//
// The namespace `math` has the algorithms, each for float and double at once. The files after it give them their names.
//
// Including clang's declarations checks every signature. A function that is declared there and not defined here is
// reported by name when a program uses it.
#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

// A kernel with no calls in it is what the CPU device vectorises best.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
namespace {
namespace math {
#include "real.h"
#include "pair.h"
#include "fits.h"
#include "exact.h"
#include "exponential.h"
#include "logarithm.h"
#include "power.h"
#include "hyperbolic.h"
#include "trigonometry.h"
#include "inverse_trigonometry.h"
#include "error_function.h"
#include "gamma.h"
#include "norms.h"
#include "bessel.h"
} // namespace math
} // namespace

extern "C" {
#include "nv_names.h"
#include "instructions.h"
#include "c_names.h"
}
#pragma clang attribute pop

// The vtable of an abstract class refers to these. Here they reach only the programs that need them.
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" void __cxa_deleted_virtual() { __builtin_trap(); }
