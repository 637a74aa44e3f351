// What clang calls for __builtin___memcpy_chk and its kin. `room` is the size of the destination.
#include "private.h"

#include <stdio.h>
#include <string.h>

OUT_OF_LINE static void check(const char *function, size_t needed, size_t room) {
  if (needed > room) FAIL(function, ": buffer overflow detected");
}

#define CHECKED(needed, call) return check(__func__, needed, room), call

API void *__memcpy_chk(void *to, const void *from, size_t count, size_t room) {
  CHECKED(count, memcpy(to, from, count));
}
API void *__mempcpy_chk(void *to, const void *from, size_t count, size_t room) {
  CHECKED(count, mempcpy(to, from, count));
}
API void *__memmove_chk(void *to, const void *from, size_t count, size_t room) {
  CHECKED(count, memmove(to, from, count));
}
API void *__memset_chk(void *to, int byte, size_t count, size_t room) { CHECKED(count, memset(to, byte, count)); }
API char *__strcpy_chk(char *to, const char *from, size_t room) { CHECKED(strlen(from) + 1, strcpy(to, from)); }
API char *__stpcpy_chk(char *to, const char *from, size_t room) { CHECKED(strlen(from) + 1, stpcpy(to, from)); }
API char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
  CHECKED(size, strncpy(to, from, size));
}
API char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) {
  CHECKED(size, stpncpy(to, from, size));
}
API char *__strcat_chk(char *to, const char *from, size_t room) {
  CHECKED(strlen(to) + strlen(from) + 1, strcat(to, from));
}

API char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  CHECKED(strlen(to) + length_within(from, limit) + 1, strncat(to, from, limit));
}

API int __vsnprintf_chk(char *buffer, size_t size, int level, size_t room, const char *format, va_list list) {
  CHECKED(size, vsnprintf(buffer, size, format, list));
}

API int __vsprintf_chk(char *buffer, int level, size_t room, const char *format, va_list list) {
  int length = vsnprintf(buffer, room, format, list);
  CHECKED(length + 1l, length);
}

API int __snprintf_chk(char *buffer, size_t size, int level, size_t room, const char *format, ...) {
  FORWARD_ARGUMENTS(format, __vsnprintf_chk(buffer, size, level, room, format, list));
}

API int __sprintf_chk(char *buffer, int level, size_t room, const char *format, ...) {
  FORWARD_ARGUMENTS(format, __vsprintf_chk(buffer, level, room, format, list));
}

API int __vprintf_chk(int level, const char *format, va_list list) { return vprintf(format, list); }
API int __vfprintf_chk(FILE *stream, int level, const char *format, va_list list) {
  return vfprintf(stream, format, list);
}
API int __printf_chk(int level, const char *format, ...) { FORWARD_ARGUMENTS(format, vprintf(format, list)); }
API int __fprintf_chk(FILE *stream, int level, const char *format, ...) {
  FORWARD_ARGUMENTS(format, vfprintf(stream, format, list));
}
