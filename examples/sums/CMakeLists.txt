cmake_minimum_required(VERSION 3.20)
project(sums LANGUAGES CXX)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(CMAKE_CUDA_STANDARD 17)

add_library(kernels STATIC sum.cu square.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "70-real;75")
target_compile_options(kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr -Xcompiler=-Wall>)
target_link_libraries(kernels PUBLIC CUDA::cudart_static)

add_executable(sums main.cpp)
target_link_libraries(sums PRIVATE kernels)
set_target_properties(sums PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON CUDA_ARCHITECTURES "70-real;75")

enable_testing()
add_test(NAME sums COMMAND sums)
install(TARGETS sums)
