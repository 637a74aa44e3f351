// Programs include this for threadIdx and its like, which every CUDA source already has.
#include "cuda_runtime.h"
