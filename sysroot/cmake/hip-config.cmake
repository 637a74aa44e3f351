# What find_package(hip) and find_package(HIP) find in ptxkit's stand-in toolkit.
get_filename_component(hip_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(HIP_ROOT_DIR "${hip_ROOT_DIR}")
set(HIP_PLATFORM nvidia)
set(HIP_COMPILER nvcc)
set(HIP_RUNTIME cuda)
set(HIP_HIPCC_EXECUTABLE "${hip_ROOT_DIR}/bin/hipcc")
set(HIP_HIPCONFIG_EXECUTABLE "${hip_ROOT_DIR}/bin/hipconfig")
foreach(_hip_name hip HIP)
  set(${_hip_name}_VERSION "${${CMAKE_FIND_PACKAGE_NAME}_VERSION}")
  set(${_hip_name}_INCLUDE_DIR "${hip_ROOT_DIR}/include")
  set(${_hip_name}_INCLUDE_DIRS "${hip_ROOT_DIR}/include")
  set(${_hip_name}_LIBRARIES hip::host)
endforeach()

# Kernels need hipcc as the C++ compiler, or CMake's HIP language. So hip::device adds nothing to hip::host.
foreach(_hip_target hip::host hip::device hip::amdhip64)
  if(NOT TARGET ${_hip_target})
    add_library(${_hip_target} INTERFACE IMPORTED)
    set_target_properties(${_hip_target} PROPERTIES
      INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_NVIDIA__
      INTERFACE_INCLUDE_DIRECTORIES "${hip_ROOT_DIR}/include"
      INTERFACE_LINK_LIBRARIES "${hip_ROOT_DIR}/lib64/libcudart.so")
  endif()
endforeach()
