// The later name of the header for CUDA's qualifiers.
#include "../host_defines.h"
