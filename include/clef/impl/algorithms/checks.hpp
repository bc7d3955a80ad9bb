// Checks an algorithm's ranges, before anything is queued.
#pragma once

#include <clef/impl/algorithms/state.hpp>

namespace clef::detail::algorithms {

/// Where a range's bytes are: in a buffer that is no sub-buffer, or with none, at an address.
struct Place {
    cl_mem buffer = nullptr;
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    /// What the messages call it.
    const char* name = "";
};

class Checks {
public:
    Checks(const char* action, const State& state) noexcept
        : action_(action), context_(state.programs.context().raw()) {}

    /// Throws unless the kernels can read the range.
    Place input(const Range& range, const char* name) const { return locate(range, name, MemFlags::write_only); }

    /// Throws unless the kernels can write the range.
    Place output(const Range& range, const char* name) const { return locate(range, name, MemFlags::read_only); }

    /// Throws unless the range has `count` elements, and gives those.
    Range leading(Range range, const char* name, std::size_t count) const {
        if (range.count < count) {
            fail(action_, ErrorCode::invalid_value, "the ", name, " has ", range.count, " elements, and needs ", count);
        }
        range.count = count;
        return range;
    }

    /// Throws if the two overlap.
    void apart(const Place& input, const Place& output) const {
        if (overlap(input, output)) {
            fail(action_, ErrorCode::mem_copy_overlap, "the ", output.name, " overlaps the ", input.name);
        }
    }

    /// Throws if the two overlap but aren't the same, and returns whether they are.
    bool apart_or_same(const Place& input, const Place& output) const {
        if (overlap(input, output) && (input.start != output.start || input.end != output.end)) {
            fail(action_, ErrorCode::mem_copy_overlap, "the ", output.name, " overlaps the ", input.name,
                 "; to work in place, both must be the same elements");
        }
        return overlap(input, output);
    }

private:
    static bool overlap(const Place& one, const Place& other) noexcept {
        return one.buffer == other.buffer && (std::max)(one.start, other.start) < (std::min)(one.end, other.end);
    }

    Place locate(const Range& range, const char* name, MemFlags barred) const {
        Place place{range.buffer, reinterpret_cast<std::uintptr_t>(range.address), 0, name};
        if (range.buffer) {
            Attempt attempt;
            if (attempt.value(ask<MemInfo::context>(attempt, range.buffer)) != context_) {
                fail(action_, ErrorCode::invalid_context, "the ", name, " belongs to another context than the queue");
            }
            if (has(ask<MemInfo::flags>(attempt, range.buffer), barred)) {
                fail(action_, ErrorCode::invalid_operation, "the ", name, " was made with ", c_names_of_bits(barred));
            }
            if (cl_mem parent = ask<MemInfo::associated_memobject>(attempt, range.buffer)) {
                place.buffer = parent;
                place.start = ask<MemInfo::offset>(attempt, range.buffer);
            }
            attempt.throw_if_failed();
        }
        place.start += range.offset * range.type->size;
        place.end = place.start + range.count * range.type->size;
        return place;
    }

    const char* action_;
    cl_context context_;
};

} // namespace clef::detail::algorithms
