// Makes buffers with a guard zone at either end, and keeps that from showing in their queries.
//
// On a device that works in the host's memory, the buffer wraps the middle of a larger block. On any other, it is a
// sub-buffer of a larger buffer. Either way its size and offsets are what the program asked for, so no command needs
// translating, and C code can use the handle.
#pragma once

#include <clef/detail/memory/view.hpp>
#include <clef/impl/sanitizer/inspector.hpp>

#include <chrono>
#include <cstring>

namespace clef::detail::sanitizing {

inline constexpr MemFlags host_memory_flags = MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;
inline constexpr MemFlags host_access_flags =
    MemFlags::host_no_access | MemFlags::host_read_only | MemFlags::host_write_only;
inline constexpr MemFlags kernel_access_flags = MemFlags::read_write | MemFlags::read_only | MemFlags::write_only;

/// The destructor callback of a listed object. It may come so late that a new object has the address.
CLEF_COLD void CL_CALLBACK forget_object(cl_mem object, void* listing) noexcept {
    const auto forgotten = with_state([&](State& known) {
        const auto found = known.objects.find(object);
        const bool is_same =
            found != known.objects.end() && found->second.listing == reinterpret_cast<std::uintptr_t>(listing);
        return known.objects.extract(is_same ? object : nullptr);
    });
}

/// Forgets the deleted object whose address a new one has, if its callback has yet to come.
CLEF_COLD cl_mem forget_predecessor(cl_mem made) noexcept {
    const auto forgotten = with_state([&](State& known) { return known.objects.extract(made); });
    return made;
}

/// Whether an object is a sub-buffer of a padded one, on a driver that blocks in its release until its commands have
/// ended, and that crashes if another of the same parent is made or released meanwhile.
CLEF_COLD bool needs_care(const View& view) noexcept {
    return view.disguise.hides_parent && has_quirk(Quirk::destructor_callback_before_release, view.allocation->context);
}

/// Waits for this thread's turn at such sub-buffers, though not for long, since a release may be blocked.
CLEF_COLD std::unique_lock<std::recursive_timed_mutex> take_turn(const View& view) {
    if (!needs_care(view)) {
        return {};
    }
    return {state().sub_buffer_mutex, std::chrono::system_clock::now() + std::chrono::seconds{1}};
}

/// The view keeps the padded buffer until the release of its sub-buffer has returned.
CLEF_COLD cl_int on_release_memory(c::ReleaseMemObject::Type next, cl_mem object) {
    const View view = view_of(object);
    // The release of a plain buffer wouldn't block behind a user event, so this one must not either.
    if (Attempt attempt; needs_care(view) && ask<MemInfo::reference_count>(attempt, object) == 1) {
        const bool is_put_off = with_state([&](State&) {
            if (view.allocation->unfinished > 0) {
                view.allocation->releases_put_off.push_back(object);
            }
            return view.allocation->unfinished > 0;
        });
        if (is_put_off) {
            return 0;
        }
    }
    const auto turn = take_turn(view);
    return next(object);
}

/// Lists an object until the driver deletes it. Returns false if the driver can't tell of that.
CLEF_COLD bool list_object(cl_mem object, View view) {
    view.listing = ++state().objects_listed;
    auto* const listing = reinterpret_cast<void*>(view.listing); // NOLINT(performance-no-int-to-ptr)
    Attempt attempt;
    call<c::SetMemObjectDestructorCallback>(attempt, object, &forget_object, listing);
    if (!attempt.failed()) {
        const View replaced = with_state([&](State& known) { return std::exchange(known.objects[object], view); });
    }
    return !attempt.failed();
}

/// A view of the whole of a new allocation that has no guards yet.
CLEF_COLD View new_view(cl_context context, MemFlags flags, std::size_t size) {
    View view{std::make_shared<Allocation>(), {0, size}, has(flags, MemFlags::read_only)};
    Allocation& allocation = *view.allocation;
    allocation.context = context;
    allocation.contents = view.span;
    allocation.size = size;
    allocation.is_barred_to_host = (flags & host_access_flags) != MemFlags{};
    allocation.wraps_user_memory = has(flags, MemFlags::use_host_ptr);
    allocation.serial = with_state([](State& known) { return ++known.allocations_made; });
    return view;
}

/// Puts `front` bytes of guard before a new allocation's contents, and a guard behind them.
CLEF_COLD void add_guards(View& view, std::size_t front) {
    view.span = {front, front + view.span.size()};
    view.allocation->contents = view.span;
    view.allocation->size = view.span.end + guard_bytes;
}

/// Whether kernels work in wrapped host memory as it is, and a buffer on it can do all that another can.
CLEF_COLD bool works_in_host_memory(cl_context context) {
    Attempt attempt;
    // A driver with the second quirk runs its kernels on another machine, whatever its devices say of their memory.
    bool is_host = !has_quirk(Quirk::no_image_on_wrapped_memory, context) &&
                   !has_quirk(Quirk::kernel_ignores_sub_buffer_offset, context);
    for (cl_device_id device : ask<ContextInfo::devices>(attempt, context)) {
        const DeviceType type = ask<DeviceInfo::type>(attempt, device);
        is_host = is_host && has(type, DeviceType::cpu) && !has(type, DeviceType::gpu) &&
                  ask<DeviceInfo::host_unified_memory>(attempt, device);
    }
    return is_host && !attempt.failed();
}

CLEF_COLD Handle<cl_mem> wrap_padded_memory(View& view, MemFlags flags, const void* initial) {
    add_guards(view, guard_bytes);
    Allocation& allocation = *view.allocation;
    allocation.own_memory.reset(static_cast<char*>(::operator new(allocation.size, FreeHostMemory::alignment)));
    allocation.address = allocation.own_memory.get();
    char* const contents = allocation.address + view.span.begin;
    if (initial) {
        std::memcpy(contents, initial, view.span.size());
    }
    view.disguise = {.hides_host_memory = true, .host_flags = flags & host_memory_flags};
    Attempt attempt;
    allocation.object =
        call<c::CreateBuffer>(attempt, allocation.context, to_c((flags & ~host_memory_flags) | MemFlags::use_host_ptr),
                              view.span.size(), contents);
    allocation.object_start = view.span.begin;
    return {Adopt{}, allocation.object};
}

CLEF_COLD Handle<cl_mem> divide_padded_buffer(View& view, MemFlags flags, const void* initial) {
    Allocation& allocation = *view.allocation;
    // An image must then be made on the padded buffer, so the two must start at the same byte.
    add_guards(view, has_quirk(Quirk::no_image_on_sub_buffer, allocation.context) ? 0 : guard_bytes);
    std::string padded_initial(initial ? allocation.size : 0, '\0');
    if (initial) {
        std::memcpy(&padded_initial[view.span.begin], initial, view.span.size());
    }
    view.disguise = {.host_flags = flags & host_memory_flags, .hides_parent = true};
    Attempt attempt;
    allocation.padded = {Adopt{}, call<c::CreateBuffer>(attempt, allocation.context, to_c(flags), allocation.size,
                                                        initial ? padded_initial.data() : nullptr)};
    allocation.object = allocation.padded.raw();
    const BufferRegion region{view.span.begin, view.span.size()};
    return {Adopt{}, call<c::CreateSubBuffer>(attempt, allocation.object, to_c(flags & ~host_memory_flags),
                                              to_c(BufferCreateType::region), &region)};
}

/// A buffer with guards. It is null if the request is unusual, wrong or too large for them.
CLEF_COLD cl_mem create_guarded_buffer(cl_context context, MemFlags flags, std::size_t size, const void* initial) {
    Attempt attempt;
    const cl_ulong limit = ask<DeviceInfo::max_mem_alloc_size>(attempt, first_device(attempt, context));
    if ((flags & ~(kernel_access_flags | host_access_flags | host_memory_flags)) != MemFlags{} ||
        has(flags, MemFlags::copy_host_ptr) != (initial != nullptr) || size == 0 || size > limit ||
        limit - size < 2 * guard_bytes) {
        return nullptr;
    }
    const OwnCommands own;
    View view = new_view(context, flags, size);
    Handle<cl_mem> buffer;
    // Without room for the padding, the driver may still have room for the buffer.
    ignore_exceptions([&] {
        buffer = works_in_host_memory(context) ? wrap_padded_memory(view, flags, initial)
                                               : divide_padded_buffer(view, flags, initial);
    });
    return buffer.raw() && list_object(buffer.raw(), view) ? Access::disown(buffer) : nullptr;
}

/// Makes a buffer with guards, or else as `create()` does.
template <class Create>
cl_mem create_listed_buffer(cl_context context, bool has_properties, cl_ulong bits, std::size_t size, void* host,
                            cl_int* status, const Create& create) {
    const auto flags = static_cast<MemFlags>(bits);
    if (cl_mem guarded = has_properties ? nullptr : create_guarded_buffer(context, flags, size, host)) {
        *status = 0;
        return guarded;
    }
    cl_mem plain = create();
    if (plain && size > 0) {
        const View view = new_view(context, flags, size);
        view.allocation->object = plain;
        list_object(plain, view);
    }
    return plain;
}

CLEF_COLD cl_mem on_create_buffer(c::CreateBuffer::Type next, cl_context context, cl_ulong flags, std::size_t size,
                                  void* host, cl_int* status) {
    return create_listed_buffer(context, false, flags, size, host, status,
                                [&] { return next(context, flags, size, host, status); });
}

CLEF_COLD cl_mem on_create_buffer_with_properties(c::CreateBufferWithProperties::Type next, cl_context context,
                                                  const cl_ulong* properties, cl_ulong flags, std::size_t size,
                                                  void* host, cl_int* status) {
    return create_listed_buffer(context, properties != nullptr, flags, size, host, status,
                                [&] { return next(context, properties, flags, size, host, status); });
}

CLEF_COLD cl_mem on_create_sub_buffer(c::CreateSubBuffer::Type next, cl_mem parent, cl_ulong flags, cl_uint type,
                                      const void* info, cl_int* status) {
    View view = view_of(parent);
    if (!view.allocation || !info || type != to_c(BufferCreateType::region) || view.allocation->is_image() ||
        view.disguise.parent) {
        return next(parent, flags, type, info, status);
    }
    const BufferRegion asked = *static_cast<const BufferRegion*>(info);
    if (asked.origin > view.span.size() || asked.size > view.span.size() - asked.origin) {
        *status = to_c(ErrorCode::invalid_value);
        return nullptr;
    }
    view.span = {view.span.begin + asked.origin, view.span.begin + asked.origin + asked.size};
    const BufferRegion moved{view.span.begin, asked.size};
    const bool is_moved = view.disguise.hides_parent;
    const auto turn = take_turn(view);
    cl_mem made =
        is_moved ? next(view.allocation->object, flags, type, &moved, status) : next(parent, flags, type, info, status);
    if (!made) {
        return nullptr;
    }
    if ((static_cast<MemFlags>(flags) & kernel_access_flags) != MemFlags{}) {
        view.is_read_only = has(static_cast<MemFlags>(flags), MemFlags::read_only);
    }
    if (is_moved) {
        Attempt ignored;
        keep_base(ignored, made, parent);
        view.disguise.parent = parent;
        view.disguise.offset = asked.origin;
    }
    const auto loan = with_state([&](State&) { return view.allocation->loan.lock(); });
    if (loan && loan->contents.contains(view.span)) {
        view.allocation = loan;
    }
    list_object(made, view);
    return made;
}

/// Lists a pool's loan as an allocation of its own, whose guards lie in its block.
CLEF_COLD void add_loan(cl_mem lent, std::size_t margin) {
    const View block = view_of(lent);
    if (!block.allocation) {
        return;
    }
    View view = new_view(block.allocation->context, {}, block.span.size());
    Allocation& loan = *view.allocation;
    view.disguise = block.disguise;
    view.listing = block.listing;
    Attempt attempt;
    if (block.allocation->padded.raw() || block.allocation->own_memory) {
        add_guards(view, block.span.begin);
        loan.object = block.allocation->object;
        loan.object_start = block.allocation->object_start;
        loan.address = block.allocation->address;
        loan.padded = block.allocation->padded;
    } else if (auto* const wrapped = static_cast<char*>(ask<MemInfo::host_ptr>(attempt, lent)); wrapped && margin > 0) {
        add_guards(view, margin);
        loan.object = lent;
        loan.object_start = margin;
        loan.address = wrapped - margin;
    } else {
        loan.object = lent;
    }
    with_state([&](State& known) {
        // The pool has made sure that the commands of earlier loans have ended.
        block.allocation->uses.clear();
        block.allocation->loan = view.allocation;
        known.objects[lent] = view;
    });
}

/// Makes an image as `create(desc)` does, and lists it.
template <class Create>
cl_mem create_listed_image(cl_context context, cl_ulong flags, const _cl_image_desc* given, const Create& create) {
    if (!given) {
        return create(given);
    }
    ImageDesc desc;
    std::memcpy(static_cast<void*>(&desc), given, sizeof desc);
    cl_mem base = desc.mem_object;
    const View under = view_of(base);
    // After the last Sanitizer, only an image on memory that it made needs a record.
    if (state().sanitizers == 0 && !under.allocation) {
        return create(given);
    }
    const bool is_moved = under.disguise.hides_parent && !under.allocation->is_image() && under.span.begin == 0;
    desc.mem_object = is_moved ? under.allocation->object : base;
    cl_mem image = create(reinterpret_cast<const _cl_image_desc*>(&desc));
    if (!image || desc.num_mip_levels > 1) {
        return image;
    }
    Attempt attempt;
    const std::size_t pixel = ask<ImageInfo::element_size>(attempt, image);
    const bool has_rows = desc.image_type == MemObjectType::image2d || desc.image_type == MemObjectType::image3d ||
                          desc.image_type == MemObjectType::image2d_array;
    ImageSides sides{desc.image_width * pixel, has_rows ? desc.image_height : 1,
                     desc.image_type == MemObjectType::image3d ? desc.image_depth : 1};
    if (desc.image_type == MemObjectType::image1d_array || desc.image_type == MemObjectType::image2d_array) {
        sides[has_rows ? 2 : 1] = desc.image_array_size;
    }
    View view = new_view(context, static_cast<MemFlags>(flags), sides[0] * sides[1] * sides[2]);
    view.allocation->object = image;
    view.allocation->sides = sides;
    view.allocation->pixel_size = pixel;
    view.disguise = {under.disguise.hides_host_memory,
                     under.disguise.hides_host_memory ? under.disguise.host_flags : MemFlags{}, is_moved, base};
    if (is_moved) {
        keep_base(attempt, image, base);
    }
    if (under.allocation) {
        with_state([&](State&) { under.allocation->has_image = true; });
    }
    if (pixel > 0) {
        list_object(image, view);
    }
    return image;
}

CLEF_COLD cl_mem on_create_image(c::CreateImage::Type next, cl_context context, cl_ulong flags,
                                 const _cl_image_format* format, const _cl_image_desc* desc, void* host,
                                 cl_int* status) {
    return create_listed_image(context, flags, desc, [&](const _cl_image_desc* placed) {
        return next(context, flags, format, placed, host, status);
    });
}

CLEF_COLD cl_mem on_create_image_with_properties(c::CreateImageWithProperties::Type next, cl_context context,
                                                 const cl_ulong* properties, cl_ulong flags,
                                                 const _cl_image_format* format, const _cl_image_desc* desc, void* host,
                                                 cl_int* status) {
    return create_listed_image(context, flags, desc, [&](const _cl_image_desc* placed) {
        return next(context, properties, flags, format, placed, host, status);
    });
}

/// Replaces a query's answer, if the caller has room for it.
template <class T>
void replace_answer(std::size_t room, void* value, const T& answer) noexcept {
    if (value && room >= sizeof(T[1])) {
        std::memcpy(value, static_cast<const void*>(&answer), sizeof(T[1]));
    }
}

CLEF_COLD cl_int on_get_memory_info(c::GetMemObjectInfo::Type next, cl_mem object, cl_uint id, std::size_t room,
                                    void* value, std::size_t* size) {
    const cl_int status = next(object, id, room, value, size);
    const auto asked = static_cast<MemInfo>(id);
    const Disguise disguise = status == 0 && value ? view_of(object).disguise : Disguise{};
    if (MemFlags flags{};
        asked == MemInfo::flags && room >= sizeof flags && (disguise.hides_host_memory || disguise.hides_parent)) {
        std::memcpy(&flags, value, sizeof flags);
        replace_answer(room, value, (flags & ~MemFlags::use_host_ptr) | disguise.host_flags);
    } else if (asked == MemInfo::host_ptr &&
               (disguise.hides_host_memory || (disguise.hides_parent && !disguise.parent))) {
        replace_answer(room, value, static_cast<void*>(nullptr));
    } else if (asked == MemInfo::associated_memobject && disguise.hides_parent) {
        replace_answer(room, value, disguise.parent);
    } else if (asked == MemInfo::offset && disguise.hides_parent) {
        replace_answer(room, value, disguise.offset);
    }
    return status;
}

CLEF_COLD cl_int on_get_image_info(c::GetImageInfo::Type next, cl_mem image, cl_uint id, std::size_t room, void* value,
                                   std::size_t* size) {
    const cl_int status = next(image, id, room, value, size);
    if (status == 0 && id == to_c(ImageInfo::buffer)) {
        if (const Disguise disguise = view_of(image).disguise; disguise.hides_parent) {
            replace_answer(room, value, disguise.parent);
        }
    }
    return status;
}

} // namespace clef::detail::sanitizing
