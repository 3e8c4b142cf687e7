cmake_minimum_required(VERSION 3.16)
project(scale CXX)
enable_testing()

set(GPU gfx1030 CACHE STRING "The processor to build for")

add_executable(scale scale.cpp)
target_compile_options(scale PRIVATE -x hip --offload-arch=${GPU} -O2 -gline-tables-only)
target_link_libraries(scale PRIVATE amdhip64)

add_test(NAME scale COMMAND scale)
add_test(NAME scale-unordered COMMAND scale --forget-the-event)
