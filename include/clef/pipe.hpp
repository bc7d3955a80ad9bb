#pragma once

#include <clef/detail/count.hpp>
#include <clef/detail/host_range.hpp>
#include <clef/memory.hpp>

namespace clef {

/// A first-in, first-out queue of packets between kernels. It has a getter for each PipeInfo and MemInfo.
template <class T>
class Pipe : public detail::PipeInfoGetters<detail::MemoryObject<Pipe<T>, PipeInfo>> {
    using Base = detail::PipeInfoGetters<detail::MemoryObject<Pipe<T>, PipeInfo>>;
    static_assert((detail::check_element<T>(), true));

public:
    using value_type = T;
    using Base::Base;

    Pipe(const Context& context, detail::Count max_packets) : Pipe(try_create(context, max_packets).value()) {}

    static Result<Pipe> try_create(const Context& context, detail::Count max_packets) {
        const std::size_t count = max_packets;
        if (count != static_cast<cl_uint>(count)) {
            return detail::refusal("clef::Pipe", ErrorCode::invalid_pipe_size, "%zu packets are too many", count);
        }
        return detail::as<Pipe>(detail::owned(detail::call<api::create_pipe>(
            context.raw(), MemFlags{}, cl_uint{sizeof(T)}, static_cast<cl_uint>(count), PipeProperties{})));
    }
};

template <class T>
struct detail::Argument<Pipe<T>> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::pipe, value_type_of<T>(), "Pipe"};
};

} // namespace clef
