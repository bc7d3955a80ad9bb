#include "proofs/comparison.hpp"

#include "proofs/c_answer.hpp"
#include "support/test.hpp"

#include <string_view>

namespace getter_checks {
namespace {

/// Clef leaves out a list's terminator.
bool is_terminated_form(std::string_view theirs, std::string_view ours) {
    return theirs.starts_with(ours) && theirs.size() - ours.size() <= sizeof(cl_ulong) &&
           theirs.find_first_not_of('\0', ours.size()) == std::string_view::npos;
}

bool agree(const Getter& getter, const CAnswer& theirs, const CAnswer& ours) {
    if (theirs.status != 0 || ours.status != 0) {
        return theirs.status == ours.status;
    }
    return getter.shape == Shape::terminated ? is_terminated_form(theirs.blocks[0], ours.blocks[0])
                                             : theirs.blocks == ours.blocks;
}

/// NVIDIA answers this four-byte query with 14 bytes, which no cl_version holds.
bool is_known_misfit(const Getter& getter, const CAnswer& theirs) {
    return std::string_view{getter.name} == "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR" && theirs.status == 0 &&
           theirs.blocks[0].size() > getter.size;
}

/// PoCL 3.1 answers with 17 bytes for a list of eight-byte words. Clef must refuse that.
bool is_broken_list(const Getter& getter, const CAnswer& theirs) {
    return std::string_view{getter.name} == "CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR" && theirs.status == 0 &&
           theirs.blocks[0].size() % sizeof(cl_ulong) != 0;
}

std::string describe(const CAnswer& answer) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "status " + std::to_string(answer.status);
    for (const std::string& block : answer.blocks) {
        text += ", " + std::to_string(block.size()) + " bytes ";
        for (const char byte : block.substr(0, 48)) {
            text += {digits[(byte >> 4) & 15], digits[byte & 15]};
        }
    }
    return text;
}

/// Gives the status that was expected of Clef.
cl_int check_getter(const Getter& getter, const void* source, const Ask& ask) {
    // Reference counts and free memory move by themselves, so a difference counts once C's own answer holds still.
    for (int attempts_left = 20;; --attempts_left) {
        CAnswer theirs = read_in_c(getter, ask);
        if (is_known_misfit(getter, theirs)) {
            std::string room(getter.size, '\0');
            theirs = {ask({getter.id}, room.size(), room.data(), nullptr), {}};
            theirs.blocks = {room};
        }
        if (is_broken_list(getter, theirs)) {
            theirs.status = CL_INVALID_VALUE;
        }
        const cl_int status = getter.try_get(source);
        const CAnswer ours{status, status == 0 ? getter.get(source) : Blocks{}};
        const bool same = agree(getter, theirs, ours);
        if (same || attempts_left == 0 || read_in_c(getter, ask) == theirs) {
            INFO(getter.name << "\nC:    " << describe(theirs) << "\nClef: " << describe(ours));
            CHECK(same);
            return theirs.status;
        }
    }
}

} // namespace

void Comparison::run(const std::type_info& type, const void* source, const Ask& ask) {
    const clef_test::ExpectDriverErrors unknown_queries;
    bool any_answered = false;
    for (const Getter& getter : getters_of(type)) {
        if (left_out.contains(getter.name)) {
            continue;
        }
        const bool is_answered = check_getter(getter, source, ask) == 0;
        (is_answered ? answered : refused).insert(getter.name);
        any_answered = any_answered || is_answered;
    }
    INFO(type.name());
    CHECK(any_answered);
}

} // namespace getter_checks
