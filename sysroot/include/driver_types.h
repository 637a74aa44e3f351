// The types and constants of the CUDA runtime API. Valid C and C++.
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

// Programs rely on getting both with the runtime's header.
#include <limits.h>
#include <stddef.h>

#include "vector_types.h"

// Calling conventions, which are empty on Linux.
#define CUDARTAPI
#define CUDART_CB

// Each part may use those above it.
#include "ptxkit/api/runtime/core.h"
#include "ptxkit/api/runtime/devices.h"
#include "ptxkit/api/runtime/modules.h"
#include "ptxkit/api/runtime/memory.h"
#include "ptxkit/api/runtime/textures.h"
#include "ptxkit/api/runtime/copies.h"
#include "ptxkit/api/runtime/streams.h"
#include "ptxkit/api/runtime/launches.h"
#include "ptxkit/api/runtime/external.h"
#include "ptxkit/api/runtime/graphs.h"

#endif
