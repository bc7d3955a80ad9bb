#pragma once

#include <clef/detail/count.hpp>
#include <clef/detail/host_range.hpp>
#include <clef/memory.hpp>

namespace clef {

/// A first-in, first-out queue of packets between kernels. It has a getter for each PipeInfo and MemInfo.
template <class T>
class Pipe : public detail::PipeInfoGetters<detail::MemoryKind<Pipe<T>, PipeInfo>> {
    using Base = detail::PipeInfoGetters<detail::MemoryKind<Pipe<T>, PipeInfo>>;
    static_assert((detail::check_element<T>(), true));

public:
    using value_type = T;
    using Base::Base;

    Pipe(const Context& context, detail::Count max_packets) : Pipe(try_create(context, max_packets).value()) {}

    static Result<Pipe> try_create(const Context& context, detail::AnyCount max_packets) {
        // Intel's runtime takes the largest count, and lets the pipe's size wrap around.
        if (std::size_t{max_packets} >= UINT32_MAX) {
            return detail::make_error(detail::c::CreatePipe::name, ErrorCode::invalid_pipe_size,
                                      "the number of packets is negative, or too large");
        }
        const auto count = static_cast<cl_uint>(max_packets);
        detail::Inquiry inquiry;
        cl_mem pipe = nullptr;
        const char* const cause = detail::try_create<detail::c::CreatePipe>(inquiry, pipe, context.raw(), 0U,
                                                                            cl_uint{sizeof(T)}, count, nullptr);
        if (inquiry.failed()) {
            return detail::make_error(inquiry.failed_call(), inquiry.code(), cause);
        }
        return Pipe::adopt(pipe);
    }
};

template <class T>
struct detail::Argument<Pipe<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::pipe, value_type_of<T>(), "Pipe"};
};

} // namespace clef
