#error "ptxkit cannot share memory with EGL. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
