// The types of the runtime API, without its functions.
#include "device_types.h"
#include "driver_types.h"
#include "vector_types.h"
