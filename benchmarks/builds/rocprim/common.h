#pragma once
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

constexpr size_t COUNT = 5000;

inline void require(hipError_t status) {
    if (status == hipSuccess) return;
    std::printf("HIP failed with %d\n", status);
    std::exit(1);
}

template <class T> struct DeviceArray {
    T *data = nullptr;
    size_t size;

    explicit DeviceArray(size_t size) : size(size) { require(hipMalloc(&data, std::max<size_t>(size, 1) * sizeof(T))); }
    explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
        require(hipMemcpy(data, values.data(), size * sizeof(T), hipMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { require(hipFree(data)); }

    std::vector<T> read() const {
        std::vector<T> values(size);
        require(hipMemcpy(values.data(), data, size * sizeof(T), hipMemcpyDeviceToHost));
        return values;
    }
};

// Small whole numbers, whose sums are exact in every type.
template <class T> std::vector<T> sample() {
    std::vector<T> values(COUNT);
    for (size_t i = 0; i < COUNT; i++) values[i] = T(i * 7919 % 251);
    return values;
}

// Each algorithm is called twice: to learn how much storage it needs, and to run.
template <class Algorithm> void with_storage(Algorithm algorithm) {
    size_t size = 0;
    require(algorithm(nullptr, size));
    DeviceArray<char> storage(size);
    require(algorithm(storage.data, size));
}
