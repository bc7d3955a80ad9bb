#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

/// Reaches the private members through which a class takes part in Clef's shared code.
struct Access {
    /// Puts a query to a view, or to an object that answers through an extension's table.
    template <class Source, class... Arguments>
    static auto ask(const Source& source, Arguments&&... arguments) noexcept -> decltype(source.ask(arguments...)) {
        source.ask(arguments...);
    }

    /// The families of queries that an object or a view answers.
    template <class Source>
    static typename Source::OwnFamilies families(const Source& source);

    /// The sink that takes the commands of a queue, an async() or a command buffer.
    template <class Owner>
    static auto sink(const Owner& owner) noexcept(noexcept(owner.sink())) -> decltype(owner.sink()) {
        return owner.sink();
    }

    /// The member in which an owner keeps its C handle or pointer.
    template <class Owner>
    static auto& raw(Owner& owner) noexcept {
        return owner.raw_;
    }

    /// An object's C handle, for a call of Clef's own. A kernel's raw() would note that the user has it.
    template <class Object>
    static auto handle(const Object& object) noexcept {
        if constexpr (requires { object.unexposed(); }) {
            return object.unexposed();
        } else {
            return object.raw();
        }
    }

    /// Takes an owner's C handle or pointer, and leaves it empty.
    template <class Owner>
    static auto disown(Owner& owner) noexcept {
        const auto raw = owner.raw_;
        owner.raw_ = nullptr;
        return raw;
    }

    /// Sends an event's command to its device.
    template <class Event>
    static void flush(const Event& event) noexcept {
        event.flush();
    }

    /// What tells whether shared memory, or the memory of a slice of it, has been freed.
    template <class Memory>
    static auto watch(const Memory& memory) noexcept -> decltype(memory.watch_) {
        return memory.watch_;
    }

    /// The numbers of an NDRange.
    template <class Range>
    static auto& sizes(Range& range) noexcept {
        return range.sizes_;
    }

    /// What a Mapping or an ImageMapping needs to unmap itself.
    template <class Mapping>
    static auto& mapped(Mapping& mapping) noexcept {
        return mapping.mapped_;
    }

    /// The values that an Expression was given by with().
    template <class Expression>
    static auto& values(Expression& expression) noexcept {
        return expression.values_;
    }

    /// What Clef knows of a kernel. Throws if the kernel is empty.
    template <class Kernel>
    static auto& state(const Kernel& kernel) {
        return kernel.state();
    }
};

} // namespace clef::detail
