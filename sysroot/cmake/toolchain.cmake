# Makes ptxkit a project's CUDA compiler and toolkit. The C and C++ compilers stay as they are.
set(CMAKE_CUDA_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/nvcc" CACHE FILEPATH "CUDA compiler")
set(CUDAToolkit_ROOT "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDAToolkit)")
set(CUDA_TOOLKIT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "For find_package(CUDA)")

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
