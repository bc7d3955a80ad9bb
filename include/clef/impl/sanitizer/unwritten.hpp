// Finds reads of memory that was never written.
//
// New `uninitialized` memory is filled with a pattern, and its record lists the bytes that no transfer has written.
// A kernel, the host or C code may have written those unseen, so a read of them is a mistake only if they still hold
// the pattern.
#pragma once

#include <clef/impl/sanitizer/inspector.hpp>
#include <clef/impl/sanitizer/mistakes.hpp>

#include <cstring>

namespace clef::detail::sanitizing {

/// A NaN as a float and as two halves, and twice over as a double.
inline constexpr std::uint32_t unwritten_word = 0x7FF5'FEA5;

CLEF_COLD void add_uninitialized(const void* memory, std::size_t element_size) {
    View view = view_of(static_cast<cl_mem>(const_cast<void*>(memory)));
    if (!view.allocation) {
        view = view_at(memory);
    }
    // A callback can't wait for the fill.
    if (!view.allocation || is_in_callback()) {
        return;
    }
    Allocation& allocation = *view.allocation;
    Attempt attempt;
    if (Inspector{first_device(attempt, allocation.context)}.fill(allocation, unwritten_word)) {
        with_state([&](State&) {
            allocation.element_size = allocation.is_image() ? allocation.pixel_size : element_size;
            allocation.unwritten = {allocation.contents};
        });
    }
}

/// Whether `size` bytes of a snapshot, from `offset` on, hold the pattern. Contents start at a multiple of its size.
CLEF_INLINE bool is_unwritten(const Snapshot& snapshot, std::size_t offset, std::size_t size) noexcept {
    const auto* const pattern = reinterpret_cast<const char*>(&unwritten_word);
    for (std::size_t at = offset; at < offset + size; ++at) {
        if (snapshot.bytes[at] != pattern[(snapshot.span.begin + at) % sizeof unwritten_word]) {
            return false;
        }
    }
    return true;
}

/// The first whole elements of a snapshot that were never written, which leaves out a struct's padding.
///
/// A word of data matches the pattern once in 2^32, which large data would show. So one word alone counts only at
/// either end, and less than that only if nothing could have written it.
CLEF_INLINE std::optional<Span> first_unwritten(const Snapshot& snapshot, std::size_t first_element,
                                                std::size_t element_size, bool may_be_written) {
    const Span span = snapshot.span;
    const std::size_t start = span.begin + (element_size - (span.begin - first_element) % element_size) % element_size;
    for (std::size_t at = start; at + element_size <= span.end; at += element_size) {
        const std::size_t run_start = at;
        while (at + element_size <= span.end && is_unwritten(snapshot, at - span.begin, element_size)) {
            at += element_size;
        }
        const Span run{run_start, at};
        const bool is_at_end = run.begin == span.begin || run.end == span.end;
        if (run.size() >= 2 * sizeof unwritten_word || (is_at_end && run.size() >= sizeof unwritten_word) ||
            (run == span && !may_be_written)) {
            return run;
        }
    }
    return std::nullopt;
}

/// Checks the bytes that a transfer, a copy or a map is about to read, and returns whether all were written.
CLEF_COLD bool check_written(Inspector& inspector, Allocation& allocation, const Use& use) {
    std::size_t element_size = 0;
    bool may_be_written = false;
    const Spans suspects = with_state([&](State&) {
        element_size = allocation.element_size;
        may_be_written = allocation.may_be_written;
        return intersection(allocation.unwritten, use.spans);
    });
    if (suspects.empty()) {
        return true;
    }
    const Span contents = allocation.contents;
    for (const Snapshot& snapshot : inspector.read(allocation, suspects)) {
        if (const auto run = first_unwritten(snapshot, contents.begin, element_size, may_be_written)) {
            const std::size_t others = run->size() / element_size - 1;
            report(concat(use.command->name, " reads what was never written: ",
                          position_text(allocation, static_cast<std::ptrdiff_t>(run->begin - contents.begin),
                                        contents.size(), element_size),
                          others > 0 ? concat(", and the ", others, " after it") : "",
                          line_of(queued_text(*use.command), made_text(allocation))));
            return false;
        }
    }
    with_state([&](State&) { allocation.unwritten = difference(allocation.unwritten, suspects); });
    return true;
}

/// Checks an argument that a kernel only reads. It may read any part, so this returns false only if none was written.
CLEF_COLD bool check_written(Inspector& inspector, Allocation& allocation, const Binding& binding) {
    const Span span = binding.argument.span;
    const bool is_suspect = with_state([&](State&) {
        return intersection(allocation.unwritten, {span}) == Spans{span} &&
               (span.size() >= sizeof unwritten_word || !allocation.may_be_written);
    });
    if (!is_suspect) {
        return true;
    }
    // The sample usually shows a write, and spares reading the whole.
    for (const Spans& spans : {sample_of(span, 0), Spans{span}}) {
        const Snapshots snapshots = inspector.read(allocation, spans);
        if (snapshots.empty()) {
            return true;
        }
        for (const Snapshot& snapshot : snapshots) {
            for (std::size_t at = 0; at < snapshot.bytes.size(); ++at) {
                if (const std::size_t byte = snapshot.span.begin + at; !is_unwritten(snapshot, at, 1)) {
                    with_state(
                        [&](State&) { allocation.unwritten = difference(allocation.unwritten, {{byte, byte + 1}}); });
                    return true;
                }
            }
        }
    }
    report_launch(allocation, binding,
                  concat("reads ", binding.parameter.text, ", which was never written: ",
                         position_text(allocation, binding, binding.argument.origin), ", and all the others"));
    return false;
}

} // namespace clef::detail::sanitizing
