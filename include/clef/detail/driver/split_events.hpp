// Lets the event of a launch in several parts give the times of the whole.
//
// The user gets the last part's event, and an Event is nothing but its handle. So a table leads from each part's event
// to that of the part before, and the first has the times up to the start. An entry lasts as long as any object of Clef
// holds its event. That also spares PoCL 3.1, which aborts when a command fails whose event nobody holds.
#pragma once

#include <clef/detail/base/lock.hpp>
#include <clef/info.hpp>

#include <atomic>
#include <new>

namespace clef::detail {

/// The table. No driver is called under its lock, so a callback may use it.
class SplitEvents {
public:
    /// Adds an entry whose event has one holder. It takes over a reference to `earlier`, unless it returns false for
    /// lack of memory.
    CLEF_COLD bool add(cl_event event, cl_event earlier) noexcept {
        auto* const entry = new (std::nothrow) Entry{event, earlier, 1, nullptr};
        if (entry) {
            const Lock lock{is_locked_};
            *find(event) = entry;
            size_.fetch_add(1);
        }
        return entry != nullptr;
    }

    /// Counts one more holder of an event.
    CLEF_INLINE void hold(cl_event event) noexcept {
        if (size_.load() != 0) [[unlikely]] {
            count_holders(event, 1);
        }
    }

    /// Counts one holder fewer. After the last, it returns the earlier part's event for the caller to release.
    [[nodiscard]] CLEF_INLINE cl_event let_go(cl_event event) noexcept {
        return size_.load() != 0 ? count_holders(event, -1) : nullptr;
    }

    /// The event that has the start of the command: that of its first part, or else `event` itself, which the caller
    /// must hold.
    [[nodiscard]] cl_event first_part(cl_event event) noexcept {
        if (size_.load() != 0) [[unlikely]] {
            const Lock lock{is_locked_};
            while (const Entry* const entry = *find(event)) {
                event = entry->earlier;
            }
        }
        return event;
    }

private:
    struct Entry {
        cl_event event;
        cl_event earlier;
        std::ptrdiff_t holders;
        Entry* next;
    };

    static constexpr std::size_t bucket_count = 2039;

    /// The link that points to an event's entry, or else the null one at which to add it. The caller holds the lock.
    CLEF_INLINE Entry** find(cl_event event) noexcept {
        Entry** link = &buckets_[reinterpret_cast<std::uintptr_t>(event) % bucket_count];
        while (*link && (*link)->event != event) {
            link = &(*link)->next;
        }
        return link;
    }

    CLEF_NOINLINE cl_event count_holders(cl_event event, int change) noexcept {
        const Lock lock{is_locked_};
        Entry** const link = find(event);
        Entry* const entry = *link;
        if (!entry) {
            return nullptr;
        }
        entry->holders += change;
        if (entry->holders > 0) {
            return nullptr;
        }
        cl_event earlier = entry->earlier;
        *link = entry->next;
        size_.fetch_sub(1);
        delete entry;
        return earlier;
    }

    std::atomic<std::size_t> size_{0};
    std::atomic<bool> is_locked_{false};
    Entry* buckets_[bucket_count]{};
};

CLEF_SHARED inline constinit SplitEvents split_events;

/// The event to ask for one of a command's times.
inline cl_event event_with_time(cl_event event, ProfilingInfo time) noexcept {
    const bool is_early =
        time == ProfilingInfo::queued || time == ProfilingInfo::submit || time == ProfilingInfo::start;
    return is_early ? split_events.first_part(event) : event;
}

} // namespace clef::detail
