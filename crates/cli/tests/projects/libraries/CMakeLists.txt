cmake_minimum_required(VERSION 3.20)
project(libraries LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12.9 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(CMAKE_CUDA_ARCHITECTURES 70 80 100a 120)

# Every library that CMake's module looked for, and the targets that it makes without looking.
get_cmake_property(variables CACHE_VARIABLES)
list(FILTER variables INCLUDE REGEX "^CUDA_.*_LIBRARY$")
list(TRANSFORM variables REPLACE "^CUDA_(.*)_LIBRARY$" "CUDA::\\1" OUTPUT_VARIABLE targets)
list(APPEND targets CUDA::toolkit CUDA::nvtx3 CUDA::cudadevrt)
add_executable(names_them_all names_only.cpp)
target_link_libraries(names_them_all PRIVATE ${targets})

add_executable(calls_cublas EXCLUDE_FROM_ALL calls_cublas.cpp)
target_link_libraries(calls_cublas PRIVATE CUDA::cublas)

add_executable(threads threads.cu)
set_target_properties(threads PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(threads PRIVATE -Xcompiler=-fopenmp)
target_link_libraries(threads PRIVATE OpenMP::OpenMP_CXX CUDA::cudadevrt)
