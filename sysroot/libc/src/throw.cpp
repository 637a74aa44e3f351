// Where clang's code or libstdc++'s headers would throw, the program is told what it was and aborts.
#include "private.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

[[noreturn]] OUT_OF_LINE static void refuse(const char *type, const char *what = "") {
  FAIL("a device has no exceptions, so the program ends where it would throw std::", type, *what ? ": " : "", what);
}

extern "C" {
API void __cxa_bad_cast() { refuse("bad_cast"); }
API void __cxa_bad_typeid() { refuse("bad_typeid"); }
API void __cxa_throw_bad_array_new_length() { refuse("bad_array_new_length"); }
}

namespace std {

#define PLAIN(type) API void __throw_##type() { refuse(#type); }
PLAIN(bad_alloc) PLAIN(bad_array_new_length) PLAIN(bad_cast) PLAIN(bad_exception)
PLAIN(bad_function_call) PLAIN(bad_typeid)

#define WITH_TEXT(type) API void __throw_##type(const char *what) { refuse(#type, what); }
WITH_TEXT(logic_error) WITH_TEXT(domain_error) WITH_TEXT(invalid_argument) WITH_TEXT(length_error)
WITH_TEXT(out_of_range) WITH_TEXT(runtime_error) WITH_TEXT(range_error)
WITH_TEXT(overflow_error) WITH_TEXT(underflow_error)

API void __throw_system_error(int number) { refuse("system_error", strerror(number)); }

API void __throw_out_of_range_fmt(const char *format, ...) {
  char what[256];
  va_list list;
  va_start(list, format);
  vsnprintf(what, sizeof what, format, list);
  va_end(list);
  refuse("out_of_range", what);
}

API void __glibcxx_assert_fail(const char *file, int line, const char *function, const char *condition) {
  __assert_fail(condition, file, line, function);
}

// The bases of the exception classes that headers define.
struct exception {
  virtual ~exception();
  virtual const char *what() const;
};
API exception::~exception() = default;
API const char *exception::what() const { return "std::exception"; }

#define DERIVED(type)                  \
  struct type : exception {            \
    ~type() override;                  \
    const char *what() const override; \
  };                                   \
  API type::~type() = default;         \
  API const char *type::what() const { return "std::" #type; }
DERIVED(bad_alloc) DERIVED(bad_cast) DERIVED(bad_typeid) DERIVED(bad_exception) DERIVED(bad_function_call)

}  // namespace std
