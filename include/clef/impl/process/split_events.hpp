#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/detail/types/throw.hpp>

#include <atomic>
#include <map>
#include <mutex>

namespace clef::detail {

struct CLEF_SHARED SplitEvents {
    struct Link {
        cl_event earlier;
        std::size_t holders;
    };

    std::mutex mutex;
    std::map<cl_event, Link> links;
};

/// Whether the table has any link. Most programs never split a launch, and so never take the lock.
CLEF_SHARED inline std::atomic<bool> has_split_events{false};

CLEF_COLD bool link_split_event(cl_event event, cl_event earlier) noexcept {
    auto& table = process_wide<SplitEvents>();
    const std::scoped_lock lock{table.mutex};
    return ignore_exceptions([&] {
        table.links[event] = {earlier, 1};
        has_split_events = true;
    });
}

CLEF_INLINE void hold_split_event(cl_event event) noexcept {
    if (has_split_events) [[unlikely]] {
        auto& table = process_wide<SplitEvents>();
        const std::scoped_lock lock{table.mutex};
        if (const auto link = table.links.find(event); link != table.links.end()) {
            ++link->second.holders;
        }
    }
}

/// What let_go_of_split_event() does while any event is linked.
CLEF_COLD cl_event let_go_of_link(cl_event event) noexcept {
    auto& table = process_wide<SplitEvents>();
    const std::scoped_lock lock{table.mutex};
    const auto link = table.links.find(event);
    if (link == table.links.end() || --link->second.holders > 0) {
        return nullptr;
    }
    cl_event earlier = link->second.earlier;
    table.links.erase(link);
    has_split_events = !table.links.empty();
    return earlier;
}

CLEF_INLINE cl_event let_go_of_split_event(cl_event event) noexcept {
    return has_split_events ? let_go_of_link(event) : nullptr;
}

CLEF_INLINE cl_event first_part_of(cl_event event) noexcept {
    if (has_split_events) [[unlikely]] {
        auto& table = process_wide<SplitEvents>();
        const std::scoped_lock lock{table.mutex};
        for (auto link = table.links.find(event); link != table.links.end(); link = table.links.find(event)) {
            event = link->second.earlier;
        }
    }
    return event;
}

} // namespace clef::detail
