#error "ptxkit cannot share memory with VDPAU. Build against a CUDA toolkit with --cuda-path=DIR, to run on a GPU."
