#error "ptxkit does not have NVIDIA's NVML. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
