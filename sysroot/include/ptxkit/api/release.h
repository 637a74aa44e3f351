// The release of CUDA that these headers present. It is generated from CudaVersion::TOOLKIT.
#define __PTXKIT_CUDA_VERSION 12090
#define __PTXKIT_CUDA_MAJOR 12
#define __PTXKIT_CUDA_MINOR 9
