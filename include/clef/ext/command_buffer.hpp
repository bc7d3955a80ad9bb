#pragma once

#include <clef/clef.hpp>
#include <clef/ext/mutable_launch.hpp>

#include <cstring>
#include <vector>

namespace clef {
namespace detail {

/// Every command of a command buffer. `Completion` is what they return: void, or through async() a SyncPointKhr.
template <class Completion>
class Recorder : private Commands<Recorder<Completion>, Completion> {
    using Base = Commands<Recorder, Completion>;

public:
    explicit Recorder(const Shared<Recording>& recording, List<SyncPointKhr> waits = {})
        : recording_(recording), waits_(waits.begin(), waits.end()) {}

    /// Records the command of a Queue that has the same name.
    using Base::copy, Base::copy_rect, Base::fill;

    /// Records a launch, and keeps the buffers, images and samplers among its arguments alive. Throws Error if an
    /// argument doesn't fit its parameter.
    template <class... Arguments>
    Completion launch(const Kernel& kernel, const NDRange& range, const Arguments&... arguments) const {
        recording_->keep(nullptr, 0, arguments...);
        return Base::launch(kernel, range, arguments...);
    }

    /// Records a launch of a typed kernel.
    template <class... Parameters>
    Completion launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                      const Passed<Parameters>&... arguments) const {
        return launch(kernel.untyped(), range, arguments...);
    }

    /// Refuses a typed launch whose arguments don't convert. The compiler's message shows the first mistake.
    template <class First, class... Rest, class... Given, class Mistake = MistakeIn<TypeList<First, Rest...>, Given...>>
    void launch(const TypedKernel<First, Rest...>&, const NDRange&, Given&&...) const = delete; // See its Mistake.

    /// Records a launch of a kernel from `clefgen kernels`.
    template <class Signature, class... Arguments>
    Completion launch(const GeneratedKernel<Signature>& kernel, const NDRange& range,
                      const Arguments&... arguments) const {
        return launch_generated<Completion>([this](const auto&... all) { return this->launch(all...); }, kernel, range,
                                            arguments...);
    }

    /// Records a barrier: every later command waits for the sync points given to async(), or with none given, for
    /// every earlier command.
    Completion barrier() const { return Base::barrier(); }

    /// Records a launch whose arguments and range can be changed later. Throws Error unless the command buffer has the
    /// flag `mutable_`.
    template <class... Arguments>
    [[nodiscard]] MutableLaunch launch_mutable(const Kernel& kernel, const NDRange& range,
                                               const Arguments&... arguments) const {
        const char* const action = c::CommandNDRangeKernelKHR::name;
        if (!recording_->updates) {
            fail(action, ErrorCode::invalid_operation,
                 "a mutable launch needs a command buffer with the flag mutable_");
        }
        if (range.empty()) {
            fail(action, ErrorCode::invalid_global_work_size, "a mutable launch needs a range that is not empty");
        }
        Kernel own = Kernel::retain(kernel.raw());
        cl_mutable_command_khr handle = nullptr;
        KernelState& state = Access::state(kernel);
        set_trusted(Access::state(own), is_trusted(state));
        const RecordingSink own_sink{recording_->queue.raw(), &*recording_, waits_, true, &handle};
        const SyncPointKhr point =
            launch_kernel(own_sink, state, range, argument_types<Arguments...>, {value_of(arguments)...});
        recording_->keep(handle, 0, arguments...);
        return {recording_, std::move(own), range.dimensions(), handle, point};
    }

    /// Records a mutable launch of a typed kernel.
    template <class... Parameters>
    [[nodiscard]] MutableLaunch launch_mutable(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                                               const Passed<Parameters>&... arguments) const {
        return launch_mutable(kernel.untyped(), range, arguments...);
    }

    /// Records a mutable launch of a kernel from `clefgen kernels`.
    template <class Signature, class... Arguments>
    [[nodiscard]] MutableLaunch launch_mutable(const GeneratedKernel<Signature>& kernel, const NDRange& range,
                                               const Arguments&... arguments) const {
        return launch_generated<MutableLaunch>([this](const auto&... all) { return this->launch_mutable(all...); },
                                               kernel, range, arguments...);
    }

protected:
    [[nodiscard]] const Shared<Recording>& recording() const noexcept { return recording_; }

private:
    friend Access;
    friend Base;

    [[nodiscard]] RecordingSink sink() const noexcept {
        return {recording_->queue.raw(), &*recording_, waits_, !std::is_void_v<Completion>};
    }

    Shared<Recording> recording_;
    std::vector<SyncPointKhr> waits_;
};

} // namespace detail

/// Commands that are recorded once and run many times (cl_khr_command_buffer). It has a queue's launch, fill, copy,
/// copy_rect and barrier, and a getter for each CommandBufferInfoKhr. Copies share one buffer.
class CommandBuffer
    : public detail::Recorder<void>,
      public detail::CommandBufferInfoKhrGetters<detail::Queries<CommandBuffer, detail::NoBase, CommandBufferInfoKhr>> {
public:
    /// An empty recording for the queue. Its commands run in the order recorded, unless the queue is out of order.
    /// Throws Error if the device lacks the extension.
    explicit CommandBuffer(const Queue& queue, const CommandBufferPropertiesKhr& properties = {})
        : Recorder(detail::Shared<detail::Recording>{std::in_place, queue, properties}) {}

    /// An empty recording with these flags.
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

    /// The next command waits for two or more sync points.
    template <class... More>
    [[nodiscard]] detail::Recorder<SyncPointKhr> async(SyncPointKhr first, SyncPointKhr second, More... more) const {
        const SyncPointKhr points[] = {first, second, more...};
        return async(points);
    }

    /// Ends the recording. Throws Error if it has already ended.
    void finalize() const {
        using Command = detail::c::FinalizeCommandBufferKHR;
        recording()->expect_finalized(Command::name, false);
        detail::call_or_throw<Command>(&recording()->table, raw());
        recording()->is_finalized = true;
    }

    /// Queues a run on a compatible queue. `enqueue(queue.async(events...))` waits for the events and returns an Event.
    /// From revision 0.9.8 on, a run also waits for the one before, unless the buffer has the flag `simultaneous_use`.
    template <detail::QueueOrAsync On>
    detail::CompletionOf<On> enqueue(const On& on) const {
        recording()->expect_finalized(detail::c::EnqueueCommandBufferKHR::name, true);
        return detail::to_completion<detail::CompletionOf<On>>(recording()->run(detail::Access::sink(on)));
    }

    /// Queues a run on the queue that the commands were recorded for, without waiting.
    void enqueue() const { enqueue(recording()->queue); }

private:
    friend detail::Access;

    /// Answers a query, with the meaning that it has in the latest revision.
    void ask(detail::Attempt& attempt, CommandBufferInfoKhr query, std::size_t size, void* value,
             std::size_t* size_ret) const noexcept {
        using Command = detail::c::GetCommandBufferInfoKHR;
        using State = CommandBufferStateKhr;
        const detail::Recording& own = *recording();
        const auto answer_with = [&](const auto known) {
            if (value && size < sizeof(decltype(known)[1])) {
                attempt.record(Command::name, detail::to_c(ErrorCode::invalid_value));
            } else if (value) {
                std::memcpy(value, &known, sizeof(decltype(known)[1]));
            }
            *size_ret = sizeof(decltype(known)[1]);
        };
        // Some drivers answer `queues` with the address of an array, and `context` came only with revision 0.9.2.
        if (query == CommandBufferInfoKhr::queues) {
            answer_with(own.queue.raw());
        } else if (query == CommandBufferInfoKhr::context) {
            answer_with(own.context.raw());
        } else if (query == CommandBufferInfoKhr::state && own.revision < detail::Recording::pending_removed) {
            answer_with(own.is_finalized ? State::executable : State::recording);
        } else {
            detail::call<Command>(attempt, &own.table, own.raw, detail::to_c(query), size, value, size_ret);
        }
    }
};

} // namespace clef
