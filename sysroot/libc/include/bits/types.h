/* What several headers define. */
#pragma once
#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef __builtin_va_list __gnuc_va_list;
typedef struct __ptxkit_stream __FILE;

#ifdef __USE_POSIX
typedef long ssize_t;
typedef long off_t;
#endif
