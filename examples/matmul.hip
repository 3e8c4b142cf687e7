// A tiled product of two square matrices, with a bug and a bank conflict for docs/tuning.md to find.
// The first lines stand in for <hip/hip_runtime.h>, so that clang alone can compile it.

#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __syncthreads()                                    \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")

constexpr int TILE = 32;

extern "C" __global__ void matmul(int n, const float *a, const float *b, float *c) {
    __shared__ float rows[TILE][TILE];
    __shared__ float columns[TILE][TILE];
    int x = __builtin_amdgcn_workitem_id_x();
    int y = __builtin_amdgcn_workitem_id_y();
    int column = __builtin_amdgcn_workgroup_id_x() * TILE + x;
    int row = __builtin_amdgcn_workgroup_id_y() * TILE + y;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        rows[y][x] = a[row * n + t + x];
        columns[x][y] = b[t + y * n + column];
        __syncthreads();
#pragma unroll 4
        for (int k = 0; k < TILE; k++) {
            sum += rows[y][k] * columns[x][k];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}
