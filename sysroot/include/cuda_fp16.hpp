// cuda_fp16.h has the definitions that programs include this for.
#include "cuda_fp16.h"
