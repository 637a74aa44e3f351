project('libraries', 'cpp', 'cuda', default_options: ['werror=true', 'warning_level=2'])
cuda = dependency('cuda', version: '>=12.9', modules: ['cublas'])
executable('names_only', 'names_only.cpp', dependencies: cuda)
executable('threads', 'threads.cu', cuda_args: '-Xcompiler=-fopenmp', link_args: '-lgomp', dependencies: cuda)
