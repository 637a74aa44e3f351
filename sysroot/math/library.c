// The `__nv_*` functions that clang's CUDA headers call. ptxkit compiles this file once, with libclc, to bitcode.
//
// Including clang's declarations checks every signature. A function that is declared there and not defined here is
// reported by name when a program uses it.
#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

// A kernel with no calls in it is what the CPU device vectorises best.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#include "common.h"
#include "instructions.c"
#include "libclc.c"
#include "exp_log.c"
#include "trigonometry.c"
#include "gamma.c"
#include "error_function.c"
#include "norms.c"
#include "pair.c"
#include "bessel.c"

#define REAL float
#define NAME(function) __nv_##function##f
#define DIGITS 24
#define MAX_EXPONENT 127
#include "exact.c"

#define REAL double
#define NAME(function) __nv_##function
#define DIGITS 53
#define MAX_EXPONENT 1023
#include "exact.c"

#include "c_names.c"
#pragma clang attribute pop

// The vtable of an abstract class refers to these. Here they reach only the programs that need them.
void __cxa_pure_virtual(void) { __builtin_trap(); }
void __cxa_deleted_virtual(void) { __builtin_trap(); }
