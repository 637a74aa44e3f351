// OpenMP's allocators. Every memory space is the driver's heap.

// A handle below this names one of the predefined allocators, and any other is the address of an Allocator.
enum { FIRST_OWN_ALLOCATOR = 1024, MALLOC_ALIGNMENT = 16 };
// The numbers of omp.h.
enum { ALIGNMENT_TRAIT = 2, POOL_SIZE_TRAIT = 4, FALLBACK_TRAIT, FALLBACK_DATA_TRAIT };
enum { TO_DEFAULT_MEMORY = 11, TO_NULL, TO_ABORT, TO_ALLOCATOR };

typedef struct {
  size_t alignment, pool_size, used;
  uintptr_t fallback, next;
} Allocator;

typedef struct {
  int key;
  uintptr_t value;
} Trait;

// It lies just below each block.
typedef struct {
  void *whole;
  size_t size;
  uintptr_t allocator;
  Allocator *pool;
} Header;

uintptr_t omp_init_allocator(uintptr_t space, int count, const Trait *traits) {
  Allocator made = {1, SIZE_MAX, .fallback = TO_DEFAULT_MEMORY};
  for (const Trait *trait = traits; trait < traits + count; trait++) {
    // `omp_atv_default`
    if (trait->value == UINTPTR_MAX) continue;
    if (trait->key == ALIGNMENT_TRAIT) made.alignment = trait->value;
    if (trait->key == POOL_SIZE_TRAIT) made.pool_size = trait->value;
    if (trait->key == FALLBACK_TRAIT) made.fallback = trait->value;
    if (trait->key == FALLBACK_DATA_TRAIT) made.next = trait->value;
  }
  if (__builtin_popcountl(made.alignment) != 1 || (made.fallback == TO_ALLOCATOR && !made.next)) return 0;
  Allocator *allocator = malloc(sizeof made);
  if (allocator) *allocator = made;
  return (uintptr_t)allocator;
}

void omp_destroy_allocator(uintptr_t handle) {
  if (handle >= FIRST_OWN_ALLOCATOR) free((void *)handle);
}

INLINE void omp_set_default_allocator(uintptr_t handle) { self->controls.allocator = handle; }
INLINE uintptr_t omp_get_default_allocator(void) { return self->controls.allocator; }

static void *take_from(Allocator *pool, size_t alignment, size_t size, uintptr_t handle) {
  size_t padded;
  if (__builtin_add_overflow(size, alignment + sizeof(Header) - MALLOC_ALIGNMENT, &padded)) return NULL;
  bool fits = !pool || (__atomic_add_fetch(&pool->used, size, __ATOMIC_RELAXED) <= pool->pool_size && size <= pool->pool_size);
  char *whole = fits ? malloc(padded) : NULL;
  if (!whole) {
    if (pool) __atomic_sub_fetch(&pool->used, size, __ATOMIC_RELAXED);
    return NULL;
  }
  char *block = whole + sizeof(Header) + -(uintptr_t)(whole + sizeof(Header)) % alignment;
  ((Header *)block)[-1] = (Header){whole, size, handle, pool};
  return block;
}

static void *allocate(size_t alignment, size_t size, uintptr_t handle) {
  if (size == 0) return NULL;
  if (alignment < MALLOC_ALIGNMENT) alignment = MALLOC_ALIGNMENT;
  for (uintptr_t tried = handle;;) {
    Allocator *own = tried >= FIRST_OWN_ALLOCATOR ? (Allocator *)tried : NULL;
    if (own && own->alignment > alignment) alignment = own->alignment;
    void *block = take_from(own && own->pool_size != SIZE_MAX ? own : NULL, alignment, size, handle);
    if (block || !own || own->fallback == TO_NULL) return block;
    if (own->fallback == TO_ABORT) fail("an allocator whose fallback is omp_atv_abort_fb has no room");
    tried = own->fallback == TO_ALLOCATOR ? own->next : DEFAULT_ALLOCATOR;
  }
}

INLINE void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t handle) {
  return allocate(alignment, size, handle ? handle : omp_get_default_allocator());
}

void omp_free(void *block, uintptr_t handle) {
  if (!block) return;
  Header header = ((Header *)block)[-1];
  if (header.pool) __atomic_sub_fetch(&header.pool->used, header.size, __ATOMIC_RELAXED);
  free(header.whole);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, uintptr_t handle) {
  if (__builtin_mul_overflow(count, size, &size)) return NULL;
  void *block = omp_aligned_alloc(alignment, size, handle);
  return block ? memset(block, 0, size) : NULL;
}

INLINE void *omp_alloc(size_t size, uintptr_t handle) { return omp_aligned_alloc(0, size, handle); }
void *omp_calloc(size_t count, size_t size, uintptr_t handle) { return omp_aligned_calloc(0, count, size, handle); }

void *omp_realloc(void *old, size_t size, uintptr_t handle, uintptr_t old_handle) {
  if (!old) return omp_alloc(size, handle);
  Header header = ((Header *)old)[-1];
  void *block = omp_alloc(size, handle ? handle : header.allocator);
  if (block) memcpy(block, old, MIN(size, header.size));
  if (block || size == 0) omp_free(old, old_handle);
  return block;
}

// For the `allocate` directive and clause, `uses_allocators` and `depobj`. The program has no way to test for null.
INLINE void *__kmpc_aligned_alloc(int thread, size_t alignment, size_t size, uintptr_t handle) {
  void *block = omp_aligned_alloc(alignment, size ? size : 1, handle);
  if (!block) fail("the allocator of a variable has no room; LIBOMPTARGET_HEAP_SIZE sets the size of the heap");
  return block;
}

INLINE void *__kmpc_alloc(int thread, size_t size, uintptr_t handle) { return __kmpc_aligned_alloc(thread, 0, size, handle); }
INLINE void __kmpc_free(int thread, void *block, uintptr_t handle) { omp_free(block, handle); }
INLINE void __kmpc_destroy_allocator(int thread, uintptr_t handle) { omp_destroy_allocator(handle); }
INLINE uintptr_t __kmpc_init_allocator(int thread, uintptr_t space, int count, const Trait *traits) {
  return omp_init_allocator(space, count, traits);
}
