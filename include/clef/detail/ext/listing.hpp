#pragma once

#include <clef/detail/handles/object.hpp>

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
    std::vector<typename Item::Raw> items(count_of(0, nullptr));
    const cl_uint written = items.empty() ? 0 : count_of(static_cast<cl_uint>(items.size()), items.data());
    items.resize(written < items.size() ? written : items.size());
    return adopt_all<Item>(items);
}

} // namespace clef::detail
