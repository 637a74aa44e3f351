// A stream is a file of the host's, and some bytes that have been read ahead from it. Output is not kept on the
// device, where a fault would lose it.
#pragma once
#include "host.h"

#include <stdio.h>

// A write this long waits for the host, so that its failure shows at once, as it would past a buffer.
#define LONG_WRITE 4096

struct __ptxkit_stream {
  int descriptor;
  bool is_open, can_write;
  // The bytes from `next` to `end` are unread. The host counts them as read until they are given back.
  unsigned char *ahead;
  unsigned next, end;
  // How many to read ahead next time. It grows while they get used.
  unsigned appetite;
};

#define check_stream __ptxkit_check_stream
#define give_back __ptxkit_give_back

// Aborts, in the name of `function`, unless the stream is open.
void check_stream(FILE *, const char *function);
void give_back(FILE *);

// The descriptor, once the host's position in the file is the program's. It needs the lock, and comes before any
// argument is sent.
INLINE int synchronized(FILE *stream) {
  if (stream->end) give_back(stream);
  return stream->descriptor;
}
