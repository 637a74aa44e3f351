/* Wide characters in the "C" locale, where only ASCII converts to and from bytes. */
#pragma once
#include <bits/types.h>

#define __need_wchar_t
#define __need_wint_t
#include <stddef.h>

__BEGIN_DECLS

typedef struct { int __unused; } mbstate_t;
struct tm;

#define WEOF ((wint_t)-1)
#ifndef WCHAR_MAX
#define WCHAR_MAX __WCHAR_MAX__
#define WCHAR_MIN (-__WCHAR_MAX__ - 1)
#endif

size_t wcslen(const wchar_t *);
wchar_t *wcscpy(wchar_t *__restrict, const wchar_t *__restrict);
wchar_t *wcsncpy(wchar_t *__restrict, const wchar_t *__restrict, size_t);
wchar_t *wcscat(wchar_t *__restrict, const wchar_t *__restrict);
wchar_t *wcsncat(wchar_t *__restrict, const wchar_t *__restrict, size_t);
int wcscmp(const wchar_t *, const wchar_t *);
int wcsncmp(const wchar_t *, const wchar_t *, size_t);
int wcscoll(const wchar_t *, const wchar_t *);
size_t wcsxfrm(wchar_t *__restrict, const wchar_t *__restrict, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t);
wchar_t *wcsrchr(const wchar_t *, wchar_t);
size_t wcsspn(const wchar_t *, const wchar_t *);
size_t wcscspn(const wchar_t *, const wchar_t *);
wchar_t *wcspbrk(const wchar_t *, const wchar_t *);
wchar_t *wcsstr(const wchar_t *, const wchar_t *);
wchar_t *wcstok(wchar_t *__restrict, const wchar_t *__restrict, wchar_t **__restrict);
wchar_t *wmemcpy(wchar_t *__restrict, const wchar_t *__restrict, size_t);
wchar_t *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t);
int wmemcmp(const wchar_t *, const wchar_t *, size_t);
wchar_t *wmemchr(const wchar_t *, wchar_t, size_t);

#ifdef __USE_POSIX
size_t wcsnlen(const wchar_t *, size_t);
wchar_t *wcsdup(const wchar_t *);
#endif

wint_t btowc(int);
int wctob(wint_t);
int mbsinit(const mbstate_t *);
size_t mbrlen(const char *__restrict, size_t, mbstate_t *__restrict);
size_t mbrtowc(wchar_t *__restrict, const char *__restrict, size_t, mbstate_t *__restrict);
size_t wcrtomb(char *__restrict, wchar_t, mbstate_t *__restrict);
size_t mbsrtowcs(wchar_t *__restrict, const char **__restrict, size_t, mbstate_t *__restrict);
size_t wcsrtombs(char *__restrict, const wchar_t **__restrict, size_t, mbstate_t *__restrict);

#define __NO_WIDE_TEXT \
  __UNAVAILABLE("the device C library has no wide input, output or parsing; use %ls, or convert with wcstombs()")
int wprintf(const wchar_t *, ...) __NO_WIDE_TEXT;
int fwprintf(__FILE *, const wchar_t *, ...) __NO_WIDE_TEXT;
int swprintf(wchar_t *, size_t, const wchar_t *, ...) __NO_WIDE_TEXT;
int vwprintf(const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
int vfwprintf(__FILE *, const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
int vswprintf(wchar_t *, size_t, const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
int wscanf(const wchar_t *, ...) __NO_WIDE_TEXT;
int fwscanf(__FILE *, const wchar_t *, ...) __NO_WIDE_TEXT;
int swscanf(const wchar_t *, const wchar_t *, ...) __NO_WIDE_TEXT;
int vwscanf(const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
int vfwscanf(__FILE *, const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
int vswscanf(const wchar_t *, const wchar_t *, __gnuc_va_list) __NO_WIDE_TEXT;
wint_t fgetwc(__FILE *) __NO_WIDE_TEXT;
wint_t getwc(__FILE *) __NO_WIDE_TEXT;
wint_t getwchar(void) __NO_WIDE_TEXT;
wint_t ungetwc(wint_t, __FILE *) __NO_WIDE_TEXT;
wchar_t *fgetws(wchar_t *, int, __FILE *) __NO_WIDE_TEXT;
wint_t fputwc(wchar_t, __FILE *) __NO_WIDE_TEXT;
wint_t putwc(wchar_t, __FILE *) __NO_WIDE_TEXT;
wint_t putwchar(wchar_t) __NO_WIDE_TEXT;
int fputws(const wchar_t *, __FILE *) __NO_WIDE_TEXT;
int fwide(__FILE *, int) __NO_WIDE_TEXT;
size_t wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *) __NO_WIDE_TEXT;
long wcstol(const wchar_t *, wchar_t **, int) __NO_WIDE_TEXT;
unsigned long wcstoul(const wchar_t *, wchar_t **, int) __NO_WIDE_TEXT;
long long wcstoll(const wchar_t *, wchar_t **, int) __NO_WIDE_TEXT;
unsigned long long wcstoull(const wchar_t *, wchar_t **, int) __NO_WIDE_TEXT;
float wcstof(const wchar_t *, wchar_t **) __NO_WIDE_TEXT;
double wcstod(const wchar_t *, wchar_t **) __NO_WIDE_TEXT;
long double wcstold(const wchar_t *, wchar_t **) __NO_WIDE_TEXT;

__END_DECLS
