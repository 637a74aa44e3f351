// The qualifiers that clang gets wrong with their usual definitions. This also comes after a toolkit's headers.
#pragma once
#pragma clang system_header

// nvcc takes `T::template f(x)`, as clang did before version 19.
#if __has_warning("-Wmissing-template-arg-list-after-template-kw")
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#endif

// A kernel is known by the address of its host stub, and all stubs of one signature look alike. Under --icf=all, lld
// and gold would fold them, but not in a section that is named like a C identifier. For MSVC's ABI, clang has each stub
// write a byte of its own. For MinGW's, each has a section of its own name, which lld does not fold.
#undef __global__
#if defined(__CUDA_ARCH__) || defined(_WIN32)
#define __global__ __attribute__((global))
#else
#define __global__ __attribute__((global, section("ptxkit_stubs")))
#endif

// clang has no attribute for a kernel's limit on registers. ptxkit turns this annotation into one.
#undef __maxnreg__
#ifdef __CUDA_ARCH__
#define __maxnreg__(count) __attribute__((annotate("ptxkit.maxnreg", count)))
#else
#define __maxnreg__(count)
#endif

// The same goes for the shape of a kernel's clusters.
#undef __cluster_dims__
#ifdef __CUDA_ARCH__
#define __cluster_dims__(...) __attribute__((annotate("ptxkit.cluster", ##__VA_ARGS__)))
#else
#define __cluster_dims__(...)
#endif

// clang would ignore the qualifier, and the host and the device would each see a variable of their own. The runtime
// knows the host's copies by their section, and has device code use them.
#undef __managed__
#if defined(_WIN32)
#define __managed__ _Pragma("GCC error \"__managed__ variables need ptxkit's runtime, which is not for Windows; use cudaMallocManaged\"") __device__
#elif defined(__CUDA_ARCH__)
#define __managed__ __attribute__((device))
#else
#define __managed__ __attribute__((device, section("ptxkit_managed")))

extern "C" {
extern char __start_ptxkit_managed[] __attribute__((weak, visibility("hidden")));
extern char __stop_ptxkit_managed[] __attribute__((weak, visibility("hidden")));
void __ptxkitRegisterManagedSection(char *start, char *end) __attribute__((weak, visibility("default")));
int __ptxkit_print_to(int file, const char *format, ...) __asm__("dprintf");
}

// This runs before any device code is registered.
__attribute__((constructor(99), nodebug)) static void __ptxkit_announce_managed() {
  // Where there is no such section, gold gives both ends the program's base address, not null.
  if (+__start_ptxkit_managed == +__stop_ptxkit_managed) return;
  if (!__ptxkitRegisterManagedSection) {
    __ptxkit_print_to(2, "ptxkit: __managed__ variables need ptxkit's CUDA runtime, and this program has another\n");
    __builtin_abort();
  }
  __ptxkitRegisterManagedSection(__start_ptxkit_managed, __stop_ptxkit_managed);
}
#endif

#ifndef __CUDA_ARCH__
// ptxkit puts the function that registers the file's device code in this one's place in the list of constructors. That
// is before all that a program can have, whose priorities start at 101.
static void __ptxkit_registration_slot() __asm__("__ptxkit_registration_slot");
__attribute__((constructor(100), nodebug)) static void __ptxkit_registration_slot() { __asm__ volatile(""); }
#endif
