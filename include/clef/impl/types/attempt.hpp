#pragma once

#include <clef/detail/quirks/quirk.hpp>

namespace clef::detail {

CLEF_COLD Error make_error(std::string_view action, ErrorCode code, std::string_view cause) {
    const char* name = find_name(value_names(code), to_c(code));
    name = name ? name : describe_unregistered_code(to_c(code));
    return {code, concat(action, " failed with ", name, " (", to_c(code), cause.empty() ? ")" : "): ", cause).c_str()};
}

CLEF_COLD void fail_with(std::string_view action, ErrorCode code, TextParts cause) {
    throw_error(make_error(action, code, concat_parts(cause)));
}

struct Attempt::Details {
    std::string qualifier;
    std::string cause;
};

CLEF_COLD Attempt::Details& Attempt::details() {
    if (!details_) {
        details_ = new Details;
    }
    return *details_;
}

CLEF_INLINE bool Attempt::is_explained() const noexcept { return details_ != nullptr && !details_->cause.empty(); }

CLEF_COLD void Attempt::delete_details() noexcept {
    delete details_;
    details_ = nullptr;
}

CLEF_COLD void Attempt::refuse_with(const char* action, ErrorCode code, TextParts cause) noexcept {
    if (!failed()) {
        record(action, to_c(code));
        explain_with(cause);
    }
}

CLEF_COLD void Attempt::explain_with(TextParts cause) noexcept {
    if (failed() && !is_explained()) {
        ignore_exceptions([&] { details().cause = concat_parts(cause); });
    }
}

CLEF_COLD void Attempt::inherit(const Attempt& other) noexcept {
    if (!failed() && other.failed()) {
        forget_failure();
        record(other.action_, other.status_);
        if (other.details_) {
            ignore_exceptions([&] { details() = *other.details_; });
        }
    }
}

CLEF_COLD void Attempt::qualify_action(std::string_view qualifier) noexcept {
    ignore_exceptions([&] { details().qualifier = concat("(", qualifier, ")"); });
}

CLEF_COLD Error Attempt::error() const {
    if (const SanitizerHooks* const hooks = sanitizer_hooks.load(); hooks && status_ == mistake_status) {
        return hooks->take_mistake();
    }
    return details_ ? make_error(concat(action_, details_->qualifier), code(), details_->cause)
                    : make_error(action_, code());
}

CLEF_COLD void Attempt::raise() const {
    if (status_ == mistake_status) {
        tell_sanitizer(&SanitizerHooks::throw_mistake);
    }
    throw_error(error());
}

} // namespace clef::detail
