#include "common.h"

#include <rocprim/rocprim.hpp>

template <class T> static bool agrees() {
    std::vector<T> values = sample<T>();
    DeviceArray<T> input(values), sorted(COUNT);
    with_storage([&](void *storage, size_t &size) { return rocprim::radix_sort_keys(storage, size, input.data, sorted.data, COUNT); });
    std::sort(values.begin(), values.end());
    return sorted.read() == values;
}

bool check_radix_sort() {
    return agrees<int>() && agrees<float>() && agrees<long long>() && agrees<double>();
}
