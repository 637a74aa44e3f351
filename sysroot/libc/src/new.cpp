// The replaceable allocation functions. As the standard requires, each form ends in the plainest of its kind.
#include "private.h"

#include <stdlib.h>

namespace std {
enum class align_val_t : size_t {};
struct nothrow_t {};
extern API const nothrow_t nothrow{};

using new_handler = void (*)();
static new_handler current_handler;
API new_handler get_new_handler() noexcept { return __atomic_load_n(&current_handler, __ATOMIC_ACQUIRE); }
API new_handler set_new_handler(new_handler handler) noexcept {
  return __atomic_exchange_n(&current_handler, handler, __ATOMIC_ACQ_REL);
}
}  // namespace std

using std::align_val_t, std::nothrow_t;

// An alignment of zero stands for malloc's own.
static void *try_to_allocate(size_t size, size_t alignment) {
  for (;;) {
    void *block = alignment ? aligned_alloc(alignment, size) : malloc(size);
    std::new_handler handler = block ? nullptr : std::get_new_handler();
    if (!handler) return block;
    handler();
  }
}

static void *allocate(size_t size, size_t alignment) {
  void *block = try_to_allocate(size, alignment);
  if (!block) FAIL("operator new: the device's heap is full (std::bad_alloc); --heap sets its size");
  return block;
}

API void *operator new(size_t size) { return allocate(size, 0); }
API void *operator new(size_t size, align_val_t alignment) { return allocate(size, size_t(alignment)); }
API void *operator new[](size_t size) { return operator new(size); }
API void *operator new[](size_t size, align_val_t alignment) { return operator new(size, alignment); }

// With no exception to catch, these cannot go through the forms above.
API void *operator new(size_t size, const nothrow_t &) noexcept { return try_to_allocate(size, 0); }
API void *operator new(size_t size, align_val_t alignment, const nothrow_t &) noexcept {
  return try_to_allocate(size, size_t(alignment));
}
API void *operator new[](size_t size, const nothrow_t &tag) noexcept { return operator new(size, tag); }
API void *operator new[](size_t size, align_val_t alignment, const nothrow_t &tag) noexcept {
  return operator new(size, alignment, tag);
}

API void operator delete(void *block) noexcept { free(block); }
API void operator delete(void *block, align_val_t) noexcept { free(block); }
API void operator delete[](void *block) noexcept { operator delete(block); }
API void operator delete[](void *block, align_val_t alignment) noexcept { operator delete(block, alignment); }

#define FORMS_OF(deallocate)                                                                                 \
  API void deallocate(void *block, size_t) noexcept { deallocate(block); }                                   \
  API void deallocate(void *block, const nothrow_t &) noexcept { deallocate(block); }                        \
  API void deallocate(void *block, size_t, align_val_t alignment) noexcept { deallocate(block, alignment); } \
  API void deallocate(void *block, align_val_t alignment, const nothrow_t &) noexcept { deallocate(block, alignment); }
FORMS_OF(operator delete)
FORMS_OF(operator delete[])
