// Checks a launch.
#pragma once

#include <clef/impl/sanitizer/changes.hpp>
#include <clef/impl/sanitizer/kernels.hpp>
#include <clef/impl/sanitizer/nan.hpp>

namespace clef::detail::sanitizing {

/// "1024", or "64 x 64".
CLEF_COLD std::string range_text(cl_uint dimensions, const std::size_t* sizes) {
    std::string text;
    for (cl_uint i = 0; sizes && i < dimensions && i < 3; ++i) {
        text += concat(i > 0 ? " x " : "", sizes[i]);
    }
    return text;
}

/// Puts the pattern in the guards of a command's bindings. That can't be waited for in a callback.
CLEF_COLD void arm_guards(Command& command) {
    for (const Binding& binding : command.bindings) {
        if (const auto allocation = binding.argument.allocation.lock(); allocation && !is_in_callback()) {
            arm_guards(command.inspector(), *allocation, binding.parameter);
        }
    }
}

/// Ends a command that ran kernels, whose event has this status. Returns whether its results may be checked further.
CLEF_COLD bool check_end(Command& command, cl_int status) {
    if (status < 0) {
        const char* const name = find_name(value_names(ErrorCode{}), status);
        report(concat(command.label()->name, " ended with ", name ? name : describe_unregistered_code(status), " (",
                      status, ")", name ? ", as one does that reaches far outside its memory" : "",
                      line_of(queued_text(*command.label()))));
    }
    return status == 0 && !command.is_held_up() && check_guards(command.inspector(), command.bindings, false);
}

/// One launch, which the driver may be given in several parts.
class Launch {
public:
    Launch(cl_command_queue queue, const KernelRecord& kernel, std::string work_items, cl_uint wait_count,
           const cl_event* waits)
        : kernel_(kernel), command_(kernel.name, queue, wait_count, waits) {
        command_.label()->work_items = std::move(work_items);
        command_.bindings = bindings_of(kernel, command_.label());
        for (const Binding& binding : command_.bindings) {
            if (const auto allocation = binding.argument.allocation.lock()) {
                command_.may_wait_for_host = command_.may_wait_for_host || allocation->has_atomics;
                command_.add(allocation,
                             {binding.parameter.is_write_only ? Use::Kind::given_to_write : Use::Kind::given,
                              {},
                              binding.argument.span,
                              nullptr,
                              binding.parameter.text});
            }
        }
    }

    /// Makes the checks that come before the first part. Gives 0 if it may be queued.
    cl_int start() {
        if (const cl_int status = command_.start(); status != 0) {
            return status;
        }
        for (const Binding& binding : command_.bindings) {
            const auto allocation = binding.argument.allocation.lock();
            if (allocation && binding.parameter.is_const && !is_also_output(allocation) &&
                command_.has_to_itself(*allocation) && !check_written(command_.inspector(), *allocation, binding)) {
                return mistake_status;
            }
            // The kernel may write a range of the host's that a transfer is reading.
            if (allocation && allocation->is_shared_memory()) {
                stop_watching(allocation->address, allocation->size);
            }
        }
        arm_guards(command_);
        for (const Binding& binding : command_.bindings) {
            watches_.emplace_back(command_, binding, !kernel_.has_run);
        }
        prefetch({});
        for (ChangeWatch& watch : watches_) {
            watch.take_first_reading(command_.inspector());
        }
        if (state().nan_checkers > 0 && !command_.is_held_up()) {
            nans_.emplace(command_, kernel_);
        }
        return 0;
    }

    /// Waits for a part that isn't the last, and hands on its event.
    void pass_part(cl_event event, cl_event* wanted) {
        part_status_ = (std::min)(part_status_, command_.wait(event));
        if (wanted) {
            *wanted = event;
        } else {
            drop_reference(event);
        }
    }

    /// Waits for the last part, makes the other checks, and gives the call's status.
    cl_int finish(cl_event event, cl_event* wanted) {
        const auto for_all_watches = [&](auto check) {
            return std::all_of(watches_.begin(), watches_.end(),
                               [&](ChangeWatch& watch) { return (watch.*check)(command_); });
        };
        const cl_int status = (std::min)(part_status_, command_.wait(event));
        if (status == 0 && !command_.is_held_up()) {
            prefetch(command_.bindings);
        }
        if (check_end(command_, status) && for_all_watches(&ChangeWatch::check_bounds) &&
            for_all_watches(&ChangeWatch::check_races) && nans_) {
            nans_->check(command_);
        }
        command_.record();
        return command_.conclude(wanted);
    }

private:
    /// Fetches what the watches compare, and the guards of these bindings.
    void prefetch(const std::vector<Binding>& guarded) {
        std::vector<Reading> readings;
        for (const Binding& binding : guarded) {
            if (const auto allocation = binding.argument.allocation.lock()) {
                readings.push_back({allocation, guard_spans(*allocation)});
            }
        }
        for (const ChangeWatch& watch : watches_) {
            watch.add_readings(readings);
        }
        command_.inspector().prefetch(readings);
    }

    /// Whether the kernel may write the memory through another parameter before it reads it.
    [[nodiscard]] bool is_also_output(const std::shared_ptr<Allocation>& allocation) const {
        return std::any_of(command_.bindings.begin(), command_.bindings.end(), [&](const Binding& other) {
            return !other.parameter.is_const && other.argument.allocation.lock() == allocation;
        });
    }

    KernelRecord kernel_;
    Command command_;
    std::vector<ChangeWatch> watches_;
    std::optional<NanWatch> nans_;
    cl_int part_status_ = 0;
};

/// The launch that this thread is queueing in parts.
struct SplitLaunch {
    cl_uint parts_left = 0;
    const std::size_t* global_sizes = nullptr;
    /// It owns the launch between two parts. A thread's plain variable outlasts the destructors that may launch.
    Launch* started = nullptr;
};

CLEF_INLINE SplitLaunch& split_launch() noexcept {
    static thread_local SplitLaunch split;
    return split;
}

CLEF_COLD void set_parts(cl_uint count, const std::size_t* global_sizes) noexcept {
    const std::unique_ptr<Launch> abandoned{split_launch().started};
    split_launch() = {count, global_sizes};
}

CLEF_COLD cl_int on_launch(c::EnqueueNDRangeKernel::Type next, cl_command_queue queue, cl_kernel kernel,
                           cl_uint dimensions, const std::size_t* offsets, const std::size_t* global,
                           const std::size_t* local, cl_uint count, const cl_event* waits, cl_event* wanted) {
    const SplitLaunch split = std::exchange(split_launch(), {});
    std::unique_ptr<Launch> launch{split.started};
    cl_int status = 0;
    if (!launch) {
        launch = std::make_unique<Launch>(queue, record_for_launch(kernel),
                                          range_text(dimensions, split.parts_left > 0 ? split.global_sizes : global),
                                          count, waits);
        status = launch->start();
    }
    cl_event event = nullptr;
    status = status != 0 ? status : next(queue, kernel, dimensions, offsets, global, local, count, waits, &event);
    if (status != 0) {
        return status;
    }
    if (split.parts_left <= 1) {
        return launch->finish(event, wanted);
    }
    launch->pass_part(event, wanted);
    split_launch() = {split.parts_left - 1, split.global_sizes, launch.release()};
    return 0;
}

CLEF_COLD cl_int on_task(c::EnqueueTask::Type next, cl_command_queue queue, cl_kernel kernel, cl_uint count,
                         const cl_event* waits, cl_event* wanted) {
    Launch launch{queue, record_for_launch(kernel), "1", count, waits};
    cl_event event = nullptr;
    cl_int status = launch.start();
    status = status != 0 ? status : next(queue, kernel, count, waits, &event);
    return status != 0 ? status : launch.finish(event, wanted);
}

} // namespace clef::detail::sanitizing
