#pragma once

#include <clef/detail/commands/buffer_commands.hpp>
#include <clef/svm_slice.hpp>

#include <vector>

namespace clef::detail {

/// How commands reach memory that they know by its address. An extension specializes this for its own memory, with a
/// sink that calls its functions in place of those for SVM.
template <class Slice>
struct Route {};

template <class T>
struct Route<SvmSlice<T>> {
    template <class Sink>
    CLEF_INLINE static Sink through(const Sink& sink, SvmSlice<T> /*memory*/) noexcept {
        return sink;
    }
};

template <class Part>
using RouteOf = Route<decltype(std::declval<const Part&>().slice())>;

/// An Svm<T>, an SvmSlice<T>, or an extension's memory that has a Route.
template <class Part>
concept PointerPart = requires(const Part& part, QueueSink sink) { RouteOf<Part>::through(sink, part.slice()); };

template <class Self, class Mixin, class Part>
auto sink_of(const Mixin* mixin, const Part& memory) {
    return RouteOf<Part>::through(sink_of<Self>(mixin), memory.slice());
}

/// Commands on shared virtual memory that touch no other memory. Each takes an Svm<T> or an SvmSlice<T>.
template <class Self>
class SvmCommands {
public:
    template <PointerPart Part>
    auto fill(const Part& memory, const typename Part::value_type& value) const {
        using T = typename Part::value_type;
        if (!is_pattern_size(sizeof(T)) && !is_uniform(&value, sizeof(T))) {
            fail("filling shared memory", ErrorCode::invalid_value,
                 "the size of an element, %zu, must be a power of two up to 128, unless its bytes are all alike",
                 sizeof(T));
        }
        const auto& sink = sink_of<Self>(this, memory);
        return sink.ticket(submit<c::EnqueueSVMMemFill>(sink, memory.size(), memory.data(), &value,
                                                        is_pattern_size(sizeof(T)) ? sizeof(T) : 1,
                                                        memory.size_bytes()));
    }

    /// Copies all of `source` to the start of `target`.
    template <PointerPart Source, PointerPart Target>
    auto copy(const Source& source, const Target& target) const {
        static_assert(std::is_same_v<typename Source::value_type, typename Target::value_type>,
                      "both allocations must have the same element type");
        static_assert(std::is_same_v<RouteOf<Source>, RouteOf<Target>>, "SVM and USM don't mix in one command");
        check_within("copying shared memory", 0, source.size(), target.size());
        const auto& sink = sink_of<Self>(this, target);
        return sink.ticket(
            submit<c::EnqueueSVMMemcpy>(sink, source.size(), 0U, target.data(), source.data(), source.size_bytes()));
    }
};

/// The commands on shared virtual memory that only a queue has.
template <class Self>
class SvmTransferCommands {
public:
    template <PointerPart Part, HostRange Range>
    auto write(const Part& memory, Range&& source) const {
        check_source<typename Part::value_type, Range>();
        return transfer<Range>(memory, memory.data(), std::data(source), std::size(source));
    }

    template <PointerPart Part, HostRange Range>
    auto read(const Part& memory, Range&& target) const {
        check_target<typename Part::value_type, Range>();
        return transfer<Range>(memory, std::data(target), memory.data(), std::size(target));
    }

    template <PointerPart Part>
    [[nodiscard]] std::vector<typename Part::value_type> read(const Part& memory) const {
        static_assert(is_blocking<decltype(sink_of<Self>(this))>,
                      "a read that doesn't block needs a range to read into");
        std::vector<typename Part::value_type> elements(memory.size());
        read(memory, elements);
        return elements;
    }

    /// Moves the memory to this queue's device, or with the flag `host` to the host.
    template <PointerPart Part>
    auto migrate(const Part& memory, MemMigrationFlags flags = {}) const {
        const void* pointer = memory.data();
        const std::size_t size = memory.size_bytes();
        const auto& sink = sink_of<Self>(this, memory);
        return sink.ticket(submit<c::EnqueueSVMMigrateMem>(sink, size, 1U, &pointer, &size, to_c(flags)));
    }

    /// Frees the memory as a command. In an out-of-order queue, only the events given to async() come before it.
    template <class T>
    auto free(Svm<T>&& memory) const {
        void* pointer = memory.data();
        const auto& sink = sink_of<Self>(this);
        const auto receipt = submit<c::EnqueueSVMFree>(sink, memory.size(), 1U, &pointer, nullptr, nullptr);
        Access::disown(memory);
        return sink.ticket(receipt);
    }

private:
    template <class Range, class Part, class T>
    auto transfer(const Part& memory, T* target, const T* source, std::size_t count) const {
        const auto& sink = sink_of<Self>(this, memory);
        check_lifetime<Range, is_blocking<decltype(sink)>>();
        check_within("transferring shared memory", 0, count, memory.size());
        return sink.guard(submit<c::EnqueueSVMMemcpy>(sink, count, cl_uint{is_blocking<decltype(sink)>}, target, source,
                                                      count * sizeof(T)));
    }
};

} // namespace clef::detail
