// Keeps each mistake until a call throws it, and words the parts that messages share.
//
// A C call only fails with `mistake_status`. If its caller is a destructor, which drops the failure, the mistake stays,
// and the thread's next command or wait fails for it.
#pragma once

#include <clef/impl/sanitizer/records.hpp>

#include <utility>

namespace clef::detail::sanitizing {

CLEF_COLD void report(std::string text) {
    constexpr std::size_t most_mistakes = 64;
    with_state([&](State& known) {
        if (known.mistakes.size() < most_mistakes) {
            known.mistakes.push_back({std::this_thread::get_id(), std::move(text)});
        }
    });
}

/// This thread's oldest mistake. The caller holds the state's mutex.
CLEF_COLD std::vector<Mistake>::iterator find_own_mistake(State& known) {
    return std::find_if(known.mistakes.begin(), known.mistakes.end(),
                        [](const Mistake& mistake) { return mistake.thread == std::this_thread::get_id(); });
}

/// The status for a call that has otherwise succeeded.
CLEF_COLD cl_int status_for_mistakes() {
    return with_state(
        [](State& known) { return find_own_mistake(known) != known.mistakes.end() ? mistake_status : 0; });
}

CLEF_COLD std::string take_mistake_text() {
    return with_state([](State& known) {
        std::string text = "the sanitizer found a mistake, and printed it as it ended";
        if (const auto found = find_own_mistake(known); found != known.mistakes.end()) {
            text = std::move(found->text);
            known.mistakes.erase(found);
        }
        return text;
    });
}

CLEF_COLD const char* noun_for(const Allocation& allocation) noexcept {
    if (allocation.is_shared_memory()) {
        return "allocation";
    }
    return allocation.is_image() ? "image" : "buffer";
}

/// "a buffer", "an image" or "an allocation".
CLEF_COLD std::string indefinite_noun_for(const Allocation& allocation) {
    return concat(allocation.is_shared_memory() || allocation.is_image() ? "an " : "a ", noun_for(allocation));
}

/// "launched at sim.cpp:88 over 1024 work-items", or "queued at sim.cpp:90". It is empty if nothing is known.
CLEF_COLD std::string queued_text(const CommandLabel& command) {
    const std::string place = place_text(command.site);
    if (!command.work_items.empty()) {
        return concat("launched", place, " over ", command.work_items,
                      command.work_items == "1" ? " work-item" : " work-items");
    }
    return place.empty() ? "" : concat("queued", place);
}

/// "the buffer was made at sim.cpp:61". It is empty if that isn't known.
CLEF_COLD std::string made_text(const Allocation& allocation) {
    const std::string place = place_text(allocation.site);
    return place.empty() ? "" : concat("the ", noun_for(allocation), " was made", place);
}

/// A further line of a message, with the clauses that aren't empty.
CLEF_COLD std::string line_of(const std::string& first, const std::string& second = {}) {
    if (first.empty() && second.empty()) {
        return {};
    }
    return concat("\n  ", first, first.empty() || second.empty() ? "" : "; ", second);
}

/// "element 3 of a buffer of 1000", for the byte at `offset` of `size`. Without an element's size it counts bytes.
CLEF_COLD std::string position_text(const Allocation& allocation, std::ptrdiff_t offset, std::size_t size,
                                    std::size_t element_size) {
    const auto unit = static_cast<std::ptrdiff_t>((std::max<std::size_t>)(element_size, 1));
    const char* const element = allocation.is_image() ? "pixel " : "element ";
    return concat(element_size > 0 ? element : "byte ", (offset < 0 ? offset - unit + 1 : offset) / unit, " of ",
                  indefinite_noun_for(allocation), " of ", size / static_cast<std::size_t>(unit));
}

/// The same for a byte of the allocation behind a kernel's pointer.
CLEF_COLD std::string position_text(const Allocation& allocation, const Binding& binding, std::size_t at) {
    const KernelArgument& argument = binding.argument;
    return position_text(allocation, static_cast<std::ptrdiff_t>(at - argument.origin),
                         argument.span.end - argument.origin,
                         binding.parameter.is_element_known ? binding.parameter.element_size : 0);
}

/// Reports "kernel 'scatter'", then `deed`, then where the launch and the memory are.
CLEF_COLD void report_launch(const Allocation& allocation, const Binding& binding, const std::string& deed) {
    report(concat(binding.command->name, ' ', deed, line_of(queued_text(*binding.command), made_text(allocation))));
}

} // namespace clef::detail::sanitizing
