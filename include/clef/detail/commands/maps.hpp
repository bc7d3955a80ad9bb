// The members of Commands that map and unmap. queue.hpp includes them at its end.
#pragma once

#include <clef/detail/commands/image_commands.hpp>
#include <clef/detail/commands/mapped.hpp>

#include <utility>

namespace clef::detail {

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
    Handle<cl_event> receipt = map_buffer(own_sink(), mapped, bytes_of(part), flags);
    return map_result<Completion>(Mapping<typename Part::value_type>{std::move(mapped), part.size()},
                                  std::move(receipt));
}

template <class Self, class Completion>
template <class T>
MapResult<Completion, ImageMapping<T>> Commands<Self, Completion>::map(const ImageRegion& image, MapFlags flags) const {
    check_element<T>();
    const ImageBox box = box_of(image);
    elements_per_row(c::EnqueueMapImage::name, box, value_type_of<T>());
    Mapped mapped{own_sink().queue, box.image};
    MappedRows rows;
    Handle<cl_event> receipt = map_image(own_sink(), mapped, box, flags, rows);
    return map_result<Completion>(ImageMapping<T>{std::move(mapped), rows}, std::move(receipt));
}

template <class Self, class Completion>
template <class Part>
    requires SvmPart<std::remove_cvref_t<Part>>
MapResult<Completion, Mapping<typename std::remove_cvref_t<Part>::value_type>>
Commands<Self, Completion>::map(Part&& memory, MapFlags flags) const {
    using Element = typename std::remove_cvref_t<Part>::value_type;
    const auto part = std::forward<Part>(memory).slice();
    Mapped mapped{own_sink().queue, nullptr};
    Handle<cl_event> receipt = map_svm(own_sink(), mapped, part.data(), part.size_bytes(), Access::watch(part), flags);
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
