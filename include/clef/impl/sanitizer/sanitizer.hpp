// Sanitizer: installs the hooks, and drops what is only needed while one exists.
#pragma once

#include <clef/impl/sanitizer/interception.hpp>

#include <cstdio>

namespace clef {
namespace detail::sanitizing {

/// Calls a hook's function while a Sanitizer exists. Without memory, the checks that need it are left out.
template <auto Function, class... Arguments>
void while_checking(Arguments... arguments) noexcept {
    if (state().sanitizers > 0) {
        ignore_exceptions([&] { Function(arguments...); });
    }
}

CLEF_COLD Error take_mistake() { return {ErrorCode::invalid_operation, take_mistake_text().c_str()}; }

CLEF_COLD void throw_mistake() { CLEF_THROW(SanitizerError{take_mistake_text().c_str()}); }

CLEF_COLD void add_extension_command(cl_command_queue queue, const char* function) {
    if (!find_interception(function)) {
        add_unknown_command(queue);
    }
}

CLEF_COLD void add_seen_end(cl_event event) { mark_as_awaited(clock_of({&event, 1})); }

inline constexpr SanitizerHooks hooks{intercept,
                                      take_mistake,
                                      throw_mistake,
                                      while_checking<add_uninitialized, const void*, std::size_t>,
                                      while_checking<add_loan, cl_mem, std::size_t>,
                                      set_parts,
                                      while_checking<add_extension_command, cl_command_queue, const char*>,
                                      while_checking<add_seen_end, cl_event>};

/// Forgets the commands. A later Sanitizer can't know what happens until then, so it starts afresh.
CLEF_COLD std::vector<Mistake> forget_commands() {
    std::list<UnfinishedCommand> unfinished;
    std::unordered_map<cl_command_queue, QueueOrder> queues;
    const std::scoped_lock lock{state().blockers_mutex};
    return with_state([&](State& known) {
        const auto forget = [](Allocation& allocation) {
            allocation.guard_pattern = 0;
            allocation.uses.clear();
            allocation.maps.clear();
            allocation.unwritten.clear();
            allocation.unfinished = 0;
        };
        for (const auto& [object, view] : known.objects) {
            forget(*view.allocation);
        }
        for (const auto& [address, allocation] : known.shared_memory) {
            forget(*allocation);
        }
        unfinished.swap(known.unfinished);
        queues.swap(known.queues);
        known.unfinished_opaque = 0;
        known.known_to_host = known.all_commands;
        known.kernels.clear();
        known.command_buffers.clear();
        known.events.clear();
        known.watched_ranges.clear();
        return std::exchange(known.mistakes, {});
    });
}

} // namespace detail::sanitizing

CLEF_COLD Sanitizer::Sanitizer(SanitizerOptions options) : options_(options) {
    namespace sanitizing = detail::sanitizing;
    // The dispatch tables of other shared libraries point into this one from now on.
    detail::keep_loaded(reinterpret_cast<void*>(&sanitizing::intercept));
    const detail::SanitizerHooks* none = nullptr;
    detail::sanitizer_hooks.compare_exchange_strong(none, &sanitizing::hooks);
    sanitizing::forget_addresses();
    sanitizing::state().nan_checkers += options_.nan ? 1 : 0;
    ++sanitizing::state().sanitizers;
}

CLEF_COLD Sanitizer::~Sanitizer() {
    namespace sanitizing = detail::sanitizing;
    sanitizing::state().nan_checkers -= options_.nan ? 1 : 0;
    if (--sanitizing::state().sanitizers > 0) {
        return;
    }
    detail::ignore_exceptions([] {
        for (const sanitizing::Mistake& mistake : sanitizing::forget_commands()) {
            std::fprintf(stderr, "clef::Sanitizer: %s\n", mistake.text.c_str());
        }
    });
}

} // namespace clef
