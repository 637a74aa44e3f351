// What the files of the C library share.
#pragma once
#define _GNU_SOURCE 1

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A program's own definition of a name wins. So nothing in ISO C is built on a name that only POSIX reserves.
#define API __attribute__((weak))
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

// PTX has no thread-local storage, so such a variable is an array in the block's shared memory. It starts as garbage.
#define MAX_THREADS_PER_BLOCK 1024
#define PER_THREAD(T, name) T __attribute__((address_space(3), loader_uninitialized)) name[MAX_THREADS_PER_BLOCK]

typedef unsigned long u64;

__BEGIN_DECLS

void *__ptxkit_driver_malloc(size_t);
void __ptxkit_driver_free(void *);

// Writes the strings to standard error as one line, and aborts.
__NORETURN void __ptxkit_fail(const char *const *pieces, int count);

__END_DECLS

#define FAIL(...)                                          \
  ({                                                       \
    const char *const pieces[] = {__VA_ARGS__};            \
    __ptxkit_fail(pieces, sizeof pieces / sizeof *pieces); \
  })

#define SPECIAL(name) (unsigned)__nvvm_read_ptx_sreg_##name()

INLINE unsigned thread_in_block(void) {
  return (SPECIAL(tid_z) * SPECIAL(ntid_y) + SPECIAL(tid_y)) * SPECIAL(ntid_x) + SPECIAL(tid_x);
}

// Not zero, and different for each thread of the grid.
INLINE u64 thread_identity(void) {
  u64 block = ((u64)SPECIAL(ctaid_z) * SPECIAL(nctaid_y) + SPECIAL(ctaid_y)) * SPECIAL(nctaid_x) + SPECIAL(ctaid_x);
  return block * MAX_THREADS_PER_BLOCK + thread_in_block() + 1;
}

// For each trip of a loop that waits for another thread or for the host.
INLINE void relax(unsigned nanoseconds) {
#if __CUDA_ARCH__ >= 700
  __asm__ volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
#endif
}

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
INLINE bool is_digit(int c) { return (unsigned)c - '0' < 10; }
INLINE bool is_letter(int c) { return ((unsigned)c | 32) - 'a' < 26; }
INLINE bool is_space(int c) { return c == ' ' || (unsigned)c - '\t' < 5; }
INLINE int lower_case(int c) { return is_letter(c) ? c | 32 : c; }

// Strings are read byte by byte, because the CPU device allows no access past the end of an object.
INLINE size_t length_of(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

INLINE size_t length_within(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

// Sets errno, for a function that fails with -1.
INLINE int failure(int number) {
  errno = number;
  return -1;
}

// The body of a function that passes its variable arguments, as `list`, to another.
#define FORWARD_ARGUMENTS(last, call) \
  va_list list;                       \
  va_start(list, last);               \
  int result = call;                  \
  va_end(list);                       \
  return result
