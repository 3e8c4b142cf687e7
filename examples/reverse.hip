// Reverses each block's part of an array, through LDS. docs/start-hip.md builds and runs it.
// The first lines stand in for <hip/hip_runtime.h>, so that clang alone can compile it.

#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

static __attribute__((device)) void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

extern "C" __global__ void reverse(int *data) {
    __shared__ int tile[1024];
    int size = __builtin_amdgcn_workgroup_size_x();
    int thread = __builtin_amdgcn_workitem_id_x();
    int *part = data + __builtin_amdgcn_workgroup_id_x() * size;
    tile[thread] = part[thread];
#ifndef FORGET_BARRIER
    __syncthreads();
#endif
    part[thread] = tile[size - 1 - thread];
}
