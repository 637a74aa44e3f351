// The device's end of the mailbox. Host memory is only loaded and stored, since PCIe may have no atomics.
#include "host.h"

extern Mailbox *__ptxkit_host;
Lock __ptxkit_host_lock;

// The device's own counts, which spare it from reading host memory.
static u64 written, writable_until;
static u64 taken, published_taken, readable_until, reply_end;

INLINE void publish(void) {
  __nvvm_membar_sys();
  __ptxkit_host->requests.written = written;
}

OUT_OF_LINE static void wait_for_room(void) {
  publish();
  u64 limit;
  while ((limit = __ptxkit_host->requests.taken + REQUEST_WORDS) == written) relax(1024);
  __nvvm_membar_sys();
  writable_until = limit;
}

INLINE void put(u64 word) {
  if (written == writable_until) wait_for_room();
  __ptxkit_host->request_words[written++ % REQUEST_WORDS] = word;
}

OUT_OF_LINE static void wait_for_reply(void) {
  if (taken - published_taken >= REPLY_WORDS / 2) {
    __nvvm_membar_sys();
    __ptxkit_host->replies.taken = published_taken = taken;
  }
  u64 limit;
  while ((limit = __ptxkit_host->replies.written) == taken) relax(64);
  __nvvm_membar_sys();
  readable_until = limit;
}

INLINE u64 get(void) {
  if (taken == readable_until) wait_for_reply();
  return __ptxkit_host->reply_words[taken++ % REPLY_WORDS];
}

INLINE u64 ending(int tag, Operation operation, int subject) { return tag | operation << 8 | (u64)subject << 32; }

void send_number(u64 value) {
  put(TAG_NUMBER);
  put(value);
}

OUT_OF_LINE void send_bytes(const void *source, size_t length) {
  const unsigned char *next = source;
  put(TAG_BYTES | length << 8);
  for (size_t count; length; next += count, length -= count) {
    u64 word = 0;
    count = smaller(length, 8);
    if (count == 8 && (u64)next % 8 == 0) {
      word = *(const u64 *)next;
    } else {
#pragma nounroll
      for (const unsigned char *byte = next + count; byte != next;) word = word << 8 | *--byte;
    }
    put(word);
  }
}

void send_string(const char *text) { send_bytes(text, length_of(text)); }

void post(Operation operation, int subject) {
  put(ending(TAG_POST, operation, subject));
  publish();
}

OUT_OF_LINE long call(Operation operation, int subject) {
  put(ending(TAG_CALL, operation, subject));
  publish();
  long result = get();
  u64 summary = get();
  if ((uint16_t)summary) errno = (uint16_t)summary;
  reply_end = taken + (summary >> 16);
  return result;
}

bool has_extras(void) { return taken != reply_end; }

u64 receive_number(void) { return get(); }

void receive_into(void *destination, size_t length) {
  unsigned char *next = destination;
  for (size_t count; length; next += count, length -= count) {
    u64 word = get();
    count = smaller(length, 8);
    if (count == 8 && (u64)next % 8 == 0) {
      *(u64 *)next = word;
    } else {
#pragma nounroll
      for (unsigned char *byte = next; byte != next + count; word >>= 8) *byte++ = word;
    }
  }
}

long ask(Operation operation, int subject) {
  long result;
  WITH_HOST result = call(operation, subject);
  return result;
}
