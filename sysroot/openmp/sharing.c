// Local variables that other threads may use, and so cannot be on the stack.

// clang calls these for each local whose address is taken. The link leaves only the calls for sizes that are not constant,
// and adds some for the variables whose addresses really get away.
void *__kmpc_alloc_shared(size_t size) { return needed_memory(size); }
void __kmpc_free_shared(void *block, size_t size) { free(block); }

// For a variable of a generic kernel that is too large for the team's shared memory. Only the main thread uses it.
void *__ptxkit_alloc_for_main_thread(size_t size) { return is_main_thread() ? needed_memory(size) : NULL; }

extern char __attribute__((address_space(3), aligned(16))) __ptxkit_dynamic_shared[];

INLINE void *__kmpc_get_dynamic_shared(void) { return (void *)__ptxkit_dynamic_shared; }
INLINE void *llvm_omp_get_dynamic_shared(void) { return __kmpc_get_dynamic_shared(); }
INLINE void *llvm_omp_target_dynamic_shared_alloc(void) { return __kmpc_get_dynamic_shared(); }
