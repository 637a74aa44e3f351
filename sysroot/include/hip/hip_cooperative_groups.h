// Cooperative groups, which HIP names as CUDA does.
#pragma once

#include "hip_runtime.h"

#include <cooperative_groups.h>
