// Counts scores by grade. It needs no HIP headers, only ROCm's device library for printf; see docs/front-ends.md.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

extern "C" __device__ int printf(const char *, ...);

__constant__ int limits[4] = {90, 75, 50, 0};

__device__ void synchronise() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <class T, int N, class Test> __device__ int firstThat(const T (&values)[N], Test test) {
  int index = 0;
  for (const T &value : values) {
    if (test(value)) break;
    index++;
  }
  return index;
}

extern "C" __global__ void histogram(const int *scores, int count) {
  __shared__ int totals[4];
  int item = __builtin_amdgcn_workitem_id_x();
  if (item < 4) totals[item] = 0;
  synchronise();
  if (item < count) {
    int grade = firstThat(limits, [&](int limit) { return scores[item] >= limit; });
    if (grade == 4) __builtin_trap();
    __atomic_fetch_add(&totals[grade], 1, __ATOMIC_RELAXED);
  }
  synchronise();
  if (item < 4) printf("%s %c: %d (%.1f%%)\n", "grade", 'A' + item, totals[item], 100.0 * totals[item] / count);
}
