#pragma once

#include <clef/detail/config.hpp>

namespace clef::detail {

/// Calls the private members through which a class takes part in Clef's shared code.
struct Access {
    /// Passes a query on to the command that answers it.
    template <class Source, class... Arguments>
    CLEF_INLINE static auto ask(const Source& source, Arguments... arguments) noexcept
        -> decltype(source.ask(arguments...)) {
        return source.ask(arguments...);
    }

    /// What takes the commands of a queue, an async() or a command buffer.
    template <class Owner>
    CLEF_INLINE static decltype(auto) sink(const Owner& owner) noexcept {
        return owner.sink();
    }

    /// Takes an owner's C handle or pointer, and leaves it empty.
    template <class Owner>
    CLEF_INLINE static auto disown(Owner& owner) noexcept {
        const auto raw = owner.raw_;
        owner.raw_ = nullptr;
        return raw;
    }

    template <class Range>
    CLEF_INLINE static auto& sizes(Range& range) noexcept {
        return range.sizes_;
    }

    template <class Mapping>
    static auto& mapped(Mapping& mapping) noexcept {
        return mapping.mapped_;
    }

    /// What Clef knows of a kernel.
    template <class Kernel>
    CLEF_INLINE static auto& state(const Kernel& kernel) noexcept {
        return *kernel.state_;
    }
};

} // namespace clef::detail
