#include "common.h"

#include <rocprim/rocprim.hpp>

template <class T> static bool agrees() {
    std::vector<T> values = sample<T>();
    DeviceArray<T> input(values), chosen(COUNT);
    DeviceArray<size_t> count(1);
    auto is_small = [](T value) { return value < 100; };
    with_storage([&](void *storage, size_t &size) {
        return rocprim::select(storage, size, input.data, chosen.data, count.data, COUNT, is_small);
    });
    values.erase(std::stable_partition(values.begin(), values.end(), is_small), values.end());
    return count.read()[0] == values.size() && std::equal(values.begin(), values.end(), chosen.read().begin());
}

bool check_select() {
    return agrees<int>() && agrees<float>() && agrees<long long>() && agrees<double>();
}
