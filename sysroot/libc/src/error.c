// Error numbers as text.
#include "host.h"

#include <stdio.h>
#include <string.h>

// Numbers that Linux does not use share the last place.
#define KNOWN_ERRORS 134
#define LONGEST_TEXT 64

static char *text_of(int number) {
  static char texts[KNOWN_ERRORS + 1][LONGEST_TEXT];
  size_t place = smaller((unsigned)number, KNOWN_ERRORS);
  char *text = texts[place];
  WITH_HOST {
    if (!*text || place == KNOWN_ERRORS) {
      call(OP_ERROR_TEXT, number);
      text[receive_bytes(text)] = 0;
    }
  }
  return text;
}

API char *strerror(int number) { return text_of(number); }

// GNU's, which need not use the buffer.
API char *strerror_r(int number, char *buffer, size_t size) { return text_of(number); }

// POSIX's.
API int __xpg_strerror_r(int number, char *buffer, size_t size) {
  bool fits = (size_t)snprintf(buffer, size, "%s", text_of(number)) < size;
  return (unsigned)number >= KNOWN_ERRORS ? EINVAL : fits ? 0 : ERANGE;
}

API void perror(const char *prefix) {
  bool has_prefix = prefix && *prefix;
  fprintf(stderr, "%s%s%s\n", has_prefix ? prefix : "", has_prefix ? ": " : "", text_of(errno));
}
