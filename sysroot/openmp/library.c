// What OpenMP device code needs beyond LLVM's device runtime. ptxkit compiles this file once, to bitcode, and links it
// before that runtime, so a function here replaces one of the same name there.
//
// It is linked twice, and each time gives private copies, so nothing here may have a variable of its own.
#include <stddef.h>
#include <stdint.h>

#include "c_library.c"
#include "chunks.c"
#include "complex.c"
#include "dispatch.c"
#include "distribute.c"
#include "lastprivate.c"
#include "locks.c"
#include "memory.c"
#include "team.c"
