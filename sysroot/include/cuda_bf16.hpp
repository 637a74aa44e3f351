// cuda_bf16.h has the definitions that programs include this for.
#include "cuda_bf16.h"
