#pragma once

#include <clef/clef.hpp>
#include <clef/ext/mutable_launch.hpp>

#include <cstring>
#include <vector>

namespace clef {
namespace detail {

/// Records the one launch that launch_mutable() is given.
struct MutableRecorder : KernelCommands<MutableRecorder> {
    RecordingSink<SyncPointKhr> own;

    [[nodiscard]] RecordingSink<SyncPointKhr> sink() const noexcept { return own; }
};

/// Every command of a command buffer, with or without async().
template <class Ticket>
class Recorder : public DeviceCommands<Recorder<Ticket>> {
public:
    explicit Recorder(const Shared<Recording>& recording, List<SyncPointKhr> waits = {})
        : recording_(recording), waits_(waits.begin(), waits.end()) {}

    /// Keeps the buffers, images and samplers among the arguments alive.
    template <class... Arguments>
    Ticket launch(const Kernel& kernel, const NDRange& range, const Arguments&... arguments) const {
        recording_->keep(nullptr, 0, arguments...);
        return KernelCommands<Recorder>::launch(kernel, range, arguments...);
    }

    template <class... Parameters>
    Ticket launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                  const std::type_identity_t<Parameters>&... arguments) const {
        return launch(kernel.untyped(), range, arguments...);
    }

    /// Every later command waits for the sync points given to async(), or with none given, for every earlier command.
    Ticket barrier() const { return sink().ticket(sink().template submit<c::EnqueueBarrierWithWaitList>()); }

    /// A launch whose arguments and range can be changed later. The command buffer needs the flag `mutable_`.
    template <class... Arguments>
    [[nodiscard]] MutableLaunch launch_mutable(const Kernel& kernel, const NDRange& range,
                                               const Arguments&... arguments) const {
        const char* const call = c::CommandNDRangeKernelKHR::name;
        if (!recording_->updates) {
            fail(call, ErrorCode::invalid_operation, "a mutable launch needs a command buffer with the flag mutable_");
        }
        if (range.empty()) {
            fail(call, ErrorCode::invalid_global_work_size, "a mutable launch needs a range that is not empty");
        }
        Kernel own = Kernel::retain(kernel.raw());
        cl_mutable_command_khr handle = nullptr;
        const MutableRecorder recorder{{}, {recording_->queue.raw(), &*recording_, waits_, &handle}};
        const SyncPointKhr point = recorder.launch(kernel, range, arguments...);
        recording_->keep(handle, 0, arguments...);
        return {recording_, std::move(own), range.dimensions(), handle, point};
    }

    template <class... Parameters>
    [[nodiscard]] MutableLaunch launch_mutable(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                                               const std::type_identity_t<Parameters>&... arguments) const {
        return launch_mutable(kernel.untyped(), range, arguments...);
    }

protected:
    [[nodiscard]] const Shared<Recording>& recording() const noexcept { return recording_; }

private:
    friend Access;

    [[nodiscard]] RecordingSink<Ticket> sink() const noexcept {
        return {recording_->queue.raw(), &*recording_, waits_};
    }

    Shared<Recording> recording_;
    std::vector<SyncPointKhr> waits_;
};

} // namespace detail

/// Commands that are recorded once and run many times (cl_khr_command_buffer). It has a queue's launch, fill, copy,
/// copy_rect and barrier, and a getter for each CommandBufferInfoKhr. Copies share one buffer.
class CommandBuffer : public detail::Recorder<void>,
                      public detail::CommandBufferInfoKhrGetters<detail::Queries<CommandBuffer, CommandBufferInfoKhr>> {
public:
    /// Commands run in the order recorded, unless the queue is out of order.
    explicit CommandBuffer(const Queue& queue, const CommandBufferPropertiesKhr& properties = {})
        : Recorder(detail::Shared<detail::Recording>{std::in_place, queue, properties}) {}

    CommandBuffer(const Queue& queue, CommandBufferFlagsKhr flags)
        : CommandBuffer(queue, CommandBufferPropertiesKhr{}.flags(flags)) {}

    /// The C handle, still owned by this object.
    [[nodiscard]] cl_command_buffer_khr raw() const noexcept { return recording()->raw; }

    /// The device's revision of the extension.
    [[nodiscard]] Version revision() const noexcept { return recording()->revision; }

    /// The next command waits for these sync points, and gives one of its own.
    [[nodiscard]] detail::Recorder<SyncPointKhr> async(List<SyncPointKhr> points = {}) const {
        return detail::Recorder<SyncPointKhr>{recording(), points};
    }

    template <class... More>
    [[nodiscard]] detail::Recorder<SyncPointKhr> async(SyncPointKhr first, SyncPointKhr second, More... more) const {
        const SyncPointKhr points[] = {first, second, more...};
        return async(points);
    }

    /// Ends the recording.
    void finalize() const {
        using Command = detail::c::FinalizeCommandBufferKHR;
        recording()->expect_finalized(Command::name, false);
        detail::run_in<Command>(recording()->table, raw());
        recording()->is_finalized = true;
    }

    /// Queues a run on a compatible queue. `enqueue(queue.async(events...))` waits for the events and returns an Event.
    template <detail::QueueOrAsync On>
    auto enqueue(const On& on) const {
        using Command = detail::c::EnqueueCommandBufferKHR;
        const detail::Recording& own = *recording();
        own.expect_finalized(Command::name, true);
        const auto sink = detail::Access::sink(on);
        cl_command_queue queue = sink.queue;
        const bool is_own = queue == own.queue.raw();
        return sink.ticket(detail::enqueue_in<Command>(own.table, own.context.raw(), sink, is_own ? 0U : 1U,
                                                       is_own ? nullptr : &queue, own.raw));
    }

    /// The same on the queue that the commands were recorded for.
    void enqueue() const { enqueue(recording()->queue); }

private:
    friend detail::Access;

    /// Gives every revision's answers the meaning that they have in the latest.
    cl_int ask(CommandBufferInfoKhr query, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        const detail::Recording& own = *recording();
        switch (query) {
        case CommandBufferInfoKhr::queues: // PoCL 3.1 answers with the address of its array.
            return answer_with(own.queue, size, value, size_ret);
        case CommandBufferInfoKhr::context: // Since revision 0.9.2.
            return answer_with(own.context, size, value, size_ret);
        case CommandBufferInfoKhr::state:
            if (own.revision < detail::Recording::pending_removed) {
                using State = CommandBufferStateKhr;
                return answer_with(own.is_finalized ? State::executable : State::recording, size, value, size_ret);
            }
            [[fallthrough]];
        default:
            return detail::ask_in<detail::c::GetCommandBufferInfoKHR>(own.table, own.raw, detail::to_c(query), size,
                                                                      value, size_ret);
        }
    }

    template <class T>
    static cl_int answer_with(const T& known, std::size_t size, void* value, std::size_t* size_ret) noexcept {
        if (value && size < sizeof known) {
            return detail::to_c(ErrorCode::invalid_value);
        }
        if (value) {
            std::memcpy(value, static_cast<const void*>(&known), sizeof known);
        }
        if (size_ret) {
            *size_ret = sizeof known;
        }
        return 0;
    }
};

} // namespace clef
