// flags: -fno-builtin -w
// Formatting, scanning and parsing give glibc's text, counts and errors.
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define SAME(a, b) CHECK(!strcmp(a, b))

static char text[512];
static FILE *sink;

// printf often works out its result without the host, so each format also goes to a stream.
#define PRINTS(expected, ...)                                            \
  do {                                                                   \
    CHECK(snprintf(text, sizeof text, __VA_ARGS__) == strlen(expected)); \
    SAME(text, expected);                                                \
    CHECK(fprintf(sink, __VA_ARGS__) == strlen(expected));               \
  } while (0)

static void printing(void) {
  PRINTS("b a b", "%2$s %1$s %2$s", "a", "b");
  PRINTS("  2.50|7|-1", "%3$*1$.*4$f|%5$d|%2$lld", 6, -1LL, 2.5, 2, 7);
  PRINTS("0x1.8p+0 0X1P-1 1.250000 0x10 (nil) 101", "%a %A %Lf %p %p %b", 1.5, 0.5, 1.25L, (void *)16, NULL, 5);
  PRINTS("(null)||abc  |3.000000", "%s|%.3s|%-*.*s|%.*f", NULL, NULL, 5, 3, (char[]){'a', 'b', 'c'}, -1, 3.0);
  PRINTS("wide  wi x 100% %y", "%ls %3.2ls %lc 100%% %y", L"wide", L"wide", L'x');
  PRINTS("wide x 5", "%S %C %d", L"wide", L'x', 5);
  PRINTS("-1 255 18446744073709551615 ff", "%hhd %hhu %" PRIu64 " %" PRIx8, 255, -1, UINT64_MAX, 255);
  errno = ENOENT;
  PRINTS("No such file or directory", "%m");

  static const char *const integers[] = {"%ld", "%+ld", "% 7ld", "%-3lu|", "%.0ld", "%.12lx",
                                         "%lo", "%#lx", "%hd",   "%hhu",   "%+u",   "%i"};
  static const long values[] = {0, 1, -1, 9, 10, -128, 999, 1000, 32768, INT_MIN, LONG_MAX, LONG_MIN};
  static const char *const reals[] = {"%f", "%.0f", "%+.2f", "%9.1f", "%e", "% .0E", "%#.0f", "%g"};
  static const double sizes[] = {0,      -0.0,           0.5,  9.4,          9.5,    9.996,
                                 -99.96, 999999.9999999, 1e15, 9.9999999e99, 1e-100, -INFINITY};
  for (int v = 0; v < 12; v++) {
    for (int f = 0; f < 12; f++)
      CHECK(fprintf(sink, integers[f], values[v]) == snprintf(NULL, 0, integers[f], values[v]));
    for (int f = 0; f < 8; f++) CHECK(fprintf(sink, reals[f], sizes[v]) == snprintf(NULL, 0, reals[f], sizes[v]));
  }

  int first;
  signed char second[2] = {9, 9};
  long third;
  CHECK(snprintf(text, 3, "ab%ncde%hhn%c%ln", &first, second, 0, &third) == 6);
  CHECK(first == 2 && second[0] == 5 && second[1] == 9 && third == 6 && !strcmp(text, "ab"));
  CHECK(snprintf(text, sizeof text, "%ls", L"\x20ac") == -1 && errno == EILSEQ);

  // Longer than the mailbox, in both directions.
  char *big, *bigger;
  CHECK(asprintf(&big, "%300000d", 7) == 300000 && asprintf(&bigger, "<%s>", big) == 300002);
  SAME(bigger + 299998, "  7>");
}

static void scanning(void) {
  int a = 0, b = 0, used = 0;
  short small[2] = {0, 77};
  unsigned long long wide;
  float single;
  long double real;
  char word[8], pair[3] = "..", *allocated;
  CHECK(sscanf(" -12,0x1f 017 rest", "%d,%i %ho%n", &a, &b, small, &used) == 3);
  CHECK(a == -12 && b == 31 && small[0] == 15 && small[1] == 77 && used == 13);
  CHECK(sscanf("1.5 2e3 ffffffffff", "%f %Lg %llx", &single, &real, &wide) == 3 && single == 1.5 && real == 2000 &&
        wide == 0xffffffffff);
  CHECK(sscanf("skip abcdefghi]x-", "%*s %7s%2c%m[]x]", word, pair, &allocated) == 3);
  CHECK(!strcmp(word, "abcdefg") && !strcmp(pair, "hi") && !strcmp(allocated, "]x"));
  CHECK(sscanf("k=v;5%", "%[^=]=%*[a-z];%d%%%n", word, &a, &used) == 2 && !strcmp(word, "k") && used == 6);
  CHECK(sscanf("12345", "%2$2d%1$d", &a, &b) == 2 && a == 345 && b == 12);
  CHECK(sscanf("", "%d", &a) == EOF && sscanf("  ", "%s", word) == EOF && sscanf("x", "%d", &a) == 0);
  CHECK(sscanf("7", "%d %d", &a, &b) == 1 && sscanf("7;8", "%d,%d", &a, &b) == 1 && b == 12);
  wchar_t letters[4];
  void *pointer;
  CHECK(sscanf("abc 0x20", "%ls %p", letters, &pointer) == 2 && !wcscmp(letters, L"abc") && pointer == (void *)32);
}

static void parsing(void) {
  char *end, *nothing = " +x";
  errno = 0;
  CHECK(strtol(" -42abc", &end, 10) == -42 && *end == 'a' && strtol("0x1Fg", &end, 0) == 31 && *end == 'g');
  CHECK(strtoul("-1", NULL, 10) == ULONG_MAX && strtoimax("zz", NULL, 36) == 1295 && atoll("+7") == 7);
  CHECK(strtol(nothing, &end, 10) == 0 && end == nothing);
  CHECK(strtod("-1.5e+2-3", &end) == -150 && *end == '-' && strtof("0x1p-149", NULL) == 0x1p-149f &&
        isinf(atof("Infinity")));
  CHECK(isnan(strtod("nan(1)x", &end)) && *end == 'x' && strtold("1e", &end) == 1 && *end == 'e' && errno == 0);
  CHECK(strtol("9223372036854775808", &end, 10) == LONG_MAX && errno == ERANGE && !*end);
  errno = 0;
  CHECK(strtod("1e999", NULL) == HUGE_VAL && errno == ERANGE && strtol("1", NULL, 99) == 0 && errno == EINVAL);
}

static void strings(void) {
  char list[] = ",a,,bc,", *rest = strcpy(text, list);
  CHECK(!strcmp(strtok(list, ","), "a") && !strcmp(strtok(NULL, ","), "bc") && !strtok(NULL, ",") &&
        !strtok(NULL, ","));
  CHECK(!*strsep(&rest, ",") && *strsep(&rest, ",") == 'a' && !*strsep(&rest, ","));
  CHECK(strcmp("\xff", "a") > 0 && memcmp("\x01", "\xff", 1) < 0 && strcasecmp("ABc", "abD") < 0 &&
        !strncasecmp("Ab1", "aB2", 2));
  CHECK(!memcmp(strncpy(memset(text, 'x', 6), "ab", 4), "ab\0\0xx", 6) && !strcmp(strncat(text, "cdef", 2), "abcd"));
  CHECK(strchr(text, 0) == text + 4 && strrchr(text, 0) == text + 4 && strstr(text, "") == text &&
        !strstr(text, "cde"));
  CHECK(strpbrk(text, "dc") == text + 2 && memmem(text, 4, "cd", 2) == text + 2 && stpcpy(text, "q") == text + 1);
  SAME(strndup("abcdef", 3), "abc");
  SAME(strerror(EDOM), "Numerical argument out of domain");
  SAME(strerror(-7), "Unknown error -7");
  for (int from = 0; from <= 20; from += 4)
    for (int to = 0; to < 18; to++) {
      _Alignas(16) unsigned char bytes[64];
      for (int i = 0; i < 64; i++) bytes[i] = i;
      memmove(bytes + to, bytes + from, 40);
      for (int i = 0; i < 64; i++) CHECK(bytes[i] == (i >= to && i < to + 40 ? i - to + from : i));
    }

  int counts[6] = {};
  for (int c = EOF; c < 256; c++) {
    counts[0] += !!isalpha(c), counts[1] += !!ispunct(c), counts[2] += !!isspace(c);
    counts[3] += !!isxdigit(c), counts[4] += !!iscntrl(c), counts[5] += toupper(c) != c;
  }
  CHECK(!memcmp(counts, (int[]){52, 32, 6, 22, 33, 26}, sizeof counts) && iswctype(L'7', wctype("digit")));
  wchar_t wide[4];
  CHECK(mbstowcs(NULL, "abc", 0) == 3 && mbstowcs(wide, "abc", 4) == 3 && wcslen(wide) == 3 &&
        wcstombs(text, L"\x20ac", 9) == -1);
  char16_t unit;
  CHECK(mbrtoc16(&unit, "z", 1, NULL) == 1 && unit == u'z' && c32rtomb(text, U'y', NULL) == 1 && *text == 'y');
  CHECK(!strcmp(setlocale(LC_ALL, NULL), "C") && !setlocale(LC_ALL, "xx_XX") && *localeconv()->decimal_point == '.');
}

int main(void) {
  CHECK(sink = tmpfile());
  printing();
  scanning();
  parsing();
  strings();
  puts("ok");
}
