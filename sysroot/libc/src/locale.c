// The "C" locale and its classes of characters.
#include "private.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <wctype.h>

INLINE bool is_between(int c, int first, int last) { return c >= first && c <= last; }

#define CLASSES(each)                                                   \
  each(alnum, is_letter(c) || is_digit(c))                              \
  each(alpha, is_letter(c))                                             \
  each(blank, c == ' ' || c == '\t')                                    \
  each(cntrl, is_between(c, 0, 31) || c == 127)                         \
  each(digit, is_digit(c))                                              \
  each(graph, is_between(c, '!', '~'))                                  \
  each(lower, is_between(c, 'a', 'z'))                                  \
  each(print, is_between(c, ' ', '~'))                                  \
  each(punct, is_between(c, '!', '~') && !is_letter(c) && !is_digit(c)) \
  each(space, is_space(c))                                              \
  each(upper, is_between(c, 'A', 'Z'))                                  \
  each(xdigit, is_digit(c) || is_between(lower_case(c), 'a', 'f'))

#define DEFINE_CLASS(name, test) API int is##name(int c) { return test; } API int isw##name(wint_t c) { return test; }
CLASSES(DEFINE_CLASS)

API int tolower(int c) { return lower_case(c); }
API int toupper(int c) { return is_letter(c) ? c & ~32 : c; }
API int isascii(int c) { return is_between(c, 0, 127); }
API int toascii(int c) { return c & 127; }
API wint_t towlower(wint_t c) { return tolower(c); }
API wint_t towupper(wint_t c) { return toupper(c); }
API int iswctype(wint_t c, wctype_t test) { return test && test(c); }
API wint_t towctrans(wint_t c, wctrans_t change) { return change ? change(c) : c; }
API wctrans_t wctrans(const char *name) {
  return !strcmp(name, "tolower") ? towlower : !strcmp(name, "toupper") ? towupper : NULL;
}

API wctype_t wctype(const char *wanted) {
#define FIND_CLASS(name, test) if (!strcmp(wanted, #name)) return isw##name;
  CLASSES(FIND_CLASS)
  return NULL;
}

API char *setlocale(int category, const char *name) {
  return !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") ? "C" : NULL;
}

API struct lconv *localeconv(void) {
#define UNSET CHAR_MAX, CHAR_MAX
  static struct lconv conventions = {
      ".", "", "", "", "", "", "", "", "", "", UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET};
  return &conventions;
}
