// The commands that map and unmap.
#pragma once

#include <clef/detail/commands/blocking.hpp>

#include <utility>

namespace clef::detail {

/// Maps a buffer or an image into `mapped`, and gives the receipt. Unlike other commands, these two return a pointer.
template <class Command, class... Arguments>
CLEF_OLD_INLINE Handle<cl_event> map_object(QueueSink sink, Mapped& mapped, bool has_items, MapFlags flags,
                                            Arguments... arguments) {
    Attempt attempt;
    Handle<cl_event> event;
    if (has_items) {
        const bool blocks = !sink.is_async;
        const bool must_wait = blocks && returns_early<Command>(sink.queue);
        sink.is_async = sink.is_async || must_wait;
        void* const pointer = sink.enqueue<Command>(attempt, event, sink.queue, mapped.memory.raw(), cl_uint{blocks},
                                                    to_c(flags), arguments...);
        mapped.pointer = attempt.failed() ? nullptr : pointer;
        if (must_wait) {
            call<c::WaitForEvents>(attempt, 1U, handles(&event));
        }
    } else {
        event = sink.skip(attempt);
    }
    attempt.throw_if_failed();
    return event;
}

template <class Completion, class Map>
MapResult<Completion, Map> map_result(Map mapping, [[maybe_unused]] Handle<cl_event>&& receipt) noexcept {
    if constexpr (std::is_void_v<Completion>) {
        return mapping;
    } else {
        return {std::move(mapping), to_completion<Transfer>(std::move(receipt))};
    }
}

template <class Self, class Completion>
template <BufferPart Part>
MapResult<Completion, Mapping<typename Part::value_type>> Commands<Self, Completion>::map(const Part& buffer,
                                                                                          MapFlags flags) const {
    const auto part = buffer.slice();
    Mapped mapped{own_sink().queue, part.raw_buffer()};
    Handle<cl_event> receipt = map_object<c::EnqueueMapBuffer>(own_sink(), mapped, part.size() > 0, flags,
                                                               part.offset_bytes(), part.size_bytes());
    return map_result<Completion>(Mapping<typename Part::value_type>{std::move(mapped), part.size()},
                                  std::move(receipt));
}

template <class Self, class Completion>
template <class T>
MapResult<Completion, ImageMapping<T>> Commands<Self, Completion>::map(const ImageRegion& image, MapFlags flags) const {
    check_element<T>();
    elements_per_row(c::EnqueueMapImage::name, image, value_type_of<T>());
    const ImageBox box{image};
    Mapped mapped{own_sink().queue, image.raw_image()};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    Handle<cl_event> receipt = map_object<c::EnqueueMapImage>(own_sink(), mapped, box.size_bytes > 0, flags, box.origin,
                                                              box.extent, &row_pitch, &slice_pitch);
    // Here, as in a region, the layers of a one-dimensional array are its rows.
    row_pitch = image.type() == MemObjectType::image1d_array && slice_pitch != 0 ? slice_pitch : row_pitch;
    return map_result<Completion>(ImageMapping<T>{std::move(mapped), row_pitch, slice_pitch}, std::move(receipt));
}

template <class Self, class Completion>
template <class Part>
    requires SvmPart<std::remove_cvref_t<Part>>
MapResult<Completion, Mapping<typename std::remove_cvref_t<Part>::value_type>>
Commands<Self, Completion>::map(Part&& memory, MapFlags flags) const {
    using Element = typename std::remove_cvref_t<Part>::value_type;
    const auto part = std::forward<Part>(memory).slice();
    Mapped mapped{own_sink().queue, nullptr};
    Handle<cl_event> receipt = submit_transfer<c::EnqueueSVMMap>(own_sink(), part.size() > 0, cl_uint{blocks},
                                                                 to_c(flags), part.data(), part.size_bytes());
    mapped.pointer = part.size() > 0 ? part.data() : nullptr;
    return map_result<Completion>(Mapping<Element>{std::move(mapped), part.size()}, std::move(receipt));
}

template <class Self, class Completion>
template <class Map>
    requires(!std::is_lvalue_reference_v<Map>)
Completion Commands<Self, Completion>::unmap(Map&& mapping) const {
    Attempt attempt;
    return to_completion<Completion>(attempt.value(Access::mapped(mapping).unmap(attempt, own_sink())));
}

} // namespace clef::detail
