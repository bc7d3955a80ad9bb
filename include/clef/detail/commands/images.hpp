// The members of Commands for images. queue.hpp includes them at its end.
#pragma once

#include <clef/detail/commands/image_commands.hpp>

namespace clef::detail {

template <class Range>
HostPixels pixels_in(Range& range, const Layout& layout) {
    using T = std::remove_const_t<HostElement<Range>>;
    check_element<T>();
    return {value_type_of<T>(), std::size(range), layout};
}

template <class Self, class Completion>
template <HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::write(const ImageRegion& image, Range&& source,
                                                             const Layout& in_source) const {
    check_lifetime<Range, blocks>();
    return to_completion<TransferResult<Completion>>(
        write_image(own_sink(), box_of(image), std::data(source), pixels_in(source, in_source)));
}

template <class Self, class Completion>
template <HostRange Range>
TransferResult<Completion> Commands<Self, Completion>::read(const ImageRegion& image, Range&& target,
                                                            const Layout& in_target) const {
    check_target<std::remove_const_t<HostElement<Range>>, Range>();
    return to_completion<TransferResult<Completion>>(
        read_image(own_sink(), box_of(image), std::data(target), pixels_in(target, in_target)));
}

template <class Self, class Completion>
template <class T>
ReadResult<Completion, T> Commands<Self, Completion>::read(const ImageRegion& image) const {
    return read_new<T>(image, box_of(image).size_bytes() / sizeof(T));
}

template <class Self, class Completion>
template <KhronosVector Colour>
Completion Commands<Self, Completion>::fill(const ImageRegion& image, const Colour& colour) const {
    static_assert(sizeof colour == 16 && value_type_of<Colour>().lanes == 4,
                  "a colour is a cl_float4, cl_int4 or cl_uint4");
    return to_completion<Completion>(fill_image(own_sink(), box_of(image), &colour, value_type_of<Colour>().family));
}

template <class Self, class Completion>
Completion Commands<Self, Completion>::copy(const ImageRegion& source, const ImageRegion& target) const {
    return to_completion<Completion>(copy_image(own_sink(), box_of(source), box_of(target)));
}

template <class Self, class Completion>
template <BufferPart Part>
Completion Commands<Self, Completion>::copy(const ImageRegion& source, const Part& target) const {
    return to_completion<Completion>(copy_image_to_buffer(own_sink(), box_of(source), bytes_of(target.slice())));
}

template <class Self, class Completion>
template <BufferPart Part>
Completion Commands<Self, Completion>::copy(const Part& source, const ImageRegion& target) const {
    return to_completion<Completion>(copy_buffer_to_image(own_sink(), bytes_of(source.slice()), box_of(target)));
}

} // namespace clef::detail
