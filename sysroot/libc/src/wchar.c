// The functions on wide strings, and conversions in the "C" locale.
#include "private.h"

#include <stdlib.h>
#include <string.h>
#include <uchar.h>

typedef wchar_t Char, Wanted;
#define DIFFERENCE(a, b) (((a) > (b)) - ((a) < (b)))
#define NAME(rest) wcs##rest
#include "text.h"

API wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
  return next_token(text, separators, rest);
}
API wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
API wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }

API wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
  while (count--) to[count] = c;
  return to;
}

API int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
  while (count && *a == *b) count--, a++, b++;
  return count ? DIFFERENCE(*a, *b) : 0;
}

API wchar_t *wmemchr(const wchar_t *text, wchar_t wanted, size_t count) {
  while (count && *text != wanted) count--, text++;
  return count ? (wchar_t *)text : NULL;
}

INLINE bool is_ascii(int c) { return (unsigned)c < 128; }

API wint_t btowc(int c) { return is_ascii(c) ? c : WEOF; }
API int wctob(wint_t c) { return is_ascii(c) ? c : -1; }
API int mbsinit(const mbstate_t *state) { return 1; }

API size_t mbrtowc(wchar_t *wide, const char *bytes, size_t count, mbstate_t *state) {
  if (!bytes) return 0;
  if (!count) return -2;
  if (!is_ascii(*bytes)) return failure(EILSEQ);
  if (wide) *wide = *bytes;
  return *bytes != 0;
}

API size_t wcrtomb(char *bytes, wchar_t wide, mbstate_t *state) {
  if (bytes && !is_ascii(wide)) return failure(EILSEQ);
  if (bytes) *bytes = wide;
  return 1;
}

// Without a destination it only counts.
#define CONVERT_STRING(to, source, room)    \
  __auto_type from = *source;               \
  size_t count = 0;                         \
  for (; !to || count < room; count++) {    \
    if (!is_ascii(from[count])) break;      \
    if (to) to[count] = from[count];        \
    if (to && !from[count]) *source = NULL; \
    if (!from[count]) return count;         \
  }                                         \
  if (to) *source += count;                 \
  return to && count == room ? count : failure(EILSEQ)

API size_t mbsrtowcs(wchar_t *to, const char **source, size_t room, mbstate_t *state) {
  CONVERT_STRING(to, source, room);
}
API size_t wcsrtombs(char *to, const wchar_t **source, size_t room, mbstate_t *state) {
  CONVERT_STRING(to, source, room);
}
API size_t mbstowcs(wchar_t *to, const char *from, size_t room) { return mbsrtowcs(to, &from, room, NULL); }
API size_t wcstombs(char *to, const wchar_t *from, size_t room) { return wcsrtombs(to, &from, room, NULL); }
API size_t mbrlen(const char *bytes, size_t count, mbstate_t *state) { return mbrtowc(NULL, bytes, count, state); }
API int mbtowc(wchar_t *wide, const char *bytes, size_t count) {
  return bytes && !count ? -1 : mbrtowc(wide, bytes, count, NULL);
}
API int mblen(const char *bytes, size_t count) { return mbtowc(NULL, bytes, count); }
API int wctomb(char *bytes, wchar_t wide) { return bytes ? wcrtomb(bytes, wide, NULL) : 0; }

#define UNICODE(bits)                                                                                             \
  API size_t c##bits##rtomb(char *bytes, char##bits##_t c, mbstate_t *state) { return wcrtomb(bytes, c, state); } \
  API size_t mbrtoc##bits(char##bits##_t *c, const char *bytes, size_t count, mbstate_t *state) {                 \
    size_t length = mbrtowc(NULL, bytes, count, state);                                                           \
    if (c && bytes && length <= 1) *c = *bytes;                                                                   \
    return length;                                                                                                \
  }
UNICODE(16)
UNICODE(32)
