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

CLEF_COLD std::vector<std::string> Reader<std::vector<std::string>>::read(Attempt& attempt, const Question& question) {
    std::vector<std::string> strings;
    for (const char* text : read_container<std::vector<const char*>>(attempt, question)) {
        strings.emplace_back(text ? text : "");
    }
    return strings;
}

} // namespace clef::detail
