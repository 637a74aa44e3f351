/* clang would make int64_t `long long` for this target. It is `long` on the host, and programs count on that. */
#pragma once

#undef __INT64_TYPE__
#undef __UINT64_TYPE__
#undef __INT64_C_SUFFIX__
#undef __UINT64_C_SUFFIX__
#undef __INT64_C
#undef __UINT64_C
#define __INT64_TYPE__ long
#define __UINT64_TYPE__ unsigned long
#define __INT64_C_SUFFIX__ L
#define __UINT64_C_SUFFIX__ UL
#define __INT64_C(value) value##L
#define __UINT64_C(value) value##UL

#include_next <stdint.h>
