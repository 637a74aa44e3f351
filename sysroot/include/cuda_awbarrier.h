// The __mbarrier functions.
#include "cuda_awbarrier_primitives.h"
