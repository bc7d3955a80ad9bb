#pragma once

#include <clef/detail/commands/sink.hpp>
#include <clef/memory.hpp>

#include <initializer_list>

namespace clef::detail {

/// Commands that change no data, only when others run or where their memory lies.
template <class Self>
class OrderCommands {
public:
    /// Ends when the events given to async() have, or with none given, every earlier command.
    auto marker() const {
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueMarkerWithWaitList>(sink, 1));
    }

    /// A marker that every later command waits for, even in an out-of-order queue.
    auto barrier() const {
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(submit<c::EnqueueBarrierWithWaitList>(sink, 1));
    }

    /// Moves buffers or images to this queue's device, or with the flag `host` to the host.
    auto migrate(List<cl_mem> objects, MemMigrationFlags flags = {}) const {
        const auto& sink = sink_of<Self>(this);
        return sink.ticket(
            submit<c::EnqueueMigrateMemObjects>(sink, objects.size(), objects.count(), objects.data(), to_c(flags)));
    }

    auto migrate(std::initializer_list<Memory> objects, MemMigrationFlags flags = {}) const {
        return migrate(List<cl_mem>(objects), flags);
    }
};

} // namespace clef::detail
