#pragma once

namespace clef::detail {

CLEF_COLD cl_mem create_pipe(Attempt& attempt, cl_context context, cl_uint packet_size,
                             std::size_t max_packets) noexcept {
    // Some drivers take the largest count, and let the pipe's size wrap around.
    if (max_packets >= UINT32_MAX) {
        attempt.refuse(c::CreatePipe::name, ErrorCode::invalid_pipe_size,
                       "the number of packets is negative, or too large");
    }
    cl_mem pipe = call<c::CreatePipe>(attempt, context, 0U, packet_size, static_cast<cl_uint>(max_packets), nullptr);
    if (attempt.code() == ErrorCode::invalid_operation) {
        attempt.explain("no device of the context has pipes");
    } else if (Attempt own; attempt.code() == ErrorCode::invalid_pipe_size) {
        attempt.explain("asked for ", max_packets, " packets of ", packet_size,
                        " bytes; it needs at least one, of at most ",
                        ask<DeviceInfo::pipe_max_packet_size>(own, first_device(own, context)));
    }
    return pipe;
}

} // namespace clef::detail
