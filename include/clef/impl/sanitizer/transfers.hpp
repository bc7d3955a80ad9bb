// What each command other than a launch reads and writes.
#pragma once

#include <clef/impl/sanitizer/command.hpp>
#include <clef/impl/sanitizer/guarded_shared_memory.hpp>

namespace clef::detail::sanitizing {

using Size = std::size_t;
using Events = const cl_event*;

CLEF_COLD Spans flat(Size offset, Size size) { return {{offset, offset + size}}; }

/// The rows of a box in a buffer. There are none if the driver will refuse it.
CLEF_COLD Spans box_in(const View& buffer, const Size* origin, const Size* region, Size row_pitch, Size slice_pitch) {
    const Size size = buffer.span.size();
    const bool may_fit = origin != nullptr && region != nullptr && region[0] > 0 && region[0] <= size &&
                         region[1] <= size / region[0] &&
                         region[2] <= size / region[0] / (std::max<Size>)(region[1], 1);
    return may_fit ? rows_of(origin, region, row_pitch, slice_pitch) : Spans{};
}

/// The rows of a region of an image, as if the image were packed.
CLEF_COLD Spans pixels_in(const View& image, const Size* origin, const Size* region) {
    if (!image.allocation || !image.allocation->is_image() || !origin || !region) {
        return {};
    }
    const Size pixel = image.allocation->pixel_size;
    const ImageSides& sides = image.allocation->sides;
    const ImageSides start{origin[0] * pixel, origin[1], origin[2]};
    const ImageSides box{region[0] * pixel, region[1], region[2]};
    return box_in(image, start.data(), box.data(), sides[0], sides[0] * sides[1]);
}

/// The bytes of a buffer that a region of an image is copied to or from.
CLEF_COLD Spans packed_pixels(const View& image, const Size* region, Size offset) {
    return image.allocation && region ? flat(offset, region[0] * region[1] * region[2] * image.allocation->pixel_size)
                                      : Spans{};
}

/// Runs a write from a host range. Until the program waits for it, that range must stay as it is.
template <class Enqueue>
cl_int run_write(Command& command, cl_event* event, const void* source, Size size, const Enqueue& enqueue) {
    return command.run(event, enqueue, [&] {
        if (!command.is_blocking && !command.is_held_up() && !command.targets().empty()) {
            watch_range({command.event(), command.stamp(), static_cast<const char*>(source), size, 0, command.label()});
        }
    });
}

CLEF_COLD cl_int on_read_buffer(c::EnqueueReadBuffer::Type next, cl_command_queue queue, cl_mem buffer, cl_uint blocks,
                                Size offset, Size size, void* host, cl_uint count, Events waits, cl_event* event) {
    Command command{"a transfer", queue, count, waits};
    command.is_blocking = blocks != 0;
    command.add(Use::Kind::reads, view_of(buffer), flat(offset, size));
    stop_watching(host, size);
    return command.run(
        event, [&](cl_event* own) { return next(queue, buffer, blocks, offset, size, host, count, waits, own); });
}

CLEF_COLD cl_int on_write_buffer(c::EnqueueWriteBuffer::Type next, cl_command_queue queue, cl_mem buffer,
                                 cl_uint blocks, Size offset, Size size, const void* host, cl_uint count, Events waits,
                                 cl_event* event) {
    Command command{"a transfer", queue, count, waits};
    command.is_blocking = blocks != 0;
    command.add(Use::Kind::writes, view_of(buffer), flat(offset, size));
    return run_write(command, event, host, size,
                     [&](cl_event* own) { return next(queue, buffer, blocks, offset, size, host, count, waits, own); });
}

/// `Host` is const for a write.
template <class Next, class Host>
cl_int on_transfer_rect(Next next, cl_command_queue queue, cl_mem buffer, cl_uint blocks, const Size* origin,
                        const Size* host_origin, const Size* region, Size row_pitch, Size slice_pitch,
                        Size host_row_pitch, Size host_slice_pitch, Host* host, cl_uint count, Events waits,
                        cl_event* event) {
    constexpr bool writes = std::is_const_v<Host>;
    Command command{"a transfer", queue, count, waits};
    command.is_blocking = blocks != 0;
    const View view = view_of(buffer);
    command.add(writes ? Use::Kind::writes : Use::Kind::reads, view,
                box_in(view, origin, region, row_pitch, slice_pitch));
    stop_watching(host, writes ? 0 : SIZE_MAX);
    return command.run(event, [&](cl_event* own) {
        return next(queue, buffer, blocks, origin, host_origin, region, row_pitch, slice_pitch, host_row_pitch,
                    host_slice_pitch, host, count, waits, own);
    });
}

template <class Next, class Host>
cl_int on_transfer_image(Next next, cl_command_queue queue, cl_mem image, cl_uint blocks, const Size* origin,
                         const Size* region, Size row_pitch, Size slice_pitch, Host* host, cl_uint count, Events waits,
                         cl_event* event) {
    constexpr bool writes = std::is_const_v<Host>;
    Command command{"a transfer", queue, count, waits};
    command.is_blocking = blocks != 0;
    const View view = view_of(image);
    command.add(writes ? Use::Kind::writes : Use::Kind::reads, view, pixels_in(view, origin, region));
    stop_watching(host, writes ? 0 : SIZE_MAX);
    const auto enqueue = [&](cl_event* own) {
        return next(queue, image, blocks, origin, region, row_pitch, slice_pitch, host, count, waits, own);
    };
    const Spans packed = packed_pixels(view, region, 0);
    return writes && row_pitch == 0 && slice_pitch == 0 && !packed.empty()
               ? run_write(command, event, host, packed.front().size(), enqueue)
               : command.run(event, enqueue);
}

CLEF_COLD cl_int on_fill_buffer(c::EnqueueFillBuffer::Type next, cl_command_queue queue, cl_mem buffer,
                                const void* pattern, Size pattern_size, Size offset, Size size, cl_uint count,
                                Events waits, cl_event* event) {
    Command command{"a fill", queue, count, waits};
    command.add(Use::Kind::writes, view_of(buffer), flat(offset, size));
    return command.run(event, [&](cl_event* own) {
        return next(queue, buffer, pattern, pattern_size, offset, size, count, waits, own);
    });
}

CLEF_COLD cl_int on_fill_image(c::EnqueueFillImage::Type next, cl_command_queue queue, cl_mem image, const void* color,
                               const Size* origin, const Size* region, cl_uint count, Events waits, cl_event* event) {
    Command command{"a fill", queue, count, waits};
    const View view = view_of(image);
    command.add(Use::Kind::writes, view, pixels_in(view, origin, region));
    return command.run(event,
                       [&](cl_event* own) { return next(queue, image, color, origin, region, count, waits, own); });
}

CLEF_COLD cl_int on_copy_buffer(c::EnqueueCopyBuffer::Type next, cl_command_queue queue, cl_mem from, cl_mem to,
                                Size from_offset, Size to_offset, Size size, cl_uint count, Events waits,
                                cl_event* event) {
    Command command{"a copy", queue, count, waits};
    command.add(Use::Kind::reads, view_of(from), flat(from_offset, size));
    command.add(Use::Kind::writes, view_of(to), flat(to_offset, size));
    return command.run(
        event, [&](cl_event* own) { return next(queue, from, to, from_offset, to_offset, size, count, waits, own); });
}

CLEF_COLD cl_int on_copy_rect(c::EnqueueCopyBufferRect::Type next, cl_command_queue queue, cl_mem from, cl_mem to,
                              const Size* from_origin, const Size* to_origin, const Size* region, Size from_row,
                              Size from_slice, Size to_row, Size to_slice, cl_uint count, Events waits,
                              cl_event* event) {
    Command command{"a copy", queue, count, waits};
    const View source = view_of(from);
    const View target = view_of(to);
    command.add(Use::Kind::reads, source, box_in(source, from_origin, region, from_row, from_slice));
    command.add(Use::Kind::writes, target, box_in(target, to_origin, region, to_row, to_slice));
    return command.run(event, [&](cl_event* own) {
        return next(queue, from, to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice, count,
                    waits, own);
    });
}

CLEF_COLD cl_int on_copy_image(c::EnqueueCopyImage::Type next, cl_command_queue queue, cl_mem from, cl_mem to,
                               const Size* from_origin, const Size* to_origin, const Size* region, cl_uint count,
                               Events waits, cl_event* event) {
    Command command{"a copy", queue, count, waits};
    const View source = view_of(from);
    const View target = view_of(to);
    command.add(Use::Kind::reads, source, pixels_in(source, from_origin, region));
    command.add(Use::Kind::writes, target, pixels_in(target, to_origin, region));
    return command.run(
        event, [&](cl_event* own) { return next(queue, from, to, from_origin, to_origin, region, count, waits, own); });
}

CLEF_COLD cl_int on_copy_image_to_buffer(c::EnqueueCopyImageToBuffer::Type next, cl_command_queue queue, cl_mem from,
                                         cl_mem to, const Size* origin, const Size* region, Size offset, cl_uint count,
                                         Events waits, cl_event* event) {
    Command command{"a copy", queue, count, waits};
    const View image = view_of(from);
    command.add(Use::Kind::reads, image, pixels_in(image, origin, region));
    command.add(Use::Kind::writes, view_of(to), packed_pixels(image, region, offset));
    return command.run(event,
                       [&](cl_event* own) { return next(queue, from, to, origin, region, offset, count, waits, own); });
}

CLEF_COLD cl_int on_copy_buffer_to_image(c::EnqueueCopyBufferToImage::Type next, cl_command_queue queue, cl_mem from,
                                         cl_mem to, Size offset, const Size* origin, const Size* region, cl_uint count,
                                         Events waits, cl_event* event) {
    Command command{"a copy", queue, count, waits};
    const View image = view_of(to);
    command.add(Use::Kind::reads, view_of(from), packed_pixels(image, region, offset));
    command.add(Use::Kind::writes, image, pixels_in(image, origin, region));
    return command.run(event,
                       [&](cl_event* own) { return next(queue, from, to, offset, origin, region, count, waits, own); });
}

/// It serves shared virtual memory and unified memory, as the next does.
CLEF_COLD cl_int on_copy_shared(c::EnqueueSVMMemcpy::Type next, cl_command_queue queue, cl_uint blocks, void* to,
                                const void* from, Size size, cl_uint count, Events waits, cl_event* event) {
    const View source = view_at(from);
    const View target = view_at(to);
    Command command{source.allocation && target.allocation ? "a copy" : "a transfer", queue, count, waits};
    command.is_blocking = blocks != 0;
    command.add(Use::Kind::reads, source, flat(0, size));
    command.add(Use::Kind::writes, target, flat(0, size));
    stop_watching(to, size);
    const auto enqueue = [&](cl_event* own) { return next(queue, blocks, to, from, size, count, waits, own); };
    return source.allocation ? command.run(event, enqueue) : run_write(command, event, from, size, enqueue);
}

CLEF_COLD cl_int on_fill_shared(c::EnqueueSVMMemFill::Type next, cl_command_queue queue, void* to, const void* pattern,
                                Size pattern_size, Size size, cl_uint count, Events waits, cl_event* event) {
    Command command{"a fill", queue, count, waits};
    command.add(Use::Kind::writes, view_at(to), flat(0, size));
    stop_watching(to, size);
    return command.run(event,
                       [&](cl_event* own) { return next(queue, to, pattern, pattern_size, size, count, waits, own); });
}

/// Runs a map. `enqueue(event)` leaves its address in `address`.
template <class Enqueue>
cl_int run_map(Command& command, const View& view, Spans spans, cl_uint blocks, cl_ulong flags, void* const& address,
               cl_event* event, const Enqueue& enqueue) {
    const bool writes = static_cast<MapFlags>(flags) != MapFlags::read;
    command.is_blocking = blocks != 0;
    command.is_map = true;
    command.add(writes ? Use::Kind::writes : Use::Kind::reads, view, std::move(spans));
    // Once the memory is mapped, the caller must get its address. A later call throws what is found from then on.
    command.fails_for_late_mistakes = false;
    return command.run(event, enqueue, [&] {
        with_state([&](State&) {
            for (const auto& [allocation, use] : command.targets()) {
                allocation->may_be_written = allocation->may_be_written || writes;
                if (!command.is_held_up() && !allocation->needs_no_map) {
                    allocation->maps.push_back({address, use});
                }
            }
        });
    });
}

CLEF_COLD void* on_map_buffer(c::EnqueueMapBuffer::Type next, cl_command_queue queue, cl_mem buffer, cl_uint blocks,
                              cl_ulong flags, Size offset, Size size, cl_uint count, Events waits, cl_event* event,
                              cl_int* status) {
    Command command{"a map", queue, count, waits};
    void* address = nullptr;
    *status = run_map(command, view_of(buffer), flat(offset, size), blocks, flags, address, event, [&](cl_event* own) {
        address = next(queue, buffer, blocks, flags, offset, size, count, waits, own, status);
        return *status;
    });
    return address;
}

CLEF_COLD void* on_map_image(c::EnqueueMapImage::Type next, cl_command_queue queue, cl_mem image, cl_uint blocks,
                             cl_ulong flags, const Size* origin, const Size* region, Size* row_pitch, Size* slice_pitch,
                             cl_uint count, Events waits, cl_event* event, cl_int* status) {
    Command command{"a map", queue, count, waits};
    const View view = view_of(image);
    void* address = nullptr;
    *status =
        run_map(command, view, pixels_in(view, origin, region), blocks, flags, address, event, [&](cl_event* own) {
            address =
                next(queue, image, blocks, flags, origin, region, row_pitch, slice_pitch, count, waits, own, status);
            return *status;
        });
    return address;
}

CLEF_COLD cl_int on_map_shared(c::EnqueueSVMMap::Type next, cl_command_queue queue, cl_uint blocks, cl_ulong flags,
                               void* address, Size size, cl_uint count, Events waits, cl_event* event) {
    Command command{"a map", queue, count, waits};
    return run_map(command, view_at(address), flat(0, size), blocks, flags, address, event,
                   [&](cl_event* own) { return next(queue, blocks, flags, address, size, count, waits, own); });
}

/// Runs an unmap. The map's use of the memory lasts until that has ended.
template <class Enqueue>
cl_int run_unmap(Command& command, const View& view, const void* address, cl_event* event, const Enqueue& enqueue) {
    // It may copy the host's bytes back, and it takes away any range that lay in the map.
    command.is_opaque = true;
    return command.run(event, enqueue, [&] {
        if (!view.allocation) {
            return;
        }
        with_state([&](State&) {
            std::vector<OpenMap>& maps = view.allocation->maps;
            const auto map =
                std::find_if(maps.begin(), maps.end(), [&](const OpenMap& open) { return open.address == address; });
            if (map != maps.end()) {
                map->use.stamp = command.stamp();
                if (!command.is_held_up()) {
                    keep_use(*view.allocation, std::move(map->use), command.clock());
                }
                maps.erase(map);
            }
        });
    });
}

CLEF_COLD cl_int on_unmap(c::EnqueueUnmapMemObject::Type next, cl_command_queue queue, cl_mem object, void* address,
                          cl_uint count, Events waits, cl_event* event) {
    Command command{{}, queue, count, waits};
    return run_unmap(command, view_of(object), address, event,
                     [&](cl_event* own) { return next(queue, object, address, count, waits, own); });
}

CLEF_COLD cl_int on_unmap_shared(c::EnqueueSVMUnmap::Type next, cl_command_queue queue, void* address, cl_uint count,
                                 Events waits, cl_event* event) {
    Command command{{}, queue, count, waits};
    return run_unmap(command, view_at(address), address, event,
                     [&](cl_event* own) { return next(queue, address, count, waits, own); });
}

template <bool IsBarrier>
cl_int on_marker(c::EnqueueMarkerWithWaitList::Type next, cl_command_queue queue, cl_uint count, Events waits,
                 cl_event* event) {
    Command command{{}, queue, count, waits};
    command.follows_all = count == 0;
    command.precedes_all = IsBarrier;
    return command.run(event, [&](cl_event* own) { return next(queue, count, waits, own); });
}

/// A command that has only its place in the order, such as a migration. `Leading` stand before its wait list.
template <class Next, class... Leading>
cl_int on_other_command(Next next, cl_command_queue queue, Leading... leading, cl_uint count, Events waits,
                        cl_event* event) {
    Command command{{}, queue, count, waits};
    return command.run(event, [&](cl_event* own) { return next(queue, leading..., count, waits, own); });
}

/// Some drivers refuse to migrate a sub-buffer, so a guarded buffer moves with its guards, which must keep their bytes.
CLEF_COLD cl_int on_migrate(c::EnqueueMigrateMemObjects::Type next, cl_command_queue queue, cl_uint object_count,
                            const cl_mem* objects, cl_ulong flags, cl_uint count, Events waits, cl_event* event) {
    std::vector<cl_mem> moved(objects, objects ? objects + object_count : nullptr);
    for (cl_mem& object : moved) {
        const View view = view_of(object);
        if (view.allocation && view.allocation->size != view.allocation->contents.size()) {
            flags &= ~to_c(MemMigrationFlags::content_undefined);
            object = view.disguise.hides_parent && !view.disguise.parent ? view.allocation->object : object;
        }
    }
    const auto enqueue = [&](cl_event* own) {
        return next(queue, object_count, moved.empty() ? objects : moved.data(), flags, count, waits, own);
    };
    return state().sanitizers > 0 && !OwnCommands::is_active() ? Command{{}, queue, count, waits}.run(event, enqueue)
                                                               : enqueue(event);
}

/// A command in a form of OpenCL 1.1, which has no wait list of the usual kind.
template <class Next, class... Rest>
cl_int on_old_command(Next next, cl_command_queue queue, Rest... rest) {
    const cl_int status = next(queue, rest...);
    add_unknown_command(queue);
    return status;
}

CLEF_COLD cl_int on_native_kernel(c::EnqueueNativeKernel::Type next, cl_command_queue queue, Callback<void*> function,
                                  void* arguments, Size size, cl_uint buffer_count, const cl_mem* buffers,
                                  const void** places, cl_uint count, Events waits, cl_event* event) {
    Command command{{}, queue, count, waits};
    command.may_wait_for_host = command.is_opaque = true;
    return command.run(event, [&](cl_event* own) {
        return next(queue, function, arguments, size, buffer_count, buffers, places, count, waits, own);
    });
}

/// A `callback` frees the memory itself, so it gets the addresses that the program knows.
CLEF_COLD cl_int on_enqueue_svm_free(c::EnqueueSVMFree::Type next, cl_command_queue queue, cl_uint address_count,
                                     void** addresses, Callback<cl_command_queue, cl_uint, void**, void*> callback,
                                     void* user_data, cl_uint count, Events waits, cl_event* event) {
    std::vector<std::shared_ptr<Allocation>> freed;
    std::vector<void*> known_to_driver;
    for (cl_uint i = 0; addresses && !callback && i < address_count; ++i) {
        freed.push_back(view_at(addresses[i]).allocation);
        known_to_driver.push_back(unlist_shared_memory(addresses[i]));
    }
    const auto enqueue = [&](cl_event* own) {
        return next(queue, address_count, freed.empty() ? addresses : known_to_driver.data(), callback, user_data,
                    count, waits, own);
    };
    const cl_int status =
        state().sanitizers > 0 ? Command{{}, queue, count, waits}.run(event, enqueue) : enqueue(event);
    for (const auto& allocation : freed) {
        if (status != 0 && allocation) {
            allocation->is_freed = false;
            with_state([&](State& known) {
                known.shared_memory[allocation->address + allocation->contents.begin] = allocation;
            });
        }
    }
    return status;
}

} // namespace clef::detail::sanitizing
