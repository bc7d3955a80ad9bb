#pragma once

#include <clef/async.hpp>
#include <clef/context.hpp>

#include <utility>

namespace clef {
namespace detail {

/// With no device, it takes the context's first.
CLEF_COLD inline cl_command_queue create_queue(cl_context context, const cl_device_id* given,
                                               CommandQueueProperties flags) {
    Inquiry inquiry;
    cl_device_id first = first_device(inquiry, context);
    cl_device_id device = given ? *given : first;
    const bool takes_list = offers<c::CreateCommandQueueWithProperties>(inquiry, device);
    check_platform(inquiry, "clef::Queue", platform_of(inquiry, first), device);
    if (!takes_list) {
        return create<c::CreateCommandQueue>(context, device, to_c(flags));
    }
    const cl_ulong properties[] = {to_c(QueuePropertiesKey::properties), to_c(flags), 0};
    return create<c::CreateCommandQueueWithProperties>(context, device, to_c(flags) == 0 ? nullptr : properties);
}

} // namespace detail

/// Commands for one device. It has a getter for each CommandQueueInfo.
///
/// Transfers block. Other commands return once they are queued, and make no event; async() is the way to get one.
class CLEF_EMPTY_BASES Queue : public detail::Handle<cl_command_queue>,
                               public detail::FromRaw<Queue>,
                               public detail::CommandQueueInfoGetters<detail::Queries<Queue, CommandQueueInfo>>,
                               public detail::QueueCommands<Queue> {
public:
    using Handle::Handle;

    /// For the context's first device.
    explicit Queue(const Context& context, CommandQueueProperties flags = {})
        : Handle(detail::Adopt{}, detail::create_queue(context.raw(), nullptr, flags)) {}

    Queue(const Context& context, const Device& device, CommandQueueProperties flags = {})
        : Handle(detail::Adopt{}, detail::create_queue(context.raw(), detail::handles(&device), flags)) {}

    /// The next command waits for these events and transfers, and gives an event of its own.
    template <detail::Awaitable... Events>
    auto async(Events&&... events) const& {
        using Waits = decltype(detail::fixed_waits(std::forward<Events>(events)...));
        return Async<Waits>{raw(), detail::fixed_waits(std::forward<Events>(events)...)};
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
    void flush() const { detail::run<detail::c::Flush>(raw()); }

    /// Blocks until every queued command has ended.
    void finish() const { detail::run<detail::c::Finish>(raw()); }

private:
    friend detail::Access;

    [[nodiscard]] CLEF_INLINE detail::QueueSink sink() const noexcept { return {raw()}; }
};

template <>
struct detail::Argument<Queue> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::queue, {}, "Queue"};
};

} // namespace clef
