// The older name of one of NVTX's headers.
#include <nvtx3/nvToolsExtCudaRt.h>
