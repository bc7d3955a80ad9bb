// The sink that records commands in a command buffer, in the signatures of the device's revision.
#pragma once

#include <clef/api/khr_command_buffer.hpp>
#include <clef/api/khr_command_buffer_mutable_dispatch.hpp>
#include <clef/detail/arguments/kernel_owner.hpp>
#include <clef/detail/ext/calls.hpp>

#include <memory>
#include <optional>

namespace clef::detail {

/// A command buffer and all that is needed to call it.
struct Recording {
    using Table = api::KhrCommandBuffer;
    using Updates = api::KhrCommandBufferMutableDispatch;

    static constexpr Revisions served{{0, 9, 0}, Table::revision};
    /// The revision that dropped the state "pending". Before it, a buffer needs a flag to be enqueued while it runs.
    static constexpr Version pending_removed{0, 9, 8};

    Recording(const Queue& owner, CommandBufferPropertiesKhr properties);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    /// Throws unless the buffer is, or isn't, finalized.
    void expect_finalized(const char* action, bool expected) const;

    /// Queues a run, and gives its receipt. Runs that may overlap are undefined from `pending_removed` on, unless the
    /// buffer has the flag for that, so each then waits for the one before. Throws if shared memory in it has been
    /// freed.
    Handle<cl_event> run(QueueSink sink);

    /// Keeps alive each argument that is an object, which some drivers fail to do, and watches shared memory. For a
    /// mutable `command`, they replace what it kept for the parameters from `index` on.
    template <class... Arguments>
    void keep([[maybe_unused]] cl_mutable_command_khr command, [[maybe_unused]] std::size_t index,
              const Arguments&... arguments) {
        (keep_at(command, index++, keeper_of(arguments), watch_of(arguments)), ...);
    }

    Queue queue;
    Context context;
    Device device;
    Table table;
    Version revision;
    /// The functions for mutable launches. They are loaded only with the flag `mutable_`.
    std::optional<Updates> updates;
    MutableDispatchFieldsKhr updatable{};
    cl_command_buffer_khr raw = nullptr;
    bool is_finalized = false;

private:
    struct State;

    /// A copy that keeps the argument alive, or null if it is a plain value.
    template <class T>
    static std::shared_ptr<const void> keeper_of([[maybe_unused]] const T& argument) {
        if constexpr (std::is_same_v<T, cl_mem>) {
            return keeper_of(retained(argument));
        } else if constexpr (std::is_base_of_v<Memory, T>) {
            // This covers a PooledBuffer too, which can't be copied.
            return keeper_of(argument.raw());
        } else if constexpr (std::is_copy_constructible_v<T> && !std::is_trivially_copyable_v<T>) {
            return std::make_shared<T>(argument);
        } else {
            return nullptr;
        }
    }

    template <class T>
    static SharedWatch watch_of([[maybe_unused]] const T& argument) noexcept {
        if constexpr (requires { Access::watch(argument); }) {
            return Access::watch(argument);
        } else {
            return {};
        }
    }

    void keep_at(cl_mutable_command_khr command, std::size_t index, std::shared_ptr<const void> argument,
                 SharedWatch watch);

    std::unique_ptr<State> state_;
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
c::CommandSVMMemcpyKHR recorded_as(c::EnqueueSVMMemcpy);
c::CommandSVMMemFillKHR recorded_as(c::EnqueueSVMMemFill);

/// The signature that a recording function had before it took properties.
template <class... Rest>
auto older_signature(cl_int(CL_API_CALL*)(cl_command_buffer_khr, cl_command_queue, const cl_ulong*, Rest...))
    -> cl_int(CL_API_CALL*)(cl_command_buffer_khr, cl_command_queue, Rest...);

/// A recording command in that older signature.
template <class Command>
struct WithoutProperties : Command {
    using Type = decltype(older_signature(typename Command::Type{}));
};

/// Records commands in place of queueing them. Its receipt is the command's sync point.
struct RecordingSink {
    cl_command_queue queue;
    Recording* recording;
    List<SyncPointKhr> waits{};
    /// Whether the user gets the sync point.
    bool is_async = false;
    /// Where a launch that can be changed later leaves its handle.
    cl_mutable_command_khr* handle = nullptr;

    template <class Enqueue, class... Arguments>
    SyncPointKhr submit(Attempt& attempt, const Arguments&... arguments) const {
        using Command = decltype(recorded_as(Enqueue{}));
        if constexpr (std::is_same_v<Command, c::CommandSVMMemcpyKHR>) {
            return record_copy(attempt, arguments...);
        } else {
            return record<Command>(attempt, arguments...);
        }
    }

    /// Records a kernel with the arguments that it has now. A driver with an old revision may read them only when
    /// the buffer runs, so it gets a clone for each launch.
    template <class... Sizes>
    SyncPointKhr record_launch(Attempt& attempt, const KernelState& state, Sizes... sizes) const {
        cl_kernel kernel = handle_of(state);
        const bool is_cloned =
            recording->revision < signatures_since<Recording::Table> && offers<c::CloneKernel>(attempt, kernel);
        const Handle<cl_kernel> clone{Adopt{}, is_cloned ? clone_kernel(attempt, state) : nullptr};
        return record<c::CommandNDRangeKernelKHR>(attempt, is_cloned ? clone.raw() : kernel, sizes...);
    }

    /// An empty command still gives a sync point that waits for the list, so it becomes a barrier.
    SyncPointKhr skip(Attempt& attempt) const {
        recording->expect_finalized("recording a command", false);
        return is_async ? record<c::CommandBarrierWithWaitListKHR>(attempt) : SyncPointKhr{};
    }

private:
    SyncPointKhr record_copy(Attempt& attempt, cl_uint /*blocking*/, void* target, const void* source,
                             std::size_t size) const {
        return record<c::CommandSVMMemcpyKHR>(attempt, target, source, size);
    }

    template <class Command, class... Arguments>
    SyncPointKhr record(Attempt& attempt, Arguments... arguments) const {
        recording->expect_finalized(Command::name, false);
        recording->keep(nullptr, 0, arguments...);
        CommandPropertiesKhr properties;
        if (handle) {
            properties.mutable_dispatch_updatable_fields(recording->updatable);
        }
        const auto* const points = reinterpret_cast<const cl_uint*>(waits.data());
        cl_uint point = 0;
        // A launch has taken properties from the first revision on.
        if (std::is_same_v<Command, c::CommandNDRangeKernelKHR> ||
            recording->revision >= signatures_since<Recording::Table>) {
            call<Command>(attempt, &recording->table, recording->raw, nullptr, properties.data(), arguments...,
                          waits.count(), points, &point, handle);
        } else {
            call<WithoutProperties<Command>>(attempt, &recording->table, recording->raw, nullptr, arguments...,
                                             waits.count(), points, &point, handle);
        }
        return SyncPointKhr{point};
    }
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/ext/recording.hpp>
#endif
