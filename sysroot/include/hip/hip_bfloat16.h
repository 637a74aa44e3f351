// HIP's older name for the type of hip_bf16.h.
#pragma once

#include "hip_bf16.h"

#ifdef __cplusplus
typedef __hip_bfloat16 hip_bfloat16;
#endif
