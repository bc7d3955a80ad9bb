#pragma once

#include <clef/detail/object/object.hpp>

#include <optional>
#include <vector>

namespace clef::detail {

/// The platforms or devices that an extension lists: `list(room, items, &count)` is called for a count, and again for
/// the items. The error `none` means that there are none.
template <class Item, class Lister>
std::vector<Item> listed(ErrorCode none, Lister list) {
    Attempt attempt;
    std::optional<Error> failure;
    const auto items = enumerate<typename Item::Raw>(attempt, [&](cl_uint room, typename Item::Raw* raw, cl_uint* count) {
        if (const Result<void> result = list(room, raw, count); !result) {
            failure = result.error();
            *count = 0;
        }
    });
    if (failure && failure->code() != none) {
        CLEF_THROW(Error{*failure});
    }
    return adopt_all<Item>(attempt.value(items));
}

} // namespace clef::detail
