// The functions on strings of char.
#include "private.h"

#include <stdlib.h>
#include <string.h>

typedef char Char;
typedef int Wanted;
#define DIFFERENCE(a, b) ((unsigned char)(a) - (unsigned char)(b))
#define NAME(rest) str##rest
#include "text.h"

API char *stpcpy(char *to, const char *from) { return copy(to, from); }
API char *stpncpy(char *to, const char *from, size_t size) { return copy_padded(to, from, size); }
API char *strndup(const char *text, size_t limit) { return duplicate(text, limit); }
API char *strchrnul(const char *text, int wanted) { return find(text, wanted); }
API char *index(const char *text, int wanted) { return find_or_null(text, wanted); }
API char *rindex(const char *text, int wanted) { return strrchr(text, wanted); }
API char *strtok_r(char *text, const char *separators, char **rest) { return next_token(text, separators, rest); }

API char *strtok(char *text, const char *separators) {
  static PER_THREAD(char *, rests);
  return next_token(text, separators, (char **)&rests[thread_in_block()]);
}

API char *strsep(char **rest, const char *separators) {
  char *start = *rest;
  if (!start) return NULL;
  char *end = find_any(start, separators, true);
  *rest = *end ? end + 1 : NULL;
  if (*end) *end = 0;
  return start;
}

INLINE size_t copy_to_fit(char *to, const char *from, size_t size) {
  if (size) *copy_within(to, from, size - 1) = 0;
  return length_of(from);
}

API size_t strlcpy(char *to, const char *from, size_t size) { return copy_to_fit(to, from, size); }

API size_t strlcat(char *to, const char *from, size_t size) {
  size_t used = length(to, size);
  return used + copy_to_fit(to + used, from, size - used);
}

static int compare_caseless(const char *a, const char *b, size_t limit) {
  for (; limit; limit--, a++, b++) {
    int difference = DIFFERENCE(lower_case(*a), lower_case(*b));
    if (difference || !*a) return difference;
  }
  return 0;
}

API int strcasecmp(const char *a, const char *b) { return compare_caseless(a, b, SIZE_MAX); }
API int strncasecmp(const char *a, const char *b, size_t limit) { return compare_caseless(a, b, limit); }

API char *strcasestr(const char *text, const char *wanted) {
  for (size_t count = length_of(wanted); compare_caseless(text, wanted, count); text++) {
    if (!*text) return NULL;
  }
  return (char *)text;
}
