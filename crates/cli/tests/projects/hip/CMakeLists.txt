cmake_minimum_required(VERSION 3.25)
project(triple C CXX)

# Otherwise hipcc is the C++ compiler.
if(AS_LANGUAGE)
  enable_language(HIP)
  set_source_files_properties(kernels.cpp PROPERTIES LANGUAGE HIP)
endif()

find_package(hip 6 REQUIRED)
add_executable(triple main.c kernels.cpp)
target_link_libraries(triple hip::device)
