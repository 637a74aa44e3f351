/* Which names beyond ISO C the headers declare. The choice follows glibc's, so that a program may define the same
   names of its own here as on the host. */
#pragma once

#define __PTXKIT_LIBC__ 1

#if defined _GNU_SOURCE || defined __cplusplus
#define __USE_GNU 1
#endif

#if defined __USE_GNU || !defined __STRICT_ANSI__ || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || \
    defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || defined _XOPEN_SOURCE
#define __USE_POSIX 1
#endif

#if defined __USE_POSIX || __STDC_VERSION__ >= 199901L
#define __USE_ISOC99 1
#endif

#if defined __USE_POSIX || __STDC_VERSION__ >= 201112L
#define __USE_ISOC11 1
#endif

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

#define __NORETURN __attribute__((__noreturn__))
#define __FORMAT(kind, format, first) __attribute__((__format__(kind, format, first)))
/* Including a header is harmless. It is the use of such a name that is an error. */
#define __UNAVAILABLE(why) __attribute__((__unavailable__(why)))
