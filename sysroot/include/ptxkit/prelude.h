// Comes before every CUDA source. Its name cannot be hidden by a toolkit on the user's include path.
#include "../cuda_runtime.h"
