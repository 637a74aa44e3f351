// cu++filt's library. Device code has the host's mangled names, so the C++ library's demangler serves.
#ifndef NV_DECODE_H
#define NV_DECODE_H

#include <cxxabi.h>

inline char *__cu_demangle(const char *name, char *buffer, size_t *length, int *status) {
  return abi::__cxa_demangle(name, buffer, length, status);
}

#endif
