#pragma once

#include <clef/async.hpp>
#include <clef/context.hpp>
#include <clef/detail/queue_creation.hpp>

#include <optional>
#include <utility>

namespace clef {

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

    /// More than flags needs OpenCL 2.0, or cl_khr_create_command_queue.
    template <class Properties = QueueProperties>
    Queue(const Context& context, const Device& device, const std::type_identity_t<Properties>& properties)
        : Handle(detail::Adopt{}, detail::create_queue_with(context.raw(), device.raw(), properties)) {}

    /// The next command waits for these events and transfers, and gives an event of its own.
    template <detail::Awaitable... Events>
    auto async(Events&&... events) const& {
        using Waits = decltype(detail::fixed_waits(std::forward<Events>(events)...));
        return Async<Waits>{raw(), [&] { return detail::fixed_waits(std::forward<Events>(events)...); }};
    }

    /// The same for a contiguous range of either, such as a std::vector<Event>.
    template <class Range>
        requires detail::Awaitable<detail::HostElement<Range>>
    Async<Range> async(Range&& events) const& {
        return {raw(), [&]() -> Range&& { return std::forward<Range>(events); }};
    }

    /// The same for one that may not be there, such as that of a loop's previous round.
    template <detail::Awaitable Item>
    auto async(const std::optional<Item>& event) const& {
        return Async<List<cl_event>>{raw(), [&] { return event ? List<cl_event>(*event) : List<cl_event>(); }};
    }

    /// The result would outlive a temporary optional.
    template <class Item>
    void async(const std::optional<Item>&&) const& = delete;

    /// The result would outlive a temporary queue.
    template <class... Events>
    void async(Events&&...) const&& = delete;

    /// The range with the local size that the driver would choose for it. The kernel's arguments must be set.
    template <class = void>
    [[nodiscard]] CLEF_COLD NDRange suggest_local_size(const Kernel& kernel, NDRange range) const {
        using Command = detail::c::GetKernelSuggestedLocalWorkSize;
        detail::WorkSizes& sizes = detail::Access::sizes(range);
        detail::check(Command::name,
                      detail::promoted_entry<Command>(raw())(raw(), kernel.raw(), sizes.dimensions,
                                                             range.offsets().data(), sizes.global, sizes.local));
        sizes.has_local = true;
        return range;
    }

    /// Makes this on-device queue the one that kernels get from get_default_queue().
    template <class = void>
    CLEF_COLD void make_device_default() const {
        detail::Inquiry inquiry;
        cl_context context = inquiry.get(detail::about<CommandQueueInfo::context>, raw());
        cl_device_id device = inquiry.get(detail::about<CommandQueueInfo::device>, raw());
        inquiry.throw_if_failed();
        detail::run_if_offered<detail::c::SetDefaultDeviceCommandQueue>(context, device, raw());
    }

    /// Sends the queued commands to the device, without waiting for them.
    template <class = void>
    void flush() const {
        detail::run<detail::c::Flush>(raw());
    }

    /// Blocks until every queued command has ended.
    template <class = void>
    void finish() const {
        detail::run<detail::c::Finish>(raw());
    }

private:
    friend detail::Access;

    [[nodiscard]] CLEF_INLINE detail::QueueSink sink() const noexcept { return {raw()}; }
};

template <>
struct detail::Argument<Queue> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::queue, {}, "Queue"};
};

} // namespace clef
