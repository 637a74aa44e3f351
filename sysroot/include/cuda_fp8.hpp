// cuda_fp8.h has the definitions that programs include this for.
#include "cuda_fp8.h"
