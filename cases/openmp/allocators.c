// Allocators that a region makes keep to their pools and fallbacks.
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

#pragma omp requires dynamic_allocators

int main(void) {
  int failed = 0;
#define EXPECT(condition) (failed = failed || (condition) ? failed : __LINE__)
#pragma omp target map(failed)
  {
    omp_alloctrait_t small[] = {{omp_atk_pool_size, 100}, {omp_atk_fallback, omp_atv_null_fb}, {omp_atk_alignment, 256}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, small);
    char *first = omp_calloc(6, 10, pool);
    EXPECT(first && (uintptr_t)first % 256 == 0 && first[59] == 0 && !omp_alloc(60, pool));
    first[3] = 9;
    first = omp_realloc(first, 30, omp_null_allocator, omp_null_allocator);
    EXPECT(first && first[3] == 9 && (uintptr_t)first % 256 == 0);

    omp_alloctrait_t chained[] = {{omp_atk_pool_size, 1}, {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, pool}};
    omp_set_default_allocator(omp_init_allocator(omp_default_mem_space, 3, chained));
    void *second = omp_alloc(70, omp_null_allocator);
    EXPECT(second && !omp_alloc(2, omp_null_allocator));
    omp_free(first, pool), omp_free(second, omp_null_allocator);
    omp_destroy_allocator(omp_get_default_allocator()), omp_destroy_allocator(pool);

    omp_alloctrait_t odd = {omp_atk_alignment, 24};
    EXPECT(omp_init_allocator(omp_default_mem_space, 1, &odd) == omp_null_allocator);
  }
  failed ? printf("line %d\n", failed) : puts("ok");
}
