#include "common.h"

#include <rocprim/rocprim.hpp>

template <class T> static bool agrees() {
    std::vector<T> values = sample<T>();
    DeviceArray<T> input(values), sum(1);
    with_storage([&](void *storage, size_t &size) { return rocprim::reduce(storage, size, input.data, sum.data, COUNT); });
    return sum.read()[0] == std::accumulate(values.begin(), values.end(), T());
}

bool check_reduce() {
    return agrees<int>() && agrees<float>() && agrees<long long>() && agrees<double>();
}
