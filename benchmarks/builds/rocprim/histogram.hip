#include "common.h"

#include <rocprim/rocprim.hpp>

template <class T> static bool agrees() {
    std::vector<T> values = sample<T>();
    DeviceArray<T> input(values);
    DeviceArray<unsigned> counts(16);
    with_storage([&](void *storage, size_t &size) {
        return rocprim::histogram_even(storage, size, input.data, COUNT, counts.data, 17, T(0), T(256));
    });
    std::vector<unsigned> expected(16);
    for (T value : values) expected[size_t(value) / 16]++;
    return counts.read() == expected;
}

bool check_histogram() {
    return agrees<int>() && agrees<float>() && agrees<long long>() && agrees<double>();
}
