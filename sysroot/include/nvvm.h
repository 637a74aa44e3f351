#error "ptxkit does not have NVIDIA's libNVVM. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
