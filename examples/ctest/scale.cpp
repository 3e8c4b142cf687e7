// One stream fills a buffer and another scales it. With --forget-the-event, nothing orders the two.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void fill(float* data) { data[threadIdx.x] = threadIdx.x; }
__global__ void scale(float* data, float factor) { data[threadIdx.x] *= factor; }

#define TRY(call) if ((call) != hipSuccess) return puts("failed: " #call), 2

int main(int argc, char**) {
    float *data, last;
    hipStream_t producer, consumer;
    hipEvent_t filled;
    TRY(hipMalloc(&data, 64 * sizeof(float)));
    TRY(hipMemset(data, 0, 64 * sizeof(float)));
    TRY(hipStreamCreate(&producer));
    TRY(hipStreamCreate(&consumer));
    TRY(hipEventCreate(&filled));

    fill<<<1, 64, 0, producer>>>(data);
    TRY(hipEventRecord(filled, producer));
    if (argc == 1) TRY(hipStreamWaitEvent(consumer, filled, 0));
    scale<<<1, 64, 0, consumer>>>(data, 2);

    TRY(hipMemcpy(&last, data + 63, sizeof last, hipMemcpyDeviceToHost));
    printf("last = %g\n", last);
    return last != 126;
}
