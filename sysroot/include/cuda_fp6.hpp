// cuda_fp6.h has the definitions that programs include this for.
#include "cuda_fp6.h"
