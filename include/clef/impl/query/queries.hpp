#pragma once

namespace clef::detail {

CLEF_INLINE void explain_profiling(Attempt& attempt) noexcept {
    if (attempt.code() == ErrorCode::profiling_info_not_available) {
        attempt.explain("wait for the event first, and make its queue with CommandQueueProperties::profiling_enable");
    }
}

CLEF_COLD void name_query(Attempt& attempt, const char* command, std::string_view query) noexcept {
    if (std::string_view{attempt.action()} == command) {
        attempt.qualify_action(query);
    }
    explain_profiling(attempt);
    if (attempt.code() == ErrorCode::invalid_arg_index) {
        attempt.explain("the kernel has no parameter of that index");
    }
}

CLEF_COLD void name_query(Attempt& attempt, const Question& question, List<ValueName> names) {
    name_query(attempt, question.name, name_of_value(names, question.id));
}

} // namespace clef::detail
