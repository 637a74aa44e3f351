// __hip_bfloat16 and __hip_bfloat162, whose functions HIP names as CUDA does.
#pragma once

#include "hip_fp16.h"

#include <cuda_bf16.h>
