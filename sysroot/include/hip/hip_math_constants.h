// Named constants. Those that end in _F are floats, and the others doubles.
#include <ptxkit/hip/generated/constants.h>
