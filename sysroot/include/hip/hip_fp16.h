// Half precision, whose types and functions HIP names as CUDA does.
#pragma once

#include "hip_common.h"

#include <cuda_fp16.h>
#include <ptxkit/hip/generated/fp16_names.h>
