// OpenMP's allocators, which LLVM 19's device runtime lacks. Each of them takes from the driver's heap.

void *malloc(size_t);
void free(void *);

enum { MALLOC_ALIGNMENT = 16 };

// What `malloc` returned is kept just below the block.
void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t allocator) {
  size_t padded;
  if (alignment < MALLOC_ALIGNMENT) alignment = MALLOC_ALIGNMENT;
  if (size == 0 || __builtin_add_overflow(size, alignment, &padded)) return NULL;
  char *whole = malloc(padded);
  if (!whole) return NULL;
  void **block = (void **)(whole + alignment - (uintptr_t)whole % alignment);
  block[-1] = whole;
  return block;
}

void omp_free(void *block, uintptr_t allocator) {
  if (block) free(((void **)block)[-1]);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, uintptr_t allocator) {
  if (__builtin_mul_overflow(count, size, &size)) return NULL;
  void *block = omp_aligned_alloc(alignment, size, allocator);
  return block ? memset(block, 0, size) : NULL;
}

void *omp_alloc(size_t size, uintptr_t allocator) { return omp_aligned_alloc(0, size, allocator); }
void *omp_calloc(size_t count, size_t size, uintptr_t allocator) {
  return omp_aligned_calloc(0, count, size, allocator);
}

// For the `allocate` directive and clause.
void *__kmpc_alloc(int thread, size_t size, uintptr_t allocator) { return omp_alloc(size, allocator); }
void *__kmpc_aligned_alloc(int thread, size_t alignment, size_t size, uintptr_t allocator) {
  return omp_aligned_alloc(alignment, size, allocator);
}
void __kmpc_free(int thread, void *block, uintptr_t allocator) { omp_free(block, allocator); }
