#pragma once
#include <bits/types.h>

#define __need_wchar_t
#include <stddef.h>

#ifdef __USE_POSIX
#include <alloca.h>
#include <sys/types.h>
#endif

__BEGIN_DECLS

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)1)

void *malloc(size_t) __attribute__((__malloc__, __alloc_size__(1)));
void *calloc(size_t, size_t) __attribute__((__malloc__, __alloc_size__(1, 2)));
void *realloc(void *, size_t) __attribute__((__alloc_size__(2)));
void free(void *);

void abort(void) __NORETURN;
void exit(int) __NORETURN;
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

int atoi(const char *);
long atol(const char *);
double atof(const char *);
long strtol(const char *__restrict, char **__restrict, int);
unsigned long strtoul(const char *__restrict, char **__restrict, int);
double strtod(const char *__restrict, char **__restrict);

int rand(void);
void srand(unsigned);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *__restrict, const char *__restrict, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *__restrict, const char *__restrict, size_t);
size_t wcstombs(char *__restrict, const wchar_t *__restrict, size_t);

#ifdef __USE_ISOC99
typedef struct { long long quot, rem; } lldiv_t;
void _Exit(int) __NORETURN;
long long atoll(const char *);
long long strtoll(const char *__restrict, char **__restrict, int);
unsigned long long strtoull(const char *__restrict, char **__restrict, int);
float strtof(const char *__restrict, char **__restrict);
long double strtold(const char *__restrict, char **__restrict);
long long llabs(long long);
lldiv_t lldiv(long long, long long);
#endif

#ifdef __USE_ISOC11
void *aligned_alloc(size_t, size_t) __attribute__((__malloc__, __alloc_size__(2)));
void quick_exit(int) __NORETURN;
int at_quick_exit(void (*)(void));
#endif

#ifdef __USE_POSIX
int posix_memalign(void **, size_t, size_t);
void *reallocarray(void *, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int mkstemp(char *);
int rand_r(unsigned *);
long random(void);
void srandom(unsigned);
double drand48(void);
long lrand48(void);
long mrand48(void);
void srand48(long);
#endif

#ifdef __USE_GNU
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif

__END_DECLS
