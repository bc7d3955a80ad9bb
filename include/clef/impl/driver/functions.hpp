#pragma once

namespace clef::detail {

CLEF_COLD void refuse_empty(Attempt& attempt, const char* action, HandleKind kind) noexcept {
    static constexpr struct {
        const char* name;
        ErrorCode code;
    } kinds[] = {{"device", ErrorCode::invalid_device},       {"context", ErrorCode::invalid_context},
                 {"queue", ErrorCode::invalid_command_queue}, {"memory object", ErrorCode::invalid_mem_object},
                 {"sampler", ErrorCode::invalid_sampler},     {"program", ErrorCode::invalid_program},
                 {"kernel", ErrorCode::invalid_kernel},       {"event", ErrorCode::invalid_event}};
    if (kind >= HandleKind::device) {
        const auto& empty = kinds[to_c(kind) - to_c(HandleKind::device)];
        attempt.refuse(action, empty.code, "the ", empty.name, " is empty: it was default-constructed or moved from",
                       kind == HandleKind::memory ? ", or has no elements" : "");
    }
}

CLEF_INLINE cl_platform_id non_empty(Attempt& attempt, cl_platform_id platform) noexcept {
    if (!platform) {
        attempt.refuse("using a platform", ErrorCode::invalid_platform,
                       "the platform is empty: it was default-constructed or moved from");
    }
    return platform;
}

CLEF_INLINE void* exported_address(Entry& entry) noexcept {
    void* address = entry.exported.load();
    if (!address) [[unlikely]] {
        address = library().find(entry.name);
        // The sanitizer mends what it intercepts, so that all shared libraries reach the same stand-in.
        address = sanitizer_hooks.load() ? intercepted(entry.name, address) : mended(entry.name, address);
        entry.exported.store(address);
    }
    return address;
}

} // namespace clef::detail
