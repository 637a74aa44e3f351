// clang 19 always includes this, and CUDA 13 no longer has it.
