// Finds writes past the ends of memory, by the pattern in its guard zones.
#pragma once

#include <clef/impl/sanitizer/inspector.hpp>
#include <clef/impl/sanitizer/mistakes.hpp>

#include <cstring>

namespace clef::detail::sanitizing {

/// A pattern that reads as a signalling NaN, since arithmetic changes that and leaves a quiet one as it is: `y[i] += x`
/// would not show. Nor would `y[i] = x[i]` if two allocations had the same pattern. No byte is a small number.
CLEF_COLD std::uint64_t guard_pattern_for(const Allocation& allocation, const ParameterFacts& parameter) noexcept {
    constexpr std::uint64_t signalling_float = 0x7FA5'0000;
    constexpr std::uint64_t signalling_double = 0x7FF5'0000;
    constexpr std::size_t bytes_in_use = 120;
    const std::uint64_t own =
        0x8181 + allocation.serial % bytes_in_use + allocation.serial / bytes_in_use % bytes_in_use * 0x100;
    const bool may_be_double = parameter.scalar_size == sizeof(double) || !parameter.is_floating;
    return (signalling_float | own) | ((may_be_double ? signalling_double : signalling_float) | own) << 32U;
}

CLEF_COLD Spans guard_spans(const Allocation& allocation) {
    return difference({{0, allocation.size}}, {allocation.contents});
}

/// The guard zones that an allocation has, as they should be.
CLEF_INLINE Snapshots intact_guards(const Allocation& allocation, std::uint64_t pattern) {
    std::string repeated(reinterpret_cast<const char*>(&pattern), sizeof pattern);
    while (repeated.size() < guard_bytes + sizeof pattern) {
        repeated += repeated;
    }
    Snapshots guards;
    for (const Span span : guard_spans(allocation)) {
        guards.push_back({span, repeated.substr(span.begin % sizeof pattern, span.size())});
    }
    return guards;
}

/// Puts the pattern in an allocation's guards, unless they have it or a command may be using them.
CLEF_COLD void arm_guards(Inspector& inspector, Allocation& allocation, const ParameterFacts& parameter) {
    const std::uint64_t pattern = guard_pattern_for(allocation, parameter);
    const bool is_needed = with_state([&](State&) {
        return allocation.guard_pattern == 0 ||
               (allocation.guard_pattern != pattern && parameter.is_floating && allocation.unfinished == 0);
    });
    if (is_needed && allocation.size != allocation.contents.size()) {
        const bool is_armed = inspector.write(allocation, intact_guards(allocation, pattern));
        with_state([&](State&) { allocation.guard_pattern = is_armed ? pattern : 0; });
    }
}

/// The bytes that differ between two readings of the same spans, in whole units from the start of each.
CLEF_INLINE Spans changed_spans(const Snapshots& before, const Snapshots& after, std::size_t unit = 1) {
    Spans changed;
    for (std::size_t i = 0; i < before.size() && i < after.size(); ++i) {
        const std::string& old = before[i].bytes;
        const std::string& now = after[i].bytes;
        const std::size_t start = before[i].span.begin;
        for (std::size_t at = old == now ? old.size() : 0; at + unit <= old.size() && changed.size() < most_spans;
             at += unit) {
            if (std::memcmp(&old[at], &now[at], unit) != 0) {
                append(changed, {start + at, start + at + unit});
            }
        }
    }
    return changed;
}

CLEF_COLD Spans spans_of(const Snapshots& snapshots) {
    Spans spans;
    for (const Snapshot& snapshot : snapshots) {
        spans.push_back(snapshot.span);
    }
    return spans;
}

/// The bytes of an allocation's guards that have been written. The next launch then restores the pattern.
CLEF_COLD Spans damage_to_guards(Inspector& inspector, Allocation& allocation) {
    const std::uint64_t pattern = with_state([&](State&) { return allocation.guard_pattern; });
    if (pattern == 0) {
        return {};
    }
    const Snapshots intact = intact_guards(allocation, pattern);
    Spans damage = changed_spans(intact, inspector.read(allocation, spans_of(intact)));
    if (!damage.empty()) {
        with_state([&](State&) { allocation.guard_pattern = 0; });
    }
    return damage;
}

/// Reports bytes outside a kernel's argument that it wrote. `doubt` is what else may have written them.
CLEF_COLD void report_overrun(const Allocation& allocation, const Binding& binding, const Spans& written,
                              const char* doubt = "") {
    const Span given = binding.argument.span;
    const Spans behind = intersection(written, {{given.end, SIZE_MAX}});
    const bool is_behind = !behind.empty();
    const std::size_t nearest = is_behind ? behind.front().begin : written.back().end - 1;
    const std::size_t farthest = is_behind ? behind.back().end - 1 : written.front().begin;
    const std::string position = position_text(allocation, binding, nearest);
    const std::string far_position = position_text(allocation, binding, farthest);
    report_launch(
        allocation, binding,
        concat(doubt, "wrote ", is_behind ? "past the end" : "before the start", " of ", binding.parameter.text, ": ",
               position,
               far_position == position ? "" : ", and as far as " + far_position.substr(0, far_position.find(" of "))));
}

/// Of the bindings of one allocation, the likeliest to have written a byte: one that may write, and lies nearest.
CLEF_COLD const Binding& likeliest_writer(const std::vector<const Binding*>& bindings, std::size_t at) {
    const auto unlikelihood = [at](const Binding* binding) {
        const Span span = binding->argument.span;
        return std::pair{binding->parameter.is_const, at >= span.end ? at - span.end : span.begin - at};
    };
    return **std::min_element(bindings.begin(), bindings.end(), [&](const Binding* left, const Binding* right) {
        return unlikelihood(left) < unlikelihood(right);
    });
}

/// Checks the guards of each binding, and returns whether they were intact. `may_be_another` is whether launches other
/// than these have run since the last check.
CLEF_COLD bool check_guards(Inspector& inspector, const std::vector<Binding>& bindings, bool may_be_another) {
    std::map<std::shared_ptr<Allocation>, std::vector<const Binding*>> by_allocation;
    for (const Binding& binding : bindings) {
        if (auto allocation = binding.argument.allocation.lock()) {
            by_allocation[std::move(allocation)].push_back(&binding);
        }
    }
    bool is_intact = true;
    for (const auto& [allocation, own] : by_allocation) {
        const Spans damage = damage_to_guards(inspector, *allocation);
        if (!damage.empty() && std::exchange(is_intact, false)) {
            const Binding& writer = likeliest_writer(own, damage.back().begin);
            const bool has_rival = std::any_of(own.begin(), own.end(), [&](const Binding* other) {
                return other->command != writer.command && !other->parameter.is_const;
            });
            report_overrun(*allocation, writer, damage,
                           may_be_another || has_rival ? "(or another launch that ran with it) " : "");
        }
    }
    return is_intact;
}

} // namespace clef::detail::sanitizing
