// Finds what a kernel has written, by comparing its memory before and after.
//
// A pointer that isn't const may still only be read, so nothing else proves a write. That shows a write to a read-only
// buffer, one outside a sub-buffer, and which bytes can race.
#pragma once

#include <clef/impl/sanitizer/command.hpp>

namespace clef::detail::sanitizing {

/// Whether a kernel has written every number of what was compared. A few that were zero and still are may have been
/// written too, as by `out[i] = i`. Two in a row, or the last, are rather a border that another kernel writes.
CLEF_INLINE bool is_written_throughout(const Snapshots& before, const Snapshots& after, std::size_t unit) {
    constexpr std::size_t numbers_per_zero = 8;
    std::size_t numbers = 0;
    std::size_t zeros = 0;
    bool was_unchanged = false;
    for (std::size_t i = 0; i < before.size() && i < after.size(); ++i) {
        const std::string_view old = before[i].bytes;
        for (std::size_t at = 0; at + unit <= old.size(); at += unit, ++numbers) {
            const bool is_unchanged = std::memcmp(&old[at], &after[i].bytes[at], unit) == 0;
            if (is_unchanged &&
                (was_unchanged || old.substr(at, unit).find_first_not_of('\0') != std::string_view::npos)) {
                return false;
            }
            zeros += is_unchanged ? 1 : 0;
            was_unchanged = is_unchanged;
        }
    }
    return numbers > 0 && !was_unchanged && zeros <= numbers / numbers_per_zero;
}

/// The contents of one argument of a launch, and of its surroundings if it is a sub-buffer.
class ChangeWatch {
public:
    /// Chooses what to compare. At a kernel's first launch, a read-only buffer of any size is compared in full.
    ChangeWatch(Command& launch, const Binding& binding, bool is_first_launch)
        : binding_(&binding), allocation_(binding.argument.allocation.lock()) {
        const Span span = binding.argument.span;
        const bool is_compared_in_full = binding.argument.is_read_only && is_first_launch;
        if (!allocation_ || allocation_->is_image() || (binding.parameter.is_const && !is_compared_in_full) ||
            !launch.has_to_itself(*allocation_)) {
            return;
        }
        Attempt attempt;
        const bool is_near = has(ask<DeviceInfo::type>(attempt, launch.device()), DeviceType::cpu);
        const std::size_t limit = is_near ? most_compared_on_host : most_compared_on_device;
        const Spans around{{span.begin - (std::min)(span.begin, guard_bytes), span.begin},
                           {span.end, span.end + guard_bytes}};
        inside_spans_ = sample_of(span, is_compared_in_full ? SIZE_MAX : limit, unit());
        outside_spans_ = intersection(around, {allocation_->contents});
    }

    /// Lists what each reading takes.
    void add_readings(std::vector<Reading>& readings) const {
        readings.push_back({allocation_, inside_spans_});
        readings.push_back({allocation_, outside_spans_});
    }

    void take_first_reading(Inspector& inspector) {
        if (!inside_spans_.empty()) {
            inside_ = inspector.read(*allocation_, inside_spans_);
            outside_ = inspector.read(*allocation_, outside_spans_);
        }
    }

    /// Takes the second reading, and returns whether it shows no overrun and no write to a read-only buffer.
    bool check_bounds(Command& launch) {
        if (inside_.empty()) {
            return true;
        }
        const Snapshots after = launch.inspector().read(*allocation_, spans_of(inside_));
        changed_ = changed_spans(inside_, after, unit());
        is_throughout_ = !changed_.empty() && is_written_throughout(inside_, after, unit());
        const Spans outside =
            unexplained(launch, changed_spans(outside_, launch.inspector().read(*allocation_, spans_of(outside_))));
        if (!outside.empty()) {
            report_overrun(*allocation_, *binding_, outside);
            return false;
        }
        if (const Spans barred = binding_->argument.is_read_only ? unexplained(launch, changed_) : Spans{};
            !barred.empty()) {
            report_launch(*allocation_, *binding_,
                          concat("wrote to ", binding_->parameter.text, ", whose buffer is read_only: ",
                                 position_text(*allocation_, *binding_, barred.front().begin)));
            return false;
        }
        return true;
    }

    /// Adds the changed bytes to the launch's uses, and returns whether they race with nothing. Kernels may share
    /// volatile memory through atomics.
    bool check_races(Command& launch) const {
        return changed_.empty() || binding_->parameter.is_volatile ||
               launch.add_seen(allocation_,
                               {Use::Kind::writes, changed_, is_throughout_ ? binding_->argument.span : Span{}, nullptr,
                                binding_->parameter.text});
    }

private:
    /// More than this would take longer to fetch from a GPU than most kernels run.
    static constexpr std::size_t most_compared_on_device = std::size_t{32} << 10;

    [[nodiscard]] std::size_t unit() const noexcept { return binding_->parameter.scalar_size; }

    /// The changed bytes that the kernel had no right to write through another argument, or through an image.
    [[nodiscard]] Spans unexplained(const Command& launch, Spans changed) const {
        if (with_state([&](State&) { return allocation_->has_image; })) {
            return {};
        }
        for (const Binding& other : launch.bindings) {
            const auto memory = other.argument.allocation.lock();
            if (&other == binding_ || !memory || other.parameter.is_const || other.argument.is_read_only) {
                continue;
            }
            if (memory == allocation_) {
                changed = difference(changed, {other.argument.span});
            } else if (allocation_->wraps_user_memory && (memory->wraps_user_memory || memory->is_shared_memory())) {
                return {};
            }
        }
        return changed;
    }

    const Binding* binding_;
    std::shared_ptr<Allocation> allocation_;
    Spans inside_spans_;
    Spans outside_spans_;
    /// The first reading.
    Snapshots inside_;
    Snapshots outside_;
    Spans changed_;
    bool is_throughout_ = false;
};

} // namespace clef::detail::sanitizing
