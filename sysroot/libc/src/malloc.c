// The heap. Each block is an allocation of the driver's that ends with the block's last byte, so the CPU device catches
// an overrun. The checker knows this file by its name, and the size of a header.
#include "private.h"

#include <malloc.h>
#include <string.h>

// It stands just before the block. Its size is the alignment that the driver gives.
typedef struct {
  size_t size;
  // From the start of the driver's allocation to the block.
  unsigned offset;
  unsigned mark;
} Header;

#define IN_USE 0x50747843
#define LARGEST_ALIGNMENT (1ul << 31)

OUT_OF_LINE static void *allocate(size_t alignment, size_t size) {
  if (alignment < sizeof(Header)) alignment = sizeof(Header);
  bool is_possible = size <= PTRDIFF_MAX && alignment <= LARGEST_ALIGNMENT;
  char *start = is_possible ? __ptxkit_driver_malloc(alignment + size) : NULL;
  if (!start) {
    errno = ENOMEM;
    return NULL;
  }
  unsigned offset = alignment - ((u64)start & (alignment - 1));
  Header *header = (Header *)(start + offset) - 1;
  *header = (Header){size, offset, IN_USE};
  return header + 1;
}

INLINE Header *header_of(void *block, const char *function) {
  Header *header = (Header *)block - 1;
  if ((u64)block % sizeof(Header) || header->mark != IN_USE) {
    FAIL(function, ": the pointer is not from malloc, has been freed, or has had the bytes before it overwritten");
  }
  return header;
}

INLINE bool is_power_of_two(size_t n) { return n && !(n & (n - 1)); }

// A product that overflows becomes a size that is refused.
INLINE size_t total_size(size_t count, size_t size) { return __nvvm_mulhi_ull(count, size) ? SIZE_MAX : count * size; }

static void *allocate_aligned(size_t alignment, size_t size) {
  if (is_power_of_two(alignment)) return allocate(alignment, size);
  errno = EINVAL;
  return NULL;
}

API void *malloc(size_t size) { return allocate(1, size); }
API void *aligned_alloc(size_t alignment, size_t size) { return allocate_aligned(alignment, size); }
API void *memalign(size_t alignment, size_t size) { return allocate_aligned(alignment, size); }

API int posix_memalign(void **result, size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void *)) return EINVAL;
  void *block = allocate(alignment, size);
  if (!block) return ENOMEM;
  *result = block;
  return 0;
}

API void *calloc(size_t count, size_t size) {
  void *block = malloc(total_size(count, size));
  return block ? memset(block, 0, count * size) : NULL;
}

API void free(void *block) {
  if (!block) return;
  Header *header = header_of(block, __func__);
  header->mark = 0;
  __ptxkit_driver_free((char *)block - header->offset);
}

API void *realloc(void *block, size_t size) {
  if (!block) return malloc(size);
  size_t old_size = header_of(block, __func__)->size;
  if (size == old_size && size) return block;
  void *moved = size ? malloc(size) : NULL;
  if (moved) memcpy(moved, block, smaller(size, old_size));
  if (moved || !size) free(block);
  return moved;
}

API void *reallocarray(void *block, size_t count, size_t size) { return realloc(block, total_size(count, size)); }
API size_t malloc_usable_size(void *block) { return block ? header_of(block, __func__)->size : 0; }
