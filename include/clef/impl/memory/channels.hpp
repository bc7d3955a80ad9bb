#pragma once

#include <string_view>

namespace clef::detail {

CLEF_INLINE ValueType::Family colour_family(ChannelType channels) noexcept {
    using Family = ValueType::Family;
    if (channels >= ChannelType::signed_int8 && channels <= ChannelType::unsigned_int32) {
        return channels <= ChannelType::signed_int32 ? Family::signed_integer : Family::unsigned_integer;
    }
    if (channels >= ChannelType::snorm_int8 && channels <= ChannelType::unorm_int_101010_2) {
        return Family::floating;
    }
    // An extension's channel types have no such order, so their names tell.
    const char* const name = find_name(value_names(channels), to_c(channels));
    if (!name) {
        return Family::opaque;
    }
    const auto holds = [name](std::string_view word) {
        return std::string_view{name}.find(word) != std::string_view::npos;
    };
    if (!holds("SIGNED_INT")) {
        return Family::floating;
    }
    return holds("UNSIGNED_INT") ? Family::unsigned_integer : Family::signed_integer;
}

} // namespace clef::detail
