#pragma once

namespace clef::detail {

CLEF_INLINE void set_unusual_buffer(Attempt& attempt, cl_kernel kernel, cl_uint index, const Memory& buffer) noexcept {
    cl_mem raw = buffer.raw();
    if (!Access::raw(buffer)) {
        refuse_empty_argument(attempt, index);
    } else if (const auto check = wrapped_memory_check.load(); check && raw) {
        check(attempt, kernel, index, raw);
    }
    call<c::SetKernelArg>(attempt, kernel, index, sizeof(cl_mem), &raw);
}

} // namespace clef::detail
