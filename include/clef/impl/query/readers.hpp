#pragma once

namespace clef::detail {

/// Whether a value has this C name. It is for a vendor's names, which an overlay may exclude.
template <class Enum>
bool is_named(long long value, std::string_view name) noexcept {
    const char* const found = find_name(value_names(Enum{}), value);
    return found != nullptr && name == found;
}

/// Whether an object could be a VA-API surface: a two-dimensional image, in a context that has a display.
CLEF_COLD bool may_be_surface(Attempt& attempt, cl_mem memory) noexcept {
    const auto properties = read_container<std::vector<std::intptr_t>>(
        attempt, question_about(context_info, to_c(ContextInfo::properties), ask<MemInfo::context>(attempt, memory)));
    for (std::size_t i = 0; i < properties.size(); i += 2) {
        if (is_named<ContextPropertiesKey>(properties[i], "CL_CONTEXT_VA_API_DISPLAY_INTEL")) {
            return ask<MemInfo::type>(attempt, memory) == MemObjectType::image2d;
        }
    }
    return false;
}

CLEF_COLD void refuse_if_harmful(Attempt& attempt, const Question& question) noexcept {
    if (!question.function || !question.source) {
        return;
    }
    const HandleKind kind = question.function->kind;
    if (kind == HandleKind::kernel && question.id == to_c(KernelInfo::attributes) &&
        has_quirk(Quirk::garbage_kernel_attributes, kind, question.source)) {
        attempt.refuse(question.name, ErrorCode::invalid_value, "this driver would answer out of freed memory");
    }
    if (kind == HandleKind::memory && has_quirk(Quirk::crashes_without_surface, kind, question.source) &&
        is_named<MemInfo>(question.id, "CL_MEM_VA_API_MEDIA_SURFACE_INTEL") &&
        !may_be_surface(attempt, static_cast<cl_mem>(const_cast<void*>(question.source)))) {
        attempt.refuse(question.name, ErrorCode::invalid_value,
                       "the object isn't shared with VA-API, and this driver would crash; ask only an image that is");
    }
}

CLEF_COLD std::string Reader<std::string>::read(Attempt& attempt, const Question& question) noexcept {
    refuse_if_harmful(attempt, question);
    return read_string(attempt, question);
}

CLEF_COLD unsigned* Reader<unsigned*>::read(Attempt& attempt, const Question& question) noexcept {
    refuse_if_harmful(attempt, question);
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
