// The part of the C library that needs nothing from the host but the driver's own functions.

// What the C library's assert macro calls.
_Noreturn void __assert_fail(const char *message, const char *file, unsigned line, const char *function) {
  __assertfail(message, file, line, function, sizeof(char));
  __builtin_trap();
}

// `std::__glibcxx_assert_fail`, which libstdc++ calls in unoptimised code from version 15 on.
_Noreturn void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line, const char *function, const char *test) {
  __assert_fail(test, file, line, function);
}

_Noreturn void abort(void) { __builtin_trap(); }

// clang 19 packs the arguments of `printf` for this.
int __llvm_omp_vprintf(const char *format, void *arguments, unsigned size) { return vprintf(format, arguments); }

int puts(const char *text) { return vprintf("%s\n", &text) < 0 ? -1 : 0; }
int putchar(int letter) { return vprintf("%c", &letter) < 0 ? -1 : (unsigned char)letter; }

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

int memcmp(const void *left, const void *right, size_t size) {
  const unsigned char *one = left, *other = right;
  for (size_t i = 0; i < size; i++) {
    if (one[i] != other[i]) return one[i] - other[i];
  }
  return 0;
}

void *calloc(size_t count, size_t size) {
  if (__builtin_mul_overflow(count, size, &size)) return NULL;
  void *block = malloc(size);
  return block ? memset(block, 0, size) : NULL;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

int strncmp(const char *left, const char *right, size_t most) {
  for (size_t i = 0; i < most; i++) {
    if (left[i] != right[i] || !left[i]) return (unsigned char)left[i] - (unsigned char)right[i];
  }
  return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
