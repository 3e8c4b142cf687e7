# What Debian 12's HIP 5.2 and rocPRIM 5.3 need under clang 22, with or without Wavesmith. It is for waves of 64.
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_CURRENT_LIST_DIR}")
set(libraries /usr/lib/x86_64-linux-gnu/amdgcn/bitcode)
string(JOIN " " CMAKE_HIP_FLAGS_INIT
    -w -mcode-object-version=5 -D__AMDGCN_WAVEFRONT_SIZE=64 --hip-version=5.2.0 --rocm-path=/usr
    --rocm-device-lib-path=${libraries} -Xclang -mlink-builtin-bitcode -Xclang ${libraries}/hip.bc
    -include "\"${CMAKE_CURRENT_LIST_DIR}/missing.h\"")
# CMake 3.25 has no flags of its own for a release build of HIP.
set(CMAKE_HIP_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
