# Makes ptxkit a project's CUDA and HIP compiler and toolkit. The C and C++ compilers stay as they are, unless
# PTXKIT_OPENMP is on.
set(CMAKE_CUDA_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/nvcc" CACHE FILEPATH "CUDA compiler")
set(CUDAToolkit_ROOT "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDAToolkit)")
set(CUDA_TOOLKIT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDA)")

# HIP's NVIDIA platform, which CMake has from 3.28 on, compiles with nvcc too.
set(CMAKE_HIP_PLATFORM nvidia CACHE STRING "HIP platform")
set(CMAKE_HIP_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/nvcc" CACHE FILEPATH "HIP compiler")
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_HIP_FLAGS_INIT --hipcc)
set(hip_DIR "${CMAKE_CURRENT_LIST_DIR}/lib64/cmake/hip" CACHE PATH "For find_package(hip)")
set(HIP_DIR "${hip_DIR}" CACHE PATH "For find_package(HIP)")

option(PTXKIT_OPENMP "Compile C and C++ with ptxkit, so that OpenMP's target regions run on the device" OFF)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PTXKIT_OPENMP)
if(PTXKIT_OPENMP)
  foreach(_ptxkit_language C CXX)
    set(CMAKE_${_ptxkit_language}_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/ptxkit-cc" CACHE FILEPATH "Compiler")
    # find_package(OpenMP) would look for libraries in the linker's command. ptxkit adds its own to each link that
    # has OpenMP objects.
    set(OpenMP_${_ptxkit_language}_FLAGS -fopenmp CACHE STRING "Flags for OpenMP")
    set(OpenMP_${_ptxkit_language}_LIB_NAMES "" CACHE STRING "Libraries for OpenMP")
  endforeach()
endif()

# ptxkit's runtime is always a shared library. The flags serve try_run and installed programs, and the build's own
# path serves projects that replace the flags.
set(_ptxkit_libraries "${CMAKE_CURRENT_LIST_DIR}/lib64")
# CMake works out the -L by itself, but gets it wrong if the name has a space.
set(_ptxkit_flags "\"-Wl,-rpath,${_ptxkit_libraries}\" \"-L${_ptxkit_libraries}\"")
foreach(_ptxkit_kind EXE SHARED MODULE)
  set(CMAKE_${_ptxkit_kind}_LINKER_FLAGS_INIT "${_ptxkit_flags}")
endforeach()
list(APPEND CMAKE_BUILD_RPATH "${_ptxkit_libraries}")

# CMake's own module has no such target. Launches from kernels need no library here.
if(NOT TARGET CUDA::cudadevrt)
  add_library(CUDA::cudadevrt INTERFACE IMPORTED GLOBAL)
endif()
