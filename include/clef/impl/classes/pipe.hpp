#pragma once

namespace clef::detail {

CLEF_COLD cl_mem create_pipe(Attempt& attempt, cl_context context, cl_uint packet_size,
                             std::size_t max_packets) noexcept {
    // Some drivers take the largest count, and let the pipe's size wrap around.
    if (max_packets >= UINT32_MAX) {
        attempt.refuse(c::CreatePipe::name, ErrorCode::invalid_pipe_size,
                       "the number of packets is negative, or too large");
    }
    return call<c::CreatePipe>(attempt, context, 0U, packet_size, static_cast<cl_uint>(max_packets), nullptr);
}

} // namespace clef::detail
