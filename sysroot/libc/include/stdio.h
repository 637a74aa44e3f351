#pragma once
#include <bits/seek.h>
#include <bits/types.h>

__BEGIN_DECLS

typedef __FILE FILE;
typedef struct { long __offset; } fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FOPEN_MAX 1024
#define FILENAME_MAX 4096
#define L_tmpnam 20
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
FILE *fopen(const char *__restrict, const char *__restrict);
FILE *freopen(const char *__restrict, const char *__restrict, FILE *__restrict);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *__restrict, char *__restrict);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);

int printf(const char *__restrict, ...) __FORMAT(__printf__, 1, 2);
int fprintf(FILE *__restrict, const char *__restrict, ...) __FORMAT(__printf__, 2, 3);
int sprintf(char *__restrict, const char *__restrict, ...) __FORMAT(__printf__, 2, 3);
int vprintf(const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 1, 0);
int vfprintf(FILE *__restrict, const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 2, 0);
int vsprintf(char *__restrict, const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 2, 0);
int scanf(const char *__restrict, ...) __FORMAT(__scanf__, 1, 2);
int fscanf(FILE *__restrict, const char *__restrict, ...) __FORMAT(__scanf__, 2, 3);
int sscanf(const char *__restrict, const char *__restrict, ...) __FORMAT(__scanf__, 2, 3);

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *__restrict, int, FILE *__restrict);
size_t fread(void *__restrict, size_t, size_t, FILE *__restrict);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *__restrict, FILE *__restrict);
int puts(const char *);
size_t fwrite(const void *__restrict, size_t, size_t, FILE *__restrict);

int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *__restrict, fpos_t *__restrict);
int fsetpos(FILE *, const fpos_t *);
void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

#if defined __cplusplus ? __cplusplus < 201402L : __STDC_VERSION__ < 201112L
char *gets(char *) __attribute__((__deprecated__));
#endif

#ifdef __USE_ISOC99
int snprintf(char *__restrict, size_t, const char *__restrict, ...) __FORMAT(__printf__, 3, 4);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 3, 0);
int vscanf(const char *__restrict, __gnuc_va_list) __FORMAT(__scanf__, 1, 0);
int vfscanf(FILE *__restrict, const char *__restrict, __gnuc_va_list) __FORMAT(__scanf__, 2, 0);
int vsscanf(const char *__restrict, const char *__restrict, __gnuc_va_list) __FORMAT(__scanf__, 2, 0);
#endif

#ifdef __USE_POSIX
typedef __gnuc_va_list va_list;
#define P_tmpdir "/tmp"
FILE *fdopen(int, const char *);
int fileno(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
void setlinebuf(FILE *);
int asprintf(char **__restrict, const char *__restrict, ...) __FORMAT(__printf__, 2, 3);
int vasprintf(char **__restrict, const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 2, 0);
int dprintf(int, const char *__restrict, ...) __FORMAT(__printf__, 2, 3);
int vdprintf(int, const char *__restrict, __gnuc_va_list) __FORMAT(__printf__, 2, 0);
ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
int fputs_unlocked(const char *__restrict, FILE *__restrict);
FILE *popen(const char *, const char *) __UNAVAILABLE("a device program cannot start processes");
#endif

__END_DECLS
