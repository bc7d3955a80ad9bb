#pragma once

namespace clef::detail {

CLEF_COLD std::string Reader<std::string>::read(Attempt& attempt, const Question& question) noexcept {
    if (question.id == to_c(KernelInfo::attributes) && question.function &&
        question.function->kind == HandleKind::kernel &&
        has_quirk(Quirk::garbage_kernel_attributes, HandleKind::kernel, question.source)) {
        attempt.refuse(question.name, ErrorCode::invalid_value, "this driver would answer out of freed memory");
    }
    return read_string(attempt, question);
}

/// Whether an object could be a VA-API surface: a two-dimensional image, in a context that has a display.
CLEF_COLD bool may_be_surface(Attempt& attempt, cl_mem memory) noexcept {
    // CL_CONTEXT_VA_API_DISPLAY_INTEL is given by value, since an overlay may exclude a vendor's names.
    constexpr std::intptr_t display_key = 0x4097;
    const auto properties = read_container<std::vector<std::intptr_t>>(
        attempt, question_about(context_info, to_c(ContextInfo::properties), ask<MemInfo::context>(attempt, memory)));
    for (std::size_t i = 0; i < properties.size(); i += 2) {
        if (properties[i] == display_key) {
            return ask<MemInfo::type>(attempt, memory) == MemObjectType::image2d;
        }
    }
    return false;
}

CLEF_COLD unsigned* Reader<unsigned*>::read(Attempt& attempt, const Question& question) noexcept {
    // These are CL_MEM_VA_API_MEDIA_SURFACE_INTEL and CL_INVALID_VA_API_MEDIA_SURFACE_INTEL.
    constexpr cl_uint surface_query = 0x4098;
    constexpr auto no_surface = static_cast<ErrorCode>(-1099);
    auto* const memory = static_cast<cl_mem>(const_cast<void*>(question.source));
    if (question.id == surface_query && question.function && question.function->kind == HandleKind::memory && memory &&
        has_quirk(Quirk::crashes_without_surface, memory) && !may_be_surface(attempt, memory)) {
        attempt.refuse(question.name, no_surface,
                       "the object isn't shared with VA-API, and this driver would crash; ask only an image that is");
    }
    return detail::read<unsigned*>(attempt, question);
}

CLEF_COLD std::vector<std::string> Reader<std::vector<std::string>>::read(Attempt& attempt, const Question& question) {
    std::vector<std::string> strings;
    for (const char* text : read_container<std::vector<const char*>>(attempt, question)) {
        strings.emplace_back(text ? text : "");
    }
    return strings;
}

} // namespace clef::detail
