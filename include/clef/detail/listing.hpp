#pragma once

#include <clef/detail/object.hpp>

#include <vector>

namespace clef::detail {

/// The platforms or devices that an extension lists: `list(room, items, &count)` is called for a count, and again for
/// the items. The error `none` means that there are none.
template <class Item, class Lister>
std::vector<Item> listed(ErrorCode none, Lister list) {
    const auto count_of = [&](cl_uint room, typename Item::Raw* items) {
        cl_uint count = room;
        const Result<void> result = list(room, items, &count);
        if (!result && result.error().code() == none) {
            return cl_uint{0};
        }
        result.value();
        return count;
    };
    const cl_uint room = count_of(0, nullptr);
    const Array<typename Item::Raw> items(room);
    const cl_uint written = room > 0 ? count_of(room, items.data()) : 0;
    return adopt_all<Item>({items.data(), written < room ? written : room});
}

} // namespace clef::detail
