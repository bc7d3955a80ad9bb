// Refuses wrapped host memory that is misaligned for a kernel's parameter.
//
// OpenCL wants such memory aligned for the type that a kernel reads it as. Most drivers copy it or don't mind, but
// PoCL's CPU device runs aligned vector instructions on it in place, and crashes.
#pragma once

#include <clef/detail/driver/known_drivers.hpp>
#include <clef/detail/object/signature.hpp>

#include <atomic>

namespace clef::detail {

/// The alignment of the widest types, long16 and double16.
inline constexpr std::size_t widest_alignment = 128;

/// Whether a kernel would be given host memory at `host` in place, and some type could be misaligned there.
inline bool may_be_misaligned(Attempt& attempt, cl_context context, const void* host) noexcept {
    return reinterpret_cast<std::uintptr_t>(host) % widest_alignment != 0 && driver_of(context) == KnownDriver::pocl &&
           has(ask<DeviceInfo::type>(attempt, first_device(attempt, context)), DeviceType::cpu);
}

/// Fails the attempt if the buffer wraps memory that the parameter's vector type can't lie at.
inline void check_wrapped_alignment(Attempt& attempt, cl_kernel kernel, cl_uint index, cl_mem buffer) noexcept {
    Attempt own;
    const void* const host = ask<MemInfo::host_ptr>(own, buffer);
    if (!host || !may_be_misaligned(own, ask<MemInfo::context>(own, buffer), host)) {
        return;
    }
    const char* const type = ask<KernelArgInfo::type_name>(own, kernel, index);
    const ValueType element = parse_value_type(type);
    const std::size_t alignment = element.size * (element.lanes == 3 ? 4 : element.lanes);
    if (element.lanes > 1 && reinterpret_cast<std::uintptr_t>(host) % alignment != 0) {
        attempt.refuse(c::SetKernelArg::name, ErrorCode::invalid_arg_value,
                       "argument %u wraps host memory at %p, and a %s needs a multiple of %zu; align the memory, copy "
                       "it into a Buffer, or read it with vload%u",
                       index, host, type, alignment, unsigned{element.lanes});
    }
}

/// That check, once any such memory has been wrapped. Until then it is null, and a launch asks nothing.
CLEF_UNSHARED inline std::atomic<void (*)(Attempt&, cl_kernel, cl_uint, cl_mem) noexcept> wrapped_memory_check{};

/// Turns the check on, if memory at `host` needs it.
inline void note_wrapped(cl_context context, const void* host) noexcept {
    if (Attempt ignored; may_be_misaligned(ignored, context, host)) {
        wrapped_memory_check.store(check_wrapped_alignment);
    }
}

} // namespace clef::detail
