cmake_minimum_required(VERSION 3.18)
project(offload C CXX)
find_package(OpenMP REQUIRED)
# On Debian this needs the folder that the compiler names for its target.
find_library(MATH m REQUIRED)

add_library(squares STATIC squares.c)
target_link_libraries(squares PRIVATE OpenMP::OpenMP_C ${MATH})

add_executable(offload main.cpp)
target_link_libraries(offload PRIVATE squares OpenMP::OpenMP_CXX)
