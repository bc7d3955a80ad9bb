// Changes the request for a new image so that a driver with a quirk makes the right one, or else refuses it.
#pragma once

#include <clef/impl/memory/image_rules.hpp>

#include <cstring>
#include <vector>

namespace clef::detail {

CLEF_COLD void refuse_for_quirk(Attempt& attempt, const ImageRequest& request, const char* fault) {
    refuse_image(attempt, request, ErrorCode::invalid_operation, concat(driver_name(request.context), ' ', fault));
}

/// The host's pixels without the gaps between their rows.
CLEF_COLD std::vector<char> pack_pixels(const void* host, const FlatPixels& flat) {
    std::vector<char> packed(flat.row_size * flat.rows * flat.slices);
    for (std::size_t i = 0; i < flat.rows * flat.slices; ++i) {
        const std::size_t start = i % flat.rows * flat.row_pitch + i / flat.rows * flat.slice_pitch;
        std::memcpy(&packed[i * flat.row_size], static_cast<const char*>(host) + start, flat.row_size);
    }
    return packed;
}

/// Makes a driver that ignores a pitch find the host's pixels. The request may then point to `packed`.
CLEF_COLD void adapt_pitches(Attempt& attempt, ImageRequest& request, const FlatPixels& flat,
                             std::vector<char>& packed) {
    ImageDesc& desc = request.desc;
    if (attempt.failed() || (desc.image_row_pitch == 0 && desc.image_slice_pitch == 0)) {
        return;
    }
    if (!has_quirk(Quirk::new_image_ignores_pitches, request.context)) {
        const bool ignores_slice_pitch = has(request.flags, MemFlags::use_host_ptr) &&
                                         has_quirk(Quirk::wrapped_image_ignores_slice_pitch, request.context);
        if (desc.image_type == MemObjectType::image1d_array) {
            if (ignores_slice_pitch || has_quirk(Quirk::ignores_layer_pitch, request.context)) {
                desc.image_row_pitch = flat.slice_pitch;
            }
        } else if (ignores_slice_pitch && flat.slices > 1 && flat.slice_pitch != flat.row_pitch * flat.rows) {
            refuse_for_quirk(attempt, request,
                             "ignores the slice pitch of wrapped memory; copy it, or wrap slices without gaps");
        }
        return;
    }
    desc.image_row_pitch = 0;
    desc.image_slice_pitch = 0;
    if (flat.has_gaps() && has(request.flags, MemFlags::use_host_ptr)) {
        refuse_for_quirk(attempt, request, "ignores the pitches of wrapped memory; copy it, or wrap rows without gaps");
    } else if (flat.has_gaps()) {
        packed = pack_pixels(request.host, flat);
        request.host = packed.data();
    }
}

/// Gives an image on a sub-buffer the flags of that, and with Quirk::no_image_on_sub_buffer moves it to the parent.
/// That serves if both start at the same byte, as a pooled buffer and its block do.
CLEF_COLD void adapt_base(Attempt& attempt, ImageRequest& request) {
    cl_mem buffer = request.desc.mem_object;
    cl_mem parent = ask<MemInfo::associated_memobject>(attempt, buffer);
    if (!parent) {
        return;
    }
    // Some drivers would give the image the flags of the parent.
    request.flags = with_inherited_flags(request.flags, ask<MemInfo::flags>(attempt, buffer));
    if (!has_quirk(Quirk::no_image_on_sub_buffer, buffer)) {
        return;
    }
    if (ask<MemInfo::offset>(attempt, buffer) != 0) {
        refuse_for_quirk(attempt, request,
                         "makes no image on a sub-buffer at an offset; copy it to a buffer of its own");
    }
    request.desc.mem_object = parent;
}

CLEF_INLINE void check_layers(Attempt& attempt, const ImageRequest& request) {
    const MemObjectType type = request.desc.image_type;
    if ((type == MemObjectType::image1d_array || type == MemObjectType::image2d_array) &&
        request.desc.image_array_size > 1 && has_quirk(Quirk::loses_image_layers, request.context)) {
        refuse_for_quirk(attempt, request, "keeps only the first layer of an image array; use a 2D or 3D image");
    }
}

} // namespace clef::detail
