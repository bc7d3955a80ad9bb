// One command on its way through the sanitizer.
//
// It waits for what comes before it, is checked, runs, is waited for, and is checked again. The program's order is
// judged by the clocks alone, so those waits hide no race. A command that the program may be holding up, as by a user
// event, is only queued: when it will run is unknown, so all but its guard zones go unchecked.
#pragma once

#include <clef/impl/sanitizer/races.hpp>
#include <clef/impl/sanitizer/unfinished.hpp>
#include <clef/impl/sanitizer/unwritten.hpp>

#include <chrono>

namespace clef::detail::sanitizing {

class Command {
public:
    /// How long it waits for the commands before it, and for itself.
    static constexpr std::chrono::seconds patience_with_others{2};
    static constexpr std::chrono::seconds patience{30};

    /// A use, and the allocation that it is of.
    struct Target {
        std::shared_ptr<Allocation> allocation;
        Use use;
    };

    /// A command with no `name` touches no memory, and is never failed for a mistake.
    Command(std::string name, cl_command_queue queue, cl_uint wait_count, const cl_event* waits)
        : queue_(queue), waits_(waits, waits ? wait_count : 0),
          label_(name.empty() ? nullptr : std::make_shared<CommandLabel>(CommandLabel{std::move(name)})) {}

    // What kind of command it is. These are set before start().

    /// Whether its call waits for it.
    bool is_blocking = false;
    /// Whether it only gives the host the chance to write its target.
    bool is_map = false;
    /// Whether its call may still fail for a mistake once it has been queued.
    bool fails_for_late_mistakes = true;
    /// Whether it follows all earlier commands of its queue, and whether all later ones follow it.
    bool follows_all = false;
    bool precedes_all = false;
    /// Whether it may wait for the host as it runs, and whether it may use memory beside its targets.
    bool may_wait_for_host = false;
    bool is_opaque = false;
    /// The arguments whose guards are checked after it.
    std::vector<Binding> bindings;

    [[nodiscard]] const std::shared_ptr<CommandLabel>& label() const noexcept { return label_; }
    [[nodiscard]] const std::vector<Target>& targets() const noexcept { return targets_; }
    [[nodiscard]] cl_device_id device() const noexcept { return device_; }
    [[nodiscard]] Inspector& inspector() { return inspector_ ? *inspector_ : inspector_.emplace(device_); }
    [[nodiscard]] cl_event event() const noexcept { return event_; }
    [[nodiscard]] Stamp stamp() const noexcept { return stamp_; }
    [[nodiscard]] const Clock& clock() const noexcept { return before_; }
    /// Whether it isn't waited for.
    [[nodiscard]] bool is_held_up() const noexcept { return is_held_up_; }

    /// Whether no other command may be changing the allocation's contents.
    [[nodiscard]] bool has_to_itself(const Allocation& allocation) const {
        return !is_held_up_ && with_state([&](State& known) {
            return allocation.unfinished == 0 && known.unfinished_opaque == 0 &&
                   std::none_of(allocation.maps.begin(), allocation.maps.end(),
                                [](const OpenMap& map) { return map.use.kind == Use::Kind::writes; });
        });
    }

    void add(std::shared_ptr<Allocation> allocation, Use use) {
        use.command = label_;
        targets_.push_back({std::move(allocation), std::move(use)});
    }

    /// Adds bytes that it reads or writes, counted from the start of a view. The driver refuses any outside that.
    void add(Use::Kind kind, const View& view, Spans spans) {
        if (!view.allocation || spans.empty() || spans.back().empty() || spans.back().end > view.span.size()) {
            return;
        }
        for (Span& span : spans) {
            span = {view.span.begin + span.begin, view.span.begin + span.end};
        }
        const Span extent = spans.size() == 1 ? spans.front() : Span{};
        add(view.allocation, {kind, std::move(spans), extent});
    }

    /// Waits until the command could run, and checks its targets. Gives 0 if it may be queued.
    cl_int start() {
        Attempt ignored;
        device_ = ask<CommandQueueInfo::device>(ignored, queue_);
        is_in_order_ = is_in_order(ignored, queue_);
        is_held_up_ = is_blocked(queue_, waits_) || may_wait_for_host || is_in_callback();
        if (!is_held_up_ && touches_memory()) {
            is_held_up_ = !wait_for_predecessors(queue_, waits_, patience_with_others);
        }
        check_unfinished(is_held_up_ || !touches_memory());
        if (label_ && status_for_mistakes() != 0) {
            return mistake_status;
        }
        before_ = clock_of(waits_);
        is_held_up_ = is_held_up_ || !lock_allocations();
        with_state([&](State& known) { follow_queue(known); });
        return is_held_up_ || std::all_of(targets_.begin(), targets_.end(),
                                          [&](const Target& target) { return check(target); })
                   ? 0
                   : mistake_status;
    }

    /// Waits for the queued command, or for a part of it, unless it is held up. Gives its status, or else 0.
    cl_int wait(cl_event event) {
        event_ = event;
        const cl_int status = is_held_up_ || !touches_memory() ? 0 : wait_for_at_most(queue_, event, patience);
        is_late_ = is_late_ || status > 0;
        is_held_up_ = is_held_up_ || is_late_;
        return (std::min)(status, 0);
    }

    /// Adds what a kernel was seen to write, and returns whether that races with nothing.
    bool add_seen(const std::shared_ptr<Allocation>& allocation, Use use) {
        add(allocation, std::move(use));
        return check_order(*allocation, targets_.back().use, before_);
    }

    /// Records the command, once it has been waited for, and unlocks its memory.
    void record() {
        const auto writes_user_memory = [](const Target& target) {
            return target.allocation->wraps_user_memory && target.use.kind != Use::Kind::reads;
        };
        if (is_opaque || std::any_of(targets_.begin(), targets_.end(), writes_user_memory)) {
            stop_watching();
        }
        with_state([&](State& known) {
            follow_queue(known);
            stamp_ = known.all_commands.add_command(before_);
            before_.add(stamp_);
            QueueOrder& order = known.queues[queue_];
            order.all.add(before_);
            if (is_in_order_ || precedes_all) {
                order.before_next.add(before_);
            }
            known.events[event_] = {before_};
            for (Target& target : targets_) {
                record_use(*target.allocation, target.use);
            }
        });
        // Failing the call would leave the caller no event to wait for, while the command may be using the host's
        // memory.
        fails_for_late_mistakes = fails_for_late_mistakes && (!is_held_up_ || is_blocking);
        if (is_held_up_ && touches_memory()) {
            keep_unfinished();
        }
        locks_.clear();
        if (may_wait_for_host || is_late_) {
            add_blocker(queue_, event_);
        }
        if (is_blocking) {
            end_wait(0, before_);
        }
    }

    /// Hands the event to the caller if that wants it and there is no mistake to fail for. Gives the call's status.
    cl_int conclude(cl_event* wanted) const {
        const cl_int status = label_ && fails_for_late_mistakes ? status_for_mistakes() : 0;
        if (wanted && status == 0) {
            *wanted = event_;
        } else {
            drop_reference(event_);
        }
        return status;
    }

    /// Takes the command through every step. `enqueue(event)` makes the C call, and `after()` runs once it is recorded.
    template <class Enqueue, class After = void (*)()>
    cl_int run(cl_event* wanted, const Enqueue& enqueue, const After& after = [] {}) {
        cl_event event = nullptr;
        cl_int status = start();
        status = status != 0 ? status : enqueue(&event);
        if (status != 0 || !event) {
            drop_reference(event);
            return status;
        }
        wait(event);
        record();
        after();
        return conclude(wanted);
    }

private:
    [[nodiscard]] bool touches_memory() const noexcept { return !targets_.empty() || is_opaque; }

    [[nodiscard]] std::vector<std::shared_ptr<Allocation>> allocations() const {
        std::vector<std::shared_ptr<Allocation>> all;
        all.reserve(targets_.size() + bindings.size());
        for (const Target& target : targets_) {
            all.push_back(target.allocation);
        }
        for (const Binding& binding : bindings) {
            all.push_back(binding.argument.allocation.lock());
        }
        std::erase(all, nullptr);
        std::sort(all.begin(), all.end());
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return all;
    }

    /// Locks them in the order of their addresses, as every thread does. Returns false if one stays busy.
    bool lock_allocations() {
        locked_ = allocations();
        return std::all_of(locked_.begin(), locked_.end(), [&](const auto& allocation) {
            // ThreadSanitizer doesn't know the wait by the steady clock.
            return locks_.emplace_back(allocation->busy, std::chrono::system_clock::now() + patience).owns_lock();
        });
    }

    void follow_queue(State& known) {
        if (is_held_up_) {
            before_.add(known.all_commands);
        }
        if (const auto found = known.queues.find(queue_); found != known.queues.end()) {
            before_.add(follows_all ? found->second.all : found->second.before_next);
        }
        // A queue's record is dropped once the host knows all that it says, so that knowledge stands in for it.
        before_.add(known.known_to_host);
    }

    bool check(const Target& target) {
        Allocation& allocation = *target.allocation;
        return check_order(allocation, target.use, before_) &&
               (target.use.kind != Use::Kind::reads || !has_to_itself(allocation) ||
                check_written(inspector(), allocation, target.use));
    }

    void record_use(Allocation& allocation, Use& use) const {
        allocation.may_be_written = allocation.may_be_written || !is_exact(use) || is_held_up_;
        if (use.kind == Use::Kind::writes && use.parameter.empty() && !is_map && !allocation.unwritten.empty()) {
            allocation.unwritten = difference(allocation.unwritten, use.spans);
        }
        use.stamp = stamp_;
        if (!is_held_up_) {
            keep_use(allocation, use, before_);
        }
    }

    void keep_unfinished() const {
        const auto all = allocations();
        add_unfinished({retained(event_), device_, {all.begin(), all.end()}, bindings, is_opaque});
    }

    cl_command_queue queue_;
    List<cl_event> waits_;
    std::shared_ptr<CommandLabel> label_;
    std::vector<Target> targets_;
    cl_device_id device_ = nullptr;
    bool is_in_order_ = true;
    bool is_held_up_ = false;
    /// Whether the wait for it gave up.
    bool is_late_ = false;
    /// The commands that it follows, and once it is recorded, itself.
    Clock before_;
    Stamp stamp_;
    cl_event event_ = nullptr;
    std::optional<Inspector> inspector_;
    std::vector<std::shared_ptr<Allocation>> locked_;
    std::vector<std::unique_lock<std::timed_mutex>> locks_;
};

} // namespace clef::detail::sanitizing
