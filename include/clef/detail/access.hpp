#pragma once

#include <clef/detail/config.hpp>

namespace clef::detail {

/// Calls the private members through which a class takes part in Clef's shared code.
struct Access {
    /// Passes a query on to the command that answers it.
    template <class Source, class... Arguments>
    static cl_int ask(const Source& source, Arguments... arguments) noexcept {
        return source.ask(arguments...);
    }

    /// What an object keeps its handle in.
    template <class Object>
    static auto& holder(Object& object) noexcept {
        return object.holder_;
    }

    /// What takes the commands of a queue, an async() or a command buffer.
    template <class Owner>
    static decltype(auto) sink(const Owner& owner) noexcept {
        return owner.sink();
    }
};

} // namespace clef::detail
