// Memory from CUDA's driver API that can be exported. The driver is opened at run time, so no toolkit is needed.
#pragma once

#include "support/test.hpp"

#include <cstdint>
#include <dlfcn.h>
#include <vector>

namespace clef_test {

/// On CUDA's first device. It lasts until the process ends.
class CudaAllocation {
public:
    static constexpr std::size_t size = 2 << 20;

    CudaAllocation() {
        if (!driver_) {
            skip_missing("libcuda.so.1");
        }
        void* context = nullptr;
        call("cuInit", 0U);
        call("cuDevicePrimaryCtxRetain", &context, 0);
        call("cuCtxSetCurrent", context);
        const Properties properties;
        const Access access;
        call("cuMemCreate", &handle_, size, &properties, no_flags);
        call("cuMemAddressReserve", &address_, size, std::size_t{0}, std::uint64_t{0}, no_flags);
        call("cuMemMap", address_, size, std::size_t{0}, handle_, no_flags);
        call("cuMemSetAccess", address_, size, &access, std::size_t{1});
    }

    [[nodiscard]] int export_fd() const {
        int fd = -1;
        call("cuMemExportToShareableHandle", &fd, handle_, posix_fd, no_flags);
        return fd;
    }

    void write(const std::vector<int>& numbers) const {
        call("cuMemcpyHtoD_v2", address_, numbers.data(), numbers.size() * sizeof(int));
        call("cuCtxSynchronize");
    }

    [[nodiscard]] std::vector<int> read(std::size_t count) const {
        std::vector<int> numbers(count);
        call("cuMemcpyDtoH_v2", numbers.data(), address_, count * sizeof(int));
        return numbers;
    }

private:
    static constexpr int posix_fd = 1;
    static constexpr std::uint64_t no_flags = 0;

    /// CUmemLocation
    struct Location {
        int on_device = 1;
        int ordinal = 0;
    };
    /// CUmemAllocationProp
    struct Properties {
        int pinned = 1;
        int handle_types = posix_fd;
        Location location;
        void* win32_metadata = nullptr;
        std::uint64_t flags = 0;
    };
    /// CUmemAccessDesc
    struct Access {
        Location location;
        int read_write = 3;
    };

    template <class... Arguments>
    void call(const char* name, Arguments... arguments) const {
        INFO(name);
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver_, name));
        REQUIRE(function != nullptr);
        REQUIRE(function(arguments...) == 0);
    }

    void* driver_ = dlopen("libcuda.so.1", RTLD_NOW);
    std::uint64_t handle_ = 0;
    std::uint64_t address_ = 0;
};

} // namespace clef_test
