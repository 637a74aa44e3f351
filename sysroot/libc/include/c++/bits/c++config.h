// Lets the toolchain's libstdc++ headers sit on this C library.
#pragma once
#include_next <bits/c++config.h>

// There is no libstdc++.so with instances of the templates in it.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

// What the host has and the device does not.
#undef _GLIBCXX_HAVE_LINUX_FUTEX
#undef _GLIBCXX_HAVE_POSIX_SEMAPHORE
#undef _GLIBCXX_HAVE_TLS
#undef _GLIBCXX_USE_UCHAR_C8RTOMB_MBRTOC8_CXX20
#undef _GLIBCXX_USE_UCHAR_C8RTOMB_MBRTOC8_FCHAR8_T
#undef _GLIBCXX_USE_C99_INTTYPES_WCHAR_T
#undef _GLIBCXX_USE_C99_INTTYPES_WCHAR_T_TR1
#undef _GLIBCXX_USE_C99_WCHAR
#define _GLIBCXX_USE_C99_WCHAR 0
#undef _GLIBCXX_USE_FLOAT128
#undef _GLIBCXX_USE_PTHREAD_COND_CLOCKWAIT
#undef _GLIBCXX_USE_PTHREAD_MUTEX_CLOCKLOCK
#undef _GLIBCXX_USE_PTHREAD_RWLOCK_CLOCKLOCK
#undef _GLIBCXX_USE_PTHREAD_RWLOCK_T
#undef _GLIBCXX_USE_TBB_PAR_BACKEND
