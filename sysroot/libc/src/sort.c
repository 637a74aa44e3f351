// Sorting and searching. The sort is a stable merge, so equal items end up in the order that glibc gives them.
#include "private.h"

#include <stdlib.h>
#include <string.h>

// Up to here insertion is as quick as merging, and needs no memory.
#define SHORT_RUN 6

typedef struct {
  size_t size;
  // One of the two is null. PTX does not let a function be called as another type.
  int (*plain)(const void *, const void *);
  int (*with_context)(const void *, const void *, void *);
  void *context;
} Order;

INLINE bool is_after(Order order, const char *a, const char *b) {
  return (order.plain ? order.plain(a, b) : order.with_context(a, b, order.context)) > 0;
}

#define EACH_UNIT(Unit, action) \
  _Pragma("nounroll") for (Unit *x = (Unit *)a, *y = (Unit *)b; (char *)x != a + size; x++, y++) { action; }
#define BY_LARGEST_UNIT(action)                                 \
  u64 alignments = (u64)a | (u64)b | size;                      \
  if (alignments % 8 == 0) { EACH_UNIT(u64, action) }           \
  else if (alignments % 4 == 0) { EACH_UNIT(unsigned, action) } \
  else { EACH_UNIT(char, action) }

INLINE void copy(char *a, char *b, size_t size) { BY_LARGEST_UNIT(*x = *y) }
INLINE void swap(char *a, char *b, size_t size) { BY_LARGEST_UNIT(__auto_type kept = *x; *x = *y; *y = kept) }

// With a gap of 1 this is the whole of an insertion sort.
static void insert(Order order, char *items, size_t count, size_t gap) {
  size_t step = gap * order.size;
  for (char *next = items + step; next < items + count * order.size; next += order.size) {
    for (char *item = next; item >= items + step && is_after(order, item - step, item); item -= step) {
      swap(item - step, item, order.size);
    }
  }
}

// Merges the run that ends at `middle` with the one that starts there, from the back. `spare` has room for the second.
INLINE void merge(Order order, char *start, char *middle, char *end, char *spare) {
  size_t size = order.size;
  char *left = middle, *right = spare + (end - middle);
  copy(spare, middle, end - middle);
  while (right != spare) {
    bool is_from_left = left != start && is_after(order, left - size, right - size);
    copy(end -= size, is_from_left ? (left -= size) : (right -= size), size);
  }
}

OUT_OF_LINE static void sort(Order order, char *items, size_t count) {
  size_t size = order.size;
  char *spare = count > SHORT_RUN ? __ptxkit_driver_malloc(count / 2 * size) : NULL;
  if (!spare) {
    // Shell's sort, for when the heap is full.
    for (size_t gap = count > SHORT_RUN ? count / 3 : 0; gap > 1; gap = gap * 5 / 11) insert(order, items, count, gap);
    insert(order, items, count, 1);
    return;
  }
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t first = 0; first + run < count; first += 2 * run) {
      merge(order, items + first * size, items + (first + run) * size, items + smaller(first + 2 * run, count) * size,
            spare);
    }
  }
  __ptxkit_driver_free(spare);
}

API void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  sort((Order){size, .plain = compare}, items, count);
}

API void qsort_r(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *),
                 void *context) {
  sort((Order){size, .with_context = compare, context}, items, count);
}

API void *bsearch(const void *key, const void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *item = (char *)items + middle * size;
    int side = compare(key, item);
    if (!side) return item;
    if (side < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}
