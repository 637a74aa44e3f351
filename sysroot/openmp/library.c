// OpenMP's device runtime: all that clang 19 to 22 call in device code, and the routines of omp.h. ptxkit compiles this
// file once, to bitcode, and each device link takes what it needs.
//
// Objects name the functions that start with `__ptxkit1_`, so the meaning of each never changes. The link itself adds the
// calls of those that start with `__ptxkit_`.
#include "runtime.h"

#include "c_library.c"
#include "complex.c"

#include "barrier.c"
#include "parallel.c"
#include "sharing.c"
#include "static_loops.c"
#include "dispatch.c"
#include "lastprivate.c"
#include "reduction.c"
#include "tasks.c"
#include "locks.c"
#include "allocators.c"
#include "routines.c"
#include "ompx.c"
#include "stored_objects.c"
