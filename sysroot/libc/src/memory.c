// The functions on arrays of bytes. They go by words where the addresses allow it, since PTX has no unaligned access.
#include "private.h"

#include <string.h>

// Copies as many whole units as there are, if both addresses are aligned for them.
#define COPY_UP(Unit)                                                                              \
  if (((u64)to | (u64)from) % sizeof(Unit) == 0)                                                   \
    for (; count >= sizeof(Unit); count -= sizeof(Unit), to += sizeof(Unit), from += sizeof(Unit)) \
  *(Unit *)to = *(const Unit *)from

#define COPY_DOWN(Unit)                                              \
  if (((u64)(to + count) | (u64)(from + count)) % sizeof(Unit) == 0) \
    for (; count >= sizeof(Unit); count -= sizeof(Unit))             \
  ((Unit *)(to + count))[-1] = ((const Unit *)(from + count))[-1]

typedef u64 Pair __attribute__((vector_size(16)));

INLINE void copy_up(char *to, const char *from, size_t count) {
  COPY_UP(Pair);
  COPY_UP(u64);
  COPY_UP(unsigned);
  COPY_UP(char);
}

OUT_OF_LINE static void move(char *to, const char *from, size_t count) {
  if ((u64)to - (u64)from >= count) {
    copy_up(to, from, count);
    return;
  }
  COPY_DOWN(u64);
  COPY_DOWN(unsigned);
  COPY_DOWN(char);
}

INLINE void fill(char *to, unsigned char byte, size_t count) {
  u64 word = byte * 0x0101010101010101;
  for (; count && (u64)to % sizeof(Pair); count--) *to++ = byte;
  for (; count >= sizeof(Pair); count -= sizeof(Pair), to += sizeof(Pair)) *(Pair *)to = (Pair){word, word};
  for (; count; count--) *to++ = byte;
}

INLINE int compare(const unsigned char *a, const unsigned char *b, size_t count) {
  size_t i = 0;
  if (((u64)a | (u64)b) % 8 == 0) {
    while (count - i >= 8 && *(const u64 *)(a + i) == *(const u64 *)(b + i)) i += 8;
  }
  while (i < count && a[i] == b[i]) i++;
  return i < count ? a[i] - b[i] : 0;
}

API void *memcpy(void *to, const void *from, size_t count) { return copy_up(to, from, count), to; }
API void *mempcpy(void *to, const void *from, size_t count) { return move(to, from, count), (char *)to + count; }
API void *memmove(void *to, const void *from, size_t count) { return move(to, from, count), to; }
API void bcopy(const void *from, void *to, size_t count) { move(to, from, count); }
API void *memset(void *to, int byte, size_t count) { return fill(to, byte, count), to; }
API void bzero(void *to, size_t count) { fill(to, 0, count); }
API void explicit_bzero(void *to, size_t count) { fill(to, 0, count); }
API int memcmp(const void *a, const void *b, size_t count) { return compare(a, b, count); }
API int bcmp(const void *a, const void *b, size_t count) { return compare(a, b, count); }

API void *memchr(const void *bytes, int byte, size_t count) {
  for (const char *next = bytes; count; count--, next++) {
    if (*next == (char)byte) return (void *)next;
  }
  return NULL;
}

API void *memrchr(const void *bytes, int byte, size_t count) {
  while (count--) {
    if (((const char *)bytes)[count] == (char)byte) return (char *)bytes + count;
  }
  return NULL;
}

API void *memccpy(void *to, const void *from, int byte, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if ((((char *)to)[i] = ((const char *)from)[i]) == (char)byte) return (char *)to + i + 1;
  }
  return NULL;
}

API void *memmem(const void *bytes, size_t count, const void *wanted, size_t length) {
  for (size_t i = 0; i + length <= count; i++) {
    if (!compare((const unsigned char *)bytes + i, wanted, length)) return (char *)bytes + i;
  }
  return NULL;
}
