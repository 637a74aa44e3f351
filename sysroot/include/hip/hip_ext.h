#error "hip_ext.h has the extensions for AMD's GPUs, and ptxkit builds HIP only for the NVIDIA platform."
