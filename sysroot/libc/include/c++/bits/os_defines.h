// Stands in for the header in which libstdc++ describes glibc.
#pragma once
#include <features.h>

#if __cplusplus >= 201402L
#undef _GLIBCXX_HAVE_GETS
#endif

// A libstdc++ that was built on a glibc older than 2.23, as conda's is, would look for functions of these names.
#define _GLIBCXX_NO_OBSOLETE_ISINF_ISNAN_DYNAMIC 1

// Types of glibc's that declarations in the headers mention.
typedef struct __ptxkit_locale *__locale_t;
enum {
  _ISupper = 1, _ISlower = 2, _ISalpha = 4, _ISdigit = 8, _ISxdigit = 16, _ISspace = 32,
  _ISprint = 64, _IScntrl = 128, _ISpunct = 256, _ISblank = 512
};
