#error "ptxkit does not have NVIDIA's cuDNN. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
