// The macros that define NVTX's functions, none of which does anything.
#pragma once

// Each defines a function that ignores its one, two or three arguments and gives `result`.
#define __PTXKIT_NVTX_1(Result, name, result, A) \
  static __inline__ Result name(A __a) { (void)__a; return result; }
#define __PTXKIT_NVTX_2(Result, name, result, A, B) \
  static __inline__ Result name(A __a, B __b) { (void)__a, (void)__b; return result; }
#define __PTXKIT_NVTX_3(Result, name, result, A, B, C) \
  static __inline__ Result name(A __a, B __b, C __c) { (void)__a, (void)__b, (void)__c; return result; }
// Defines a pair of functions, for narrow and wide strings, whose last argument is the string.
#define __PTXKIT_NVTX_PAIR(define, stem, Result, ...) \
  define(Result, stem##A, __VA_ARGS__, const char *) define(Result, stem##W, __VA_ARGS__, const wchar_t *)
#define __PTXKIT_NVTX_NAMES(stem, Named) __PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_2, stem, void, , Named)
