#pragma once
#include <stdlib.h>

__BEGIN_DECLS

void *memalign(size_t, size_t);
size_t malloc_usable_size(void *);

__END_DECLS
