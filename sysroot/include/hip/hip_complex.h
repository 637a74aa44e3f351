// Complex numbers as float2 and double2, for C and C++, on the host and the device.
#pragma once

#include "hip_common.h"

#include <cuComplex.h>

typedef cuFloatComplex hipFloatComplex, hipComplex;
typedef cuDoubleComplex hipDoubleComplex;

#define make_hipComplex make_cuComplex
#define make_hipFloatComplex make_cuFloatComplex
#define make_hipDoubleComplex make_cuDoubleComplex
#define hipComplexDoubleToFloat cuComplexDoubleToFloat
#define hipComplexFloatToDouble cuComplexFloatToDouble
#define hipCreal cuCreal
#define hipCrealf cuCrealf
#define hipCimag cuCimag
#define hipCimagf cuCimagf
#define hipConj cuConj
#define hipConjf cuConjf
#define hipCadd cuCadd
#define hipCaddf cuCaddf
#define hipCsub cuCsub
#define hipCsubf cuCsubf
#define hipCmul cuCmul
#define hipCmulf cuCmulf
#define hipCdiv cuCdiv
#define hipCdivf cuCdivf
#define hipCfma cuCfma
#define hipCfmaf cuCfmaf
#define hipCabs cuCabs
#define hipCabsf cuCabsf

static __inline__ __host__ __device__ double hipCsqabs(hipDoubleComplex __a) { return __a.x * __a.x + __a.y * __a.y; }
static __inline__ __host__ __device__ float hipCsqabsf(hipFloatComplex __a) { return __a.x * __a.x + __a.y * __a.y; }
