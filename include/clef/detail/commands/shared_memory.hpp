// The members of Commands for memory that is known by its address: shared virtual memory, and through a Route, unified
// memory. queue.hpp includes them at its end.
#pragma once

#include <clef/detail/commands/buffer_commands.hpp>

namespace clef::detail {

/// Copies `count` elements between a host range and memory of `size` elements.
template <class Range, bool Blocks, class Sink, class T>
auto transfer_shared(const Sink& sink, T* target, const T* source, std::size_t count, std::size_t size) {
    check_lifetime<Range, Blocks>();
    check_within("transferring shared memory", 0, count, size);
    return submit_transfer<c::EnqueueSVMMemcpy>(sink, count > 0, cl_uint{Blocks}, target, source, count * sizeof(T));
}

template <class Self, class Completion>
template <PointerPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write(const Part& memory, Range&& source) const {
    check_source<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(transfer_shared<Range, blocks>(
        sink_for(memory), memory.data(), std::data(source), std::size(source), memory.size()));
}

template <class Self, class Completion>
template <PointerPart Part, HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read(const Part& memory, Range&& target) const {
    check_target<typename Part::value_type, Range>();
    return to_completion<TransferResult<Completion>>(transfer_shared<Range, blocks>(
        sink_for(memory), std::data(target), memory.data(), std::size(target), memory.size()));
}

template <class Self, class Completion>
template <PointerPart Part>
ReadResult<Completion, typename Part::value_type> Commands<Self, Completion>::read(const Part& memory) const {
    return read_new<typename Part::value_type>(memory, memory.size());
}

template <class Self, class Completion>
template <PointerPart Part>
Completion Commands<Self, Completion>::fill(const Part& memory, const typename Part::value_type& value) const {
    const std::size_t pattern = pattern_size(&value, sizeof value);
    if (pattern == 0) {
        fail("filling shared memory", ErrorCode::invalid_value, "the size of an element, ", sizeof value,
             ", must be a power of two up to 128, unless its bytes are all alike");
    }
    if constexpr (std::is_same_v<decltype(sink_for(memory)), QueueSink>) {
        if (memory.size_bytes() > fill_reach && has_quirk(Quirk::short_fill_reach, own_sink().queue)) [[unlikely]] {
            return to_completion<Completion>(
                fill_in_parts(own_sink(), memory.data(), memory.size_bytes(), &value, pattern));
        }
    }
    return to_completion<Completion>(submit<c::EnqueueSVMMemFill>(sink_for(memory), memory.size() > 0, memory.data(),
                                                                  &value, pattern, memory.size_bytes()));
}

template <class Self, class Completion>
template <PointerPart Source, PointerPart Target>
Completion Commands<Self, Completion>::copy(const Source& source, const Target& target) const {
    static_assert(std::is_same_v<typename Source::value_type, typename Target::value_type>,
                  "both allocations must have the same element type");
    static_assert(std::is_same_v<RouteOf<Source>, RouteOf<Target>>, "SVM and USM don't mix in one command");
    static_cast<void>(sink_for(source)); // It throws if that memory has been freed.
    check_within("copying shared memory", 0, source.size(), target.size());
    refuse_overlap(source.data(), target.data(), source.size_bytes());
    return to_completion<Completion>(submit<c::EnqueueSVMMemcpy>(sink_for(target), source.size() > 0, 0U, target.data(),
                                                                 source.data(), source.size_bytes()));
}

template <class Self, class Completion>
template <PointerPart Part>
Completion Commands<Self, Completion>::migrate(const Part& memory, MemMigrationFlags flags) const {
    const void* pointer = memory.data();
    const std::size_t size = memory.size_bytes();
    return to_completion<Completion>(
        submit<c::EnqueueSVMMigrateMem>(sink_for(memory), size > 0, 1U, &pointer, &size, to_c(flags)));
}

template <class Self, class Completion>
template <class T>
Completion Commands<Self, Completion>::free(Svm<T>&& memory) const {
    Handle<cl_event> receipt = submit_svm_free(own_sink(), memory.data(), Access::watch(memory));
    Access::disown(memory);
    return to_completion<Completion>(std::move(receipt));
}

} // namespace clef::detail
