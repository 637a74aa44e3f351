// The part of the C library that needs nothing from the host but the driver's own functions.

void *malloc(size_t);
int vprintf(const char *format, const void *arguments);
void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t char_size);

// What the C library's assert macro calls. LLVM's would write to standard output.
_Noreturn void __assert_fail(const char *message, const char *file, unsigned line, const char *function) {
  __assertfail(message, file, line, function, sizeof(char));
  __builtin_trap();
}

_Noreturn void abort(void) { __builtin_trap(); }

int puts(const char *text) { return vprintf("%s\n", &text) < 0 ? -1 : 0; }
int putchar(int letter) { return vprintf("%c", &letter) < 0 ? -1 : (unsigned char)letter; }

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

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
