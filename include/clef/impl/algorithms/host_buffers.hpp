// Buffers that lie in the host's memory, by cl_nv_create_buffer. The registry doesn't have that extension.
//
// A kernel writes to such a buffer over the bus, so mapping it moves nothing. Reading a value from the device's memory
// is a transfer of its own, which takes half as long as a whole small algorithm.
#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/driver/platforms.hpp>
#include <clef/device.hpp>

namespace clef::detail::algorithms {

class HostBuffers {
public:
    explicit HostBuffers(const Device& device) {
        if (device.has_extension("cl_nv_create_buffer")) {
            Attempt attempt;
            void* const address = extension_address(attempt, device.platform().raw(), function_name);
            create_ = reinterpret_cast<Create>(attempt.value(address));
        }
    }

    [[nodiscard]] bool are_offered() const noexcept { return create_ != nullptr; }

    /// An uninitialized buffer. They must be offered. Throws if the driver refuses.
    [[nodiscard]] Buffer<std::byte> create(const Context& context, std::size_t bytes) const {
        constexpr cl_bitfield location_host = 1;
        cl_int code = 0;
        cl_mem created = create_(context.raw(), to_c(MemFlags::read_write), location_host, bytes, nullptr, &code);
        if (created == nullptr) {
            fail(function_name, static_cast<ErrorCode>(code), "making room for an algorithm's result");
        }
        return Buffer<std::byte>::adopt(created);
    }

private:
    using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    static constexpr const char* function_name = "clCreateBufferNV";

    Create create_ = nullptr;
};

} // namespace clef::detail::algorithms
