// One call of an algorithm: its kernels, and the order of its commands.
#pragma once

#include <clef/detail/algorithms/calls.hpp>
#include <clef/impl/algorithms/checks.hpp>

#include <cstring>
#include <mutex>

namespace clef::detail::algorithms {

/// A kernel's arguments, as in common.cl.
struct Job {
    Range first{};
    Range second{};
    Range output{};
    Range second_output{};
    Range result{};
    cl_mem scratch = nullptr;
    std::size_t count = 0;
    std::size_t span_size = 0;
    std::size_t number = 0;
};

/// A job's numbers, as a kernel takes them.
struct Numbers {
    cl_ulong offsets[5];
    cl_ulong count;
    cl_ulong span_size;
    cl_ulong number;
};

class Call {
public:
    /// Takes the state's lock, and builds the recipe's program if that is new.
    Call(const char* action, const Submission& to, const Recipe& recipe)
        : to_(to), state_(to.state), lock_(state_.mutex), recipe_(recipe),
          kernels_(state_.programs.kernels_for(action, recipe)) {}

    [[nodiscard]] const Shape& shape() const noexcept { return kernels_.shape(); }
    [[nodiscard]] ScratchMemory& scratch() const noexcept { return state_.scratch; }

    [[nodiscard]] Spans spans(std::size_t count) const noexcept {
        return spans_of(count, shape(), state_.programs.limits());
    }

    /// Makes room in a part of scratch().
    void reserve(Scratch& part, std::size_t bytes, NewMemory contents = NewMemory::undefined) const {
        part.reserve(state_.programs.context(), bytes, contents);
    }

    /// Queues the kernel that has this suffix to the algorithm's name. With no groups it does nothing.
    void launch(std::string_view suffix, std::size_t groups, const Job& job);

    /// Queues the kernel with a group for each span of the job's count.
    void launch_over_spans(std::string_view suffix, Job job) {
        const Spans all = spans(job.count);
        job.span_size = all.size;
        launch(suffix, all.count, job);
    }

    /// Queues a fill with zeros.
    void clear(const Scratch& part, std::size_t bytes) {
        const cl_uint zero = 0;
        note(fill_buffer(next_sink(), {part.buffer.raw(), 0, bytes}, &zero, sizeof zero));
    }

    /// An element of scratch memory for a kernel to write a value to, which finish_with_result() then reads.
    Range reserve_result(const ElementType& type);

    /// Ends the call, and gives the receipt of its last command.
    Receipt finish();
    Receipt finish_with_result(void* on_host);

private:
    /// The sink for the next command. Each waits for all of the user's events, so that none runs if one of those fails.
    QueueSink next_sink();

    void note(Receipt receipt) {
        if (state_.is_out_of_order) {
            state_.last_command = receipt;
        }
        receipt_ = std::move(receipt);
    }

    const Submission& to_;
    State& state_;
    std::unique_lock<std::mutex> lock_;
    const Recipe& recipe_;
    Kernels& kernels_;
    bool has_begun_ = false;
    Receipt receipt_;
    Scratch result_;
    std::size_t result_size_ = 0;
};

CLEF_INLINE QueueSink Call::next_sink() {
    const bool is_first = !std::exchange(has_begun_, true);
    if (!state_.is_out_of_order) {
        return {state_.queue.raw(), to_.waits, to_.is_async};
    }
    if (is_first && !to_.is_async) {
        state_.last_command =
            submit<c::EnqueueMarkerWithWaitList>(QueueSink{state_.queue.raw(), {}, true, false}, true);
    } else if (Attempt attempt; is_first && state_.last_command.raw()) {
        // An earlier call's failure must not become this one's.
        if (to_c(ask<EventInfo::command_execution_status>(attempt, state_.last_command.raw())) < 0) {
            state_.last_command = {};
        }
    }
    state_.waits.assign(to_.waits.begin(), to_.waits.end());
    if (state_.last_command.raw()) {
        state_.waits.push_back(state_.last_command.raw());
    }
    return {state_.queue.raw(), state_.waits, true};
}

CLEF_INLINE void Call::launch(std::string_view suffix, std::size_t groups, const Job& job) {
    if (groups == 0) {
        return;
    }
    const Range* const ranges[] = {&job.first, &job.second, &job.output, &job.second_output, &job.result};
    Numbers numbers{{}, job.count, job.span_size, job.number};
    unsigned addresses = 0;
    for (std::size_t i = 0; i < std::size(ranges); ++i) {
        numbers.offsets[i] = ranges[i]->offset;
        addresses |= ranges[i]->pointer_type ? 1U << i : 0U;
    }
    KernelState& kernel = kernels_.find(suffix, addresses);
    std::size_t index = 0;
    const auto add_buffer = [&](cl_mem buffer) {
        static constexpr ArgumentType any_buffer{ArgumentType::Kind::memory, {}, "Buffer"};
        set_argument(kernel, index++, any_buffer, {buffer ? buffer : no_elements()});
    };
    for (const Range* range : ranges) {
        if (range->pointer_type) {
            set_argument(kernel, index++, *range->pointer_type, range->pointer);
        } else {
            add_buffer(range->buffer);
        }
    }
    add_buffer(job.scratch);
    set_argument(kernel, index++, argument_types<Numbers>[0], value_of(numbers));
    for (const Function& function : recipe_.functions) {
        for (const NamedValue& value : function.formula.values) {
            set_argument(kernel, index++, value.type->as_argument, {value.bytes.data(), value.bytes.size()});
        }
    }
    const NDRange range = NDRange{groups * shape().group_size}.local(shape().group_size);
    note(launch_kernel(next_sink(), kernel, range, argument_types<>, {}));
}

CLEF_INLINE Range Call::reserve_result(const ElementType& type) {
    if (std::vector<Scratch>& spare = scratch().results; !spare.empty()) {
        result_ = std::move(spare.back());
        spare.pop_back();
    }
    if (!state_.host_buffers.are_offered()) {
        reserve(result_, type.size);
    } else if (result_.bytes < type.size) {
        const std::size_t bytes = divide_up(type.size, 256) * 256;
        result_ = {state_.host_buffers.create(state_.programs.context(), bytes), bytes};
    }
    result_size_ = type.size;
    return result_.as_range(&type, 1);
}

CLEF_INLINE Receipt Call::finish() {
    if (!has_begun_) {
        Attempt attempt;
        return attempt.value(QueueSink{state_.queue.raw(), to_.waits, to_.is_async}.skip(attempt));
    }
    if (state_.is_out_of_order && !to_.is_async) {
        // Later commands come after the algorithm, as they would in an in-order queue.
        submit<c::EnqueueBarrierWithWaitList>(QueueSink{state_.queue.raw(), {handles(&receipt_), 1}, false, false},
                                              true);
    }
    return std::move(receipt_);
}

/// Copies a buffer's bytes to the host. It doesn't wait for the unmapping, so the queue must be in order.
CLEF_INLINE void read_by_mapping(cl_command_queue queue, const BufferBytes& part, void* on_host) {
    Mapped mapped{queue, part.buffer};
    map_buffer({queue}, mapped, part, MapFlags::read);
    std::memcpy(on_host, mapped.pointer, part.size);
    Attempt attempt;
    mapped.unmap(attempt, {queue});
    attempt.throw_if_failed();
}

CLEF_INLINE Receipt Call::finish_with_result(void* on_host) {
    const BufferBytes part{result_.buffer.raw(), 0, result_size_};
    if (to_.is_async) {
        scratch().results.push_back(std::move(result_));
        note(read_buffer(next_sink(), part, on_host));
        return finish();
    }
    lock_.unlock();
    if (state_.host_buffers.are_offered() && !state_.is_out_of_order) {
        read_by_mapping(state_.queue.raw(), part, on_host);
    } else {
        read_buffer({state_.queue.raw(), {handles(&receipt_), state_.is_out_of_order ? 1U : 0U}}, part, on_host);
    }
    lock_.lock();
    scratch().results.push_back(std::move(result_));
    return {};
}

} // namespace clef::detail::algorithms
