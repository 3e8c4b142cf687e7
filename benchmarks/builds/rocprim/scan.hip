#include "common.h"

#include <rocprim/rocprim.hpp>

template <class T> static bool agrees() {
    std::vector<T> values = sample<T>();
    DeviceArray<T> input(values), sums(COUNT);
    with_storage([&](void *storage, size_t &size) { return rocprim::inclusive_scan(storage, size, input.data, sums.data, COUNT); });
    std::partial_sum(values.begin(), values.end(), values.begin());
    return sums.read() == values;
}

bool check_scan() {
    return agrees<int>() && agrees<float>() && agrees<long long>() && agrees<double>();
}
