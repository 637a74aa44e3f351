// The scanf family. The host reads, and says what to store through which argument.
#include "stream.h"

#include <stdlib.h>
#include <string.h>

// A string for %ms, kept until the program's malloc may be called.
typedef struct Pending {
  struct Pending *earlier;
  void **destination;
  size_t length;
  char bytes[];
} Pending;

INLINE void *pointer_at(va_list list, u64 index) {
  for (; index; index--) va_arg(list, void *);
  return va_arg(list, void *);
}

// Says whether there was memory for it.
static bool receive_pending(Pending **latest, void **destination) {
  size_t length = receive_number();
  Pending *pending = __ptxkit_driver_malloc(sizeof *pending + length);
  if (!pending) {
    for (size_t dropped = 0; dropped < length; dropped += 8) receive_number();
    return false;
  }
  *pending = (Pending){*latest, destination, length};
  receive_into(pending->bytes, length);
  *latest = pending;
  return true;
}

// Reads the stream if there is one, and else the text.
OUT_OF_LINE static int scan(FILE *stream, const char *text, const char *format, va_list list) {
  int result;
  Pending *pending = NULL;
  bool had_memory = true;
  WITH_HOST {
    int descriptor = stream ? synchronized(stream) : 0;
    send_string(format);
    if (!stream) send_string(text);
    result = call(stream ? OP_SCAN : OP_SCAN_TEXT, descriptor);
    while (has_extras()) {
      u64 target = receive_number();
      void *destination = pointer_at(list, target >> 1);
      if (target & 1) had_memory &= receive_pending(&pending, destination);
      else receive_bytes(destination);
    }
  }
  for (Pending *earlier; pending; pending = earlier) {
    if ((*pending->destination = malloc(pending->length)))
      memcpy(*pending->destination, pending->bytes, pending->length);
    else had_memory = false;
    earlier = pending->earlier;
    __ptxkit_driver_free(pending);
  }
  return had_memory ? result : failure(ENOMEM);
}

INLINE int scan_stream(const char *function, FILE *stream, const char *format, va_list list) {
  check_stream(stream, function);
  return scan(stream, NULL, format, list);
}

API int vscanf(const char *format, va_list list) { return scan_stream(__func__, stdin, format, list); }
API int vfscanf(FILE *stream, const char *format, va_list list) { return scan_stream(__func__, stream, format, list); }
API int vsscanf(const char *text, const char *format, va_list list) { return scan(NULL, text, format, list); }

API int scanf(const char *format, ...) { FORWARD_ARGUMENTS(format, scan_stream(__func__, stdin, format, list)); }
API int fscanf(FILE *stream, const char *format, ...) {
  FORWARD_ARGUMENTS(format, scan_stream(__func__, stream, format, list));
}
API int sscanf(const char *text, const char *format, ...) { FORWARD_ARGUMENTS(format, scan(NULL, text, format, list)); }
