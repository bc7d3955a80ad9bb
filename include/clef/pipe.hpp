#pragma once

#include <clef/detail/types/count.hpp>
#include <clef/detail/types/host_range.hpp>
#include <clef/memory.hpp>

namespace clef {
namespace detail {

cl_mem create_pipe(Attempt& attempt, cl_context context, cl_uint packet_size, std::size_t max_packets) noexcept;

} // namespace detail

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
        detail::Attempt attempt;
        return attempt.result(
            Pipe{detail::Adopt{}, detail::create_pipe(attempt, context.raw(), sizeof(T), max_packets)});
    }
};

template <class T>
struct detail::Argument<Pipe<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::pipe, value_type_of<T>(), "Pipe"};
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/pipe.hpp>
#endif
