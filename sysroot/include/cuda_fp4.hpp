// cuda_fp4.h has the definitions that programs include this for.
#include "cuda_fp4.h"
