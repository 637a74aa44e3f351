// What HIP has under this name is in hip_runtime_api.h.
#include "hip_runtime_api.h"
