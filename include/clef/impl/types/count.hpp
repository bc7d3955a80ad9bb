#pragma once

namespace clef::detail {

CLEF_COLD void refuse_count(long long count) {
    fail("converting a size", ErrorCode::invalid_value, count, " is negative, or too large");
}

CLEF_COLD void refuse_overrun(const char* action, std::size_t offset, std::size_t count, std::size_t size) {
    fail(action, ErrorCode::invalid_value, count, " elements at offset ", offset, " run past the end of ", size,
         " elements");
}

} // namespace clef::detail
