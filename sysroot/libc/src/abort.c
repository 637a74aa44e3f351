// Abnormal ends. Each finishes with a trap, so that the device can say where the program was.
#include "host.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

void __ptxkit_fail(const char *const *pieces, int count) {
  WITH_HOST {
#pragma nounroll
    for (int i = 0; i < count; i++) {
      send_string(pieces[i]);
      post(OP_RAW_WRITE, STDERR_FILENO);
    }
    send_string("\n");
    post(OP_RAW_WRITE, STDERR_FILENO);
    post(OP_ABORT, 0);
  }
  __builtin_trap();
}

API void abort(void) {
  WITH_HOST post(OP_ABORT, 0);
  __builtin_trap();
}

API void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  char digits[11] = {}, *first = digits + 10;
  do *--first = '0' + line % 10;
  while (line /= 10);
  FAIL(file, ":", first, ": ", function, ": Assertion `", condition, "' failed.");
}
