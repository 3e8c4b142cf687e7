# A program that uses rocPRIM's device-wide algorithms, one kind in each source.
cmake_minimum_required(VERSION 3.21)
project(primitives LANGUAGES HIP)

add_executable(primitives main.hip reduce.hip scan.hip select.hip radix_sort.hip merge_sort.hip histogram.hip)
set_target_properties(primitives PROPERTIES HIP_STANDARD 17)
