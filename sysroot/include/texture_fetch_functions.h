// Every CUDA source already has what programs include this for.
#include "cuda_runtime.h"
