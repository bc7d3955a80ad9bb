// The sink that records commands in a command buffer, in the signatures of the device's revision.
#pragma once

#include <clef/api/khr_command_buffer.hpp>
#include <clef/api/khr_command_buffer_mutable_dispatch.hpp>
#include <clef/detail/ext/calls.hpp>

#include <map>
#include <optional>

namespace clef::detail {

/// A command buffer and all that is needed to call it.
struct Recording {
    using Table = api::KhrCommandBuffer;
    using Updates = api::KhrCommandBufferMutableDispatch;

    static constexpr Revisions served{{0, 9, 0}, Table::revision};
    /// Before it, a buffer that has been enqueued is "pending", and needs a flag to be enqueued again.
    static constexpr Version pending_removed{0, 9, 8};

    Recording(const Queue& owner, CommandBufferPropertiesKhr properties)
        : queue(owner), context(owner.context()), device(owner.device()),
          table(load_for_device<Table>(device.raw(), served).value()), revision(revision_on(device)) {
        using Flags = CommandBufferFlagsKhr;
        const auto* const given = properties.find(CommandBufferPropertiesKhr::Key::flags);
        const Flags flags = given ? static_cast<Flags>(*given) : Flags{};
        if (has(flags, Flags::mutable_)) {
            updates = load_for_device<Updates>(device.raw()).value();
            updatable = device.mutable_dispatch_capabilities_khr();
        }
        if (revision < pending_removed &&
            has(device.command_buffer_capabilities_khr(), DeviceCommandBufferCapabilitiesKhr::simultaneous_use)) {
            properties.flags(flags | Flags::simultaneous_use);
        }
        raw = create_in<c::CreateCommandBufferKHR, c::ReleaseCommandBufferKHR>(table, 1U, handles(&queue),
                                                                               properties.data());
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { table.find_entry<c::ReleaseCommandBufferKHR>()(raw); }

    void expect_finalized(const char* call, bool expected) const {
        if (is_finalized != expected) {
            fail(call, ErrorCode::invalid_operation, "the command buffer is %s finalized",
                 expected ? "not yet" : "already");
        }
    }

    /// Holds a reference to each argument that is an object, which Intel's runtime fails to do. Those of a mutable
    /// `command` count from `index`, and take the place of the ones before them.
    template <class... Arguments>
    void keep([[maybe_unused]] cl_mutable_command_khr command, [[maybe_unused]] std::size_t index,
              const Arguments&... arguments) {
        (keep_at({command, command ? index++ : kept_.size()}, arguments), ...);
    }

    Queue queue;
    Context context;
    Device device;
    Table table;
    Version revision;
    /// Only with the flag `mutable_`.
    std::optional<Updates> updates;
    MutableDispatchFieldsKhr updatable{};
    cl_command_buffer_khr raw = nullptr;
    bool is_finalized = false;

private:
    using Place = std::pair<cl_mutable_command_khr, std::size_t>;

    template <class T>
    void keep_at(Place place, [[maybe_unused]] const T& argument) {
        if constexpr (std::is_same_v<T, cl_mem>) {
            keep_at(place, retained(argument));
        } else if constexpr (std::is_copy_constructible_v<T> && !std::is_trivially_copyable_v<T>) {
            kept_[place] = std::make_shared<T>(argument);
        } else if (place.first) {
            kept_[place] = nullptr;
        }
    }

    static Version revision_on(const Device& device) {
        Inquiry inquiry;
        const Version found = extension_revision(inquiry, device.raw(), Table::name);
        inquiry.throw_if_failed();
        if (found == Version{}) {
            fail("loading an extension", ErrorCode::invalid_operation,
                 "the device %s names no revision of %s, so its signatures are unknown", device.name().c_str(),
                 Table::name);
        }
        return found;
    }

    std::map<Place, std::shared_ptr<const void>> kept_;
};

/// The function that records what an enqueue function queues.
c::CommandBarrierWithWaitListKHR recorded_as(c::EnqueueBarrierWithWaitList);
c::CommandCopyBufferKHR recorded_as(c::EnqueueCopyBuffer);
c::CommandCopyBufferRectKHR recorded_as(c::EnqueueCopyBufferRect);
c::CommandCopyBufferToImageKHR recorded_as(c::EnqueueCopyBufferToImage);
c::CommandCopyImageKHR recorded_as(c::EnqueueCopyImage);
c::CommandCopyImageToBufferKHR recorded_as(c::EnqueueCopyImageToBuffer);
c::CommandFillBufferKHR recorded_as(c::EnqueueFillBuffer);
c::CommandFillImageKHR recorded_as(c::EnqueueFillImage);
c::CommandNDRangeKernelKHR recorded_as(c::EnqueueNDRangeKernel);
c::CommandSVMMemcpyKHR recorded_as(c::EnqueueSVMMemcpy);
c::CommandSVMMemFillKHR recorded_as(c::EnqueueSVMMemFill);

/// A recording function with the type that it had before it took properties.
template <class... Rest>
auto without_properties(cl_int(CL_API_CALL* function)(cl_command_buffer_khr, cl_command_queue, const cl_ulong*,
                                                      Rest...)) noexcept {
    using Older = cl_int(CL_API_CALL*)(cl_command_buffer_khr, cl_command_queue, Rest...);
    return reinterpret_cast<Older>(reinterpret_cast<void*>(function));
}

/// `Ticket` is what a command returns: void, or its SyncPointKhr.
template <class Ticket>
struct RecordingSink {
    struct Receipt {
        cl_int status;
        SyncPointKhr point;
    };

    static constexpr const char* launch_call = c::CommandNDRangeKernelKHR::name;

    cl_command_queue queue;
    Recording* recording;
    List<SyncPointKhr> waits{};
    /// Where a launch that can be changed later leaves its handle.
    cl_mutable_command_khr* handle = nullptr;

    template <class Enqueue, class... Arguments>
    Receipt submit(Arguments... arguments) const {
        using Command = decltype(recorded_as(Enqueue{}));
        if constexpr (std::is_same_v<Command, c::CommandSVMMemcpyKHR>) {
            return [this](cl_uint /*blocking*/, auto... rest) {
                return this->template record<Command>(rest...);
            }(arguments...);
        } else if constexpr (std::is_same_v<Command, c::CommandNDRangeKernelKHR>) {
            return launch(arguments...);
        } else {
            return record<Command>(arguments...);
        }
    }

    /// Whoever waits for the sync point must still wait for the list.
    [[nodiscard]] Receipt skip() const {
        recording->expect_finalized("recording a command", false);
        return std::is_void_v<Ticket> ? Receipt{} : submit<c::EnqueueBarrierWithWaitList>();
    }

    static Ticket ticket(Receipt receipt) noexcept { return static_cast<Ticket>(receipt.point); }

private:
    /// PoCL 3.1 reads a kernel's arguments when the buffer runs, so drivers that old get a clone for each launch.
    template <class... Sizes>
    Receipt launch(cl_kernel kernel, Sizes... sizes) const {
        Inquiry inquiry;
        const bool is_cloned =
            recording->revision < signatures_since<Recording::Table> && offers<c::CloneKernel>(inquiry, kernel);
        inquiry.throw_if_failed();
        const Handle<cl_kernel> clone{Adopt{}, is_cloned ? create<c::CloneKernel>(kernel) : nullptr};
        return record<c::CommandNDRangeKernelKHR>(is_cloned ? clone.raw() : kernel, sizes...);
    }

    template <class Command, class... Arguments>
    CLEF_UNCHECKED_CALLS Receipt record(Arguments... arguments) const {
        constexpr bool is_launch = std::is_same_v<Command, c::CommandNDRangeKernelKHR>;
        recording->expect_finalized(Command::name, false);
        const auto function = entry_in<Command>(recording->table);
        recording->keep(nullptr, 0, arguments...);
        CommandPropertiesKhr properties;
        if (handle) {
            properties.mutable_dispatch_updatable_fields(recording->updatable);
        }
        const auto* const points = reinterpret_cast<const cl_uint*>(waits.data());
        cl_uint point = 0;
        // A launch has taken properties from the first revision on.
        const cl_int status = is_launch || recording->revision >= signatures_since<Recording::Table>
                                  ? function(recording->raw, nullptr, properties.data(), arguments..., waits.count(),
                                             points, &point, handle)
                                  : without_properties(function)(recording->raw, nullptr, arguments..., waits.count(),
                                                                 points, &point, handle);
        // A launch is diagnosed by its caller, which knows the kernel.
        check(Command::name, is_launch ? 0 : status);
        return {status, static_cast<SyncPointKhr>(point)};
    }
};

} // namespace clef::detail
