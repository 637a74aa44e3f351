#error "ptxkit does not have NVIDIA's PTX compiler library. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
