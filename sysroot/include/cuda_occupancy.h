// Thrust includes this and uses nothing of it. The stand-alone calculator (cudaOccMaxActiveBlocksPerMultiprocessor and
// its like) is absent; the runtime's cudaOccupancy functions are here.
#include "cuda_runtime_api.h"
