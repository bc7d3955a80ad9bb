#pragma once

#include <clef/detail/commands/image_commands.hpp>
#include <clef/pending_mapping.hpp>
#include <clef/svm_slice.hpp>

#include <utility>

namespace clef::detail {

/// A queue's map gives the mapping itself; that of async() gives a PendingMapping.
template <class Self>
class MapCommands {
    static constexpr MapFlags read_and_write = MapFlags::read | MapFlags::write;

public:
    template <BufferPart Part>
    [[nodiscard]] auto map(const Part& buffer, MapFlags flags = read_and_write) const {
        const auto part = buffer.slice();
        const auto& sink = sink_of<Self>(this);
        Mapped mapped{sink.queue, part.raw_buffer()};
        const auto receipt =
            map_object<c::EnqueueMapBuffer>(mapped, part.size(), flags, part.offset_bytes(), part.size_bytes());
        return deliver(Mapping<typename Part::value_type>{std::move(mapped), part.size()}, receipt);
    }

    /// `queue.map<cl_uchar4>(image)`
    template <class T>
    [[nodiscard]] auto map(const ImageRegion& image, MapFlags flags = read_and_write) const {
        check_element<T>();
        elements_per_row(c::EnqueueMapImage::name, image, value_type_of<T>());
        const ImageBox box{image};
        Mapped mapped{sink_of<Self>(this).queue, image.raw_image()};
        std::size_t row_pitch = 0;
        std::size_t slice_pitch = 0;
        const auto receipt = map_object<c::EnqueueMapImage>(mapped, box.size_bytes, flags, box.origin, box.extent,
                                                            &row_pitch, &slice_pitch);
        // Here, as in a region, the layers of a one-dimensional array are its rows.
        row_pitch = image.type() == MemObjectType::image1d_array && slice_pitch != 0 ? slice_pitch : row_pitch;
        return deliver(ImageMapping<T>{std::move(mapped), row_pitch, slice_pitch}, receipt);
    }

    /// The allocation must outlive the mapping.
    template <class Part>
        requires SvmPart<std::remove_cvref_t<Part>>
    [[nodiscard]] auto map(Part&& memory, MapFlags flags = read_and_write) const {
        const auto part = std::forward<Part>(memory).slice();
        const auto& sink = sink_of<Self>(this);
        Mapped mapped{sink.queue, nullptr};
        const auto receipt = submit<c::EnqueueSVMMap>(sink, part.size(), cl_uint{is_blocking<decltype(sink)>},
                                                      to_c(flags), part.data(), part.size_bytes());
        mapped.set_pointer(part.size() == 0 ? nullptr : part.data());
        return deliver(Mapping<typename decltype(part)::value_type>{std::move(mapped), part.size()}, receipt);
    }

    /// Ends a mapping as a command, where its destructor would wait.
    template <class Map>
        requires(!std::is_lvalue_reference_v<Map>)
    auto unmap(Map&& mapping) const {
        Mapped& mapped = Access::mapped(mapping);
        const auto& sink = sink_of<Self>(this);
        const std::size_t count = mapped.pointer() ? 1 : 0;
        const auto receipt = mapped.memory()
                                 ? submit<c::EnqueueUnmapMemObject>(sink, count, mapped.memory(), mapped.pointer())
                                 : submit<c::EnqueueSVMUnmap>(sink, count, mapped.pointer());
        mapped.set_pointer(nullptr);
        return sink.ticket(receipt);
    }

private:
    /// These two commands return the pointer, and so their status comes last, behind what a sink adds.
    template <class Command, class... Arguments>
    auto map_object(Mapped& mapped, std::size_t count, MapFlags flags, Arguments... arguments) const {
        const auto& sink = sink_of<Self>(this);
        auto receipt = count == 0 ? sink.skip() : decltype(sink.skip()){};
        check(Command::name, receipt.status);
        if (count > 0) {
            cl_event* event = nullptr;
            if constexpr (!is_blocking<decltype(sink)>) {
                event = &receipt.event;
            }
            mapped.set_pointer(create<Command>(sink.queue, mapped.memory(), cl_uint{is_blocking<decltype(sink)>},
                                               to_c(flags), arguments..., sink.waits.count(), sink.waits.data(),
                                               event));
        }
        return receipt;
    }

    template <class Map, class Receipt>
    auto deliver(Map mapping, [[maybe_unused]] Receipt receipt) const {
        if constexpr (is_blocking<decltype(sink_of<Self>(this))>) {
            return mapping;
        } else {
            return PendingMapping<Map>{std::move(mapping), sink_of<Self>(this).guard(receipt)};
        }
    }
};

} // namespace clef::detail
