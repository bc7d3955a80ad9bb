#pragma once

#include <clef/detail/types/count.hpp>
#include <clef/detail/types/host_range.hpp>
#include <clef/memory.hpp>

namespace clef {

/// A first-in, first-out queue of packets between kernels. It has a getter for each PipeInfo and MemInfo.
template <class T>
class Pipe : public detail::PipeInfoGetters<detail::Object<Pipe<T>, Memory, PipeInfo, MemInfo>> {
    using Base = detail::PipeInfoGetters<detail::Object<Pipe, Memory, PipeInfo, MemInfo>>;
    static_assert((detail::check_element<T>(), true));

public:
    using Base::Base;

    /// The type of the packets.
    using value_type = T;

    /// An empty pipe, to be assigned to later.
    Pipe() noexcept = default;

    /// A pipe with room for that many packets. Throws Error if no device of the context has pipes.
    Pipe(const Context& context, detail::Count max_packets) : Pipe(try_create(context, max_packets).value()) {}

    /// Makes a pipe as the constructor does, and returns a failure in place of throwing it.
    static Result<Pipe> try_create(const Context& context, detail::AnyCount max_packets) {
        using Command = detail::c::CreatePipe;
        detail::Attempt attempt;
        // Intel's runtime takes the largest count, and lets the pipe's size wrap around.
        if (std::size_t{max_packets} >= UINT32_MAX) {
            attempt.refuse_printf(Command::name, ErrorCode::invalid_pipe_size,
                                  "the number of packets is negative, or too large");
        }
        return attempt.result(
            Pipe{detail::Adopt{}, detail::call<Command>(attempt, context.raw(), 0U, cl_uint{sizeof(T)},
                                                        static_cast<cl_uint>(max_packets), nullptr)});
    }
};

template <class T>
struct detail::Argument<Pipe<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::pipe, value_type_of<T>(), "Pipe"};
};

} // namespace clef
