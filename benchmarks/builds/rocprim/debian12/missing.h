// HIP 5.2's headers call these, and clang 22 no longer declares them.
#include <hip/hip_runtime.h>

typedef _Float16 half_pair __attribute__((ext_vector_type(2)));

__device__ inline _Float16 __llvm_amdgcn_rcp_f16(_Float16 x) { return 1 / x; }
__host__ __device__ inline half_pair __llvm_amdgcn_rcp_2f16(half_pair x) { return 1 / x; }
