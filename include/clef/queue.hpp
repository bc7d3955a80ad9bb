#pragma once

#include <clef/async.hpp>
#include <clef/context.hpp>

#include <utility>

namespace clef {

/// Commands for one device. It has a getter for each CommandQueueInfo.
///
/// Transfers block. Other commands return once they are queued, and make no event; async() is the way to get one.
class CLEF_EMPTY_BASES Queue : public detail::CommandQueueInfoGetters<detail::Object<Queue, CommandQueueInfo>>,
                               public detail::QueueCommands<Queue> {
public:
    using CommandQueueInfoGetters::CommandQueueInfoGetters;

    /// For the context's first device.
    explicit Queue(const Context& context, CommandQueueProperties flags = {})
        : Queue(create(context.raw(), first_device(context.raw()), flags)) {}

    Queue(const Context& context, const Device& device, CommandQueueProperties flags = {})
        : Queue(create(context.raw(), device.raw(), flags)) {}

    /// The next command waits for these events and transfers, and gives an event of its own.
    template <detail::Awaitable... Events>
    Async<detail::FixedWaits<Events...>> async(Events&&... events) const& {
        return {raw(), detail::FixedWaits<Events...>{std::forward<Events>(events)...}};
    }

    /// The same for a contiguous range of either, such as a std::vector<Event>.
    template <class Range>
        requires detail::Awaitable<detail::HostElement<Range>>
    Async<Range> async(Range&& events) const& {
        return {raw(), std::forward<Range>(events)};
    }

    /// The result would outlive a temporary queue.
    template <class... Events>
    void async(Events&&...) const&& = delete;

    /// Sends the queued commands to the device, without waiting for them.
    void flush() const { api::flush(raw()).value(); }

    /// Blocks until every queued command has ended.
    void finish() const { api::finish(raw()).value(); }

private:
    friend detail::Access;

    [[nodiscard]] detail::QueueSink sink() const noexcept { return {raw()}; }

    static cl_device_id first_device(cl_context context) {
        const auto devices = detail::peek<ContextInfo::devices>(context).value();
        return devices.size() > 0 ? devices[0] : nullptr;
    }

    static detail::Handle<cl_command_queue> create(cl_context context, cl_device_id device, CommandQueueProperties flags) {
        detail::check_same_platform("clef::Queue", context, device);
        if (!detail::offers<api::create_command_queue_with_properties>(device).value()) {
            return detail::own(api::create_command_queue(context, device, flags));
        }
        QueueProperties properties;
        if (flags != CommandQueueProperties{}) {
            properties.properties(flags);
        }
        return detail::own(api::create_command_queue_with_properties(context, device, properties));
    }
};

template <>
struct detail::Argument<Queue> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::queue, {}, "Queue"};
};

} // namespace clef
