// Finds two commands that use the same bytes in no order, and commands on memory that is mapped.
#pragma once

#include <clef/impl/sanitizer/mistakes.hpp>

namespace clef::detail::sanitizing {

CLEF_COLD bool is_exact(const Use& use) noexcept {
    return use.kind == Use::Kind::reads || use.kind == Use::Kind::writes;
}

/// Bytes that both use, if it is certain that there are some and that one of the two writes them.
CLEF_COLD std::optional<Span> conflict_between(const Use& left, const Use& right) {
    const auto writes = [](const Use& use) {
        return use.kind == Use::Kind::writes || use.kind == Use::Kind::given_to_write;
    };
    if (!writes(left) && !writes(right)) {
        return std::nullopt;
    }
    if (is_exact(left) && is_exact(right)) {
        const Spans both = intersection(left.spans, right.spans);
        return both.empty() ? std::nullopt : std::optional{both.front()};
    }
    const Use& exact = is_exact(left) ? left : right;
    const Use& given = is_exact(left) ? right : left;
    return is_exact(exact) && exact.extent.contains(given.extent) ? std::optional{given.extent} : std::nullopt;
}

/// "kernel 'scale' writes parameter 0 (global float* x)", or "a copy reads it".
CLEF_COLD std::string use_text(const Use& use) {
    const char* verb = use.kind == Use::Kind::reads ? " reads " : " writes ";
    verb = use.kind == Use::Kind::given ? " uses " : verb;
    return concat(use.command->name, verb, use.parameter.empty() ? "it" : use.parameter);
}

/// "bytes 0 to 3999 of a buffer of 4000".
CLEF_COLD std::string bytes_text(const Allocation& allocation, Span span) {
    const Span contents = allocation.contents;
    return concat("bytes ", span.begin - contents.begin, " to ", span.end - 1 - contents.begin, " of ",
                  indefinite_noun_for(allocation), " of ", contents.size());
}

/// Checks a use by a command that follows those of `before`, and returns whether it conflicts with none.
CLEF_COLD bool check_order(const Allocation& allocation, const Use& use, const Clock& before) {
    struct Conflict {
        Use other;
        Span span;
        bool is_map;
    };
    const auto conflict = with_state([&](State&) -> std::optional<Conflict> {
        for (const OpenMap& map : allocation.maps) {
            if (const auto span = conflict_between(map.use, use)) {
                return Conflict{map.use, *span, true};
            }
        }
        for (const Use& other : allocation.uses) {
            if (const auto span = before.has(other.stamp) ? std::nullopt : conflict_between(other, use)) {
                return Conflict{other, *span, false};
            }
        }
        return std::nullopt;
    });
    if (!conflict) {
        return true;
    }
    const Use& other = conflict->other;
    if (conflict->is_map) {
        report(concat(use.command->name, " uses memory that is mapped for ",
                      other.kind == Use::Kind::writes ? "writing: " : "reading: ",
                      bytes_text(allocation, conflict->span), line_of(use_text(use), queued_text(*use.command)),
                      line_of(concat("it was mapped", place_text(other.command->site), ", and must be unmapped first"),
                              made_text(allocation))));
    } else {
        report(concat("a race on ", bytes_text(allocation, conflict->span),
                      ": no event, barrier, blocking call or finish() orders these commands",
                      line_of(use_text(other), queued_text(*other.command)),
                      line_of(use_text(use), queued_text(*use.command)), line_of(made_text(allocation))));
    }
    return false;
}

/// Keeps the use of a command that follows those of `before`. The caller holds the state's mutex.
CLEF_COLD void keep_use(Allocation& allocation, Use use, const Clock& before) {
    constexpr std::size_t most_uses = 64;
    // Whatever would race with a use that this one follows and repeats, races with this one.
    std::erase_if(allocation.uses, [&](const Use& old) {
        return before.has(old.stamp) && old.kind == use.kind && old.extent == use.extent && old.spans == use.spans;
    });
    if (allocation.uses.size() == most_uses) {
        allocation.uses.erase(allocation.uses.begin());
    }
    allocation.uses.push_back(std::move(use));
}

} // namespace clef::detail::sanitizing
