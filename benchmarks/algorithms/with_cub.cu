// CUB's device-wide algorithms. Their scratch memory is made beforehand.
#include "cases.hpp"

#include <cub/cub.cuh>

#include <stdexcept>

namespace algorithms_benchmark {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(std::size_t count, const void* host = nullptr) {
        check(cudaMalloc(&data_, (count + 1) * sizeof(T)));
        if (host) {
            check(cudaMemcpy(data_, host, count * sizeof(T), cudaMemcpyHostToDevice));
        }
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data_); }

    T* operator+(std::size_t offset) const { return data_ + offset; }

private:
    T* data_ = nullptr;
};

/// `call(scratch, bytes)` is one of CUB's functions, which first says how much scratch memory it needs.
template <class Call>
double time_call(const Call& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    const DeviceArray<char> scratch{bytes};
    return median_us([] {},
                     [&] {
                         check(call(scratch + 0, bytes));
                         check(cudaDeviceSynchronize());
                     });
}

struct IsAboveHalf {
    __device__ bool operator()(float x) const { return x > 0.5F; }
};

template <class T, class Call>
double time_on(const Case& timed, const void* host, const Call& call) {
    const DeviceArray<T> input{timed.size(), host};
    const DeviceArray<T> output{timed.size()};
    return time_call([&](void* scratch, std::size_t& bytes) {
        return call(scratch, bytes, input + timed.offset, output + timed.offset, static_cast<int>(timed.count));
    });
}

} // namespace

double time_cub(const Case& timed, bool fetches_count) {
    if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        return 0;
    }
    const auto sort = [](void* scratch, std::size_t& bytes, auto* in, auto* out, int count) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count);
    };
    switch (timed.algorithm) {
    case Algorithm::reduce:
        return time_on<float>(timed, timed.floats,
                              [](void* scratch, std::size_t& bytes, auto* in, auto* out, int count) {
                                  return cub::DeviceReduce::Sum(scratch, bytes, in, out, count);
                              });
    case Algorithm::exclusive_scan:
        return time_on<unsigned>(timed, timed.words,
                                 [](void* scratch, std::size_t& bytes, auto* in, auto* out, int count) {
                                     return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count);
                                 });
    case Algorithm::copy_if: {
        const DeviceArray<int> kept{1};
        return time_on<float>(
            timed, timed.floats, [&](void* scratch, std::size_t& bytes, auto* in, auto* out, int count) {
                check(cub::DeviceSelect::If(scratch, bytes, in, out, kept + 0, count, IsAboveHalf{}));
                return fetches_count && scratch ? cudaMemcpy(&count, kept + 0, sizeof count, cudaMemcpyDeviceToHost)
                                                : cudaSuccess;
            });
    }
    case Algorithm::sort:
        return time_on<unsigned>(timed, timed.words, sort);
    case Algorithm::sort_64_bits:
        return time_on<std::uint64_t>(timed, timed.words, sort);
    case Algorithm::sort_by_key:
        break;
    }
    const DeviceArray<unsigned> values{timed.size(), timed.words};
    const DeviceArray<unsigned> moved{timed.size()};
    return time_on<unsigned>(timed, timed.words,
                             [&](void* scratch, std::size_t& bytes, auto* in, auto* out, int count) {
                                 return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out, values + timed.offset,
                                                                        moved + timed.offset, count);
                             });
}

} // namespace algorithms_benchmark
