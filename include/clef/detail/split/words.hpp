// What each word of OpenCL C says of a kernel that uses it.
#pragma once

#include <clef/detail/base/words.hpp>

#include <cstring>

namespace clef::detail {

/// What some OpenCL C does, or may do, as bits.
struct Effects {
    /// It may depend on the range, the offset or the work-groups.
    static constexpr unsigned sees_groups = 1;
    /// It repeats. Together with `shares`, one work-item may wait for another, which a later part would never run.
    static constexpr unsigned loops = 2;
    /// It can see what other work-items write.
    static constexpr unsigned shares = 4;
    /// It is a name that Clef doesn't know. That is harmless for a variable, but a function could do anything.
    static constexpr unsigned is_unknown = 8;
    /// It is a brace, or a macro that has one.
    static constexpr unsigned has_braces = 16;
    /// It may form words or move braces, so that the functions of the source aren't what they seem.
    static constexpr unsigned rearranges = 32;
    /// It may declare an array in private memory.
    static constexpr unsigned has_arrays = 64;
};

/// The keywords, types, attributes and built-in functions that act on one work-item alone, without any final digits.
/// Each stands between two spaces, so that one search finds it.
inline constexpr const char* plain_words =
    " if else switch case return sizeof vec_step typeof __typeof__ __alignof__ _Alignof _Static_assert const restrict "
    "__restrict __restrict__ inline __inline __inline__ kernel __kernel global __global constant __constant private "
    "__private __generic __read_only __write_only __read_write __FILE__ __LINE__ __VA_ARGS__ __OPENCL_VERSION__ "
    "__OPENCL_C_VERSION__ __builtin_offsetof __builtin_types_compatible_p "
    "__attribute__ __packed__ __aligned__ aligned endian nosvm opencl_unroll_hint vec_type_hint "
    "reqd_work_group_size work_group_size_hint void bool signed unsigned char uchar short ushort int uint long ulong "
    "half float double size_t ptrdiff_t intptr_t uintptr_t get_global_id get_work_dim acos acosh acospi asin asinh "
    "asinpi atan atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erf erfc exp expm fabs fdim floor fma fmax "
    "fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log log1p logb mad maxmag minmag modf nan nextafter pow "
    "pown powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc abs "
    "abs_diff add_sat clamp clz ctz hadd mad_hi mad_sat max min mul mul_hi popcount rhadd rotate sub_sat upsample "
    "degrees mix radians sign smoothstep step cross distance dot length normalize all any bitselect isequal isfinite "
    "isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered isunordered "
    "select signbit shuffle prefetch ";

/// How the names start in the larger families of such functions.
inline constexpr const char* plain_starts =
    "as_ convert_ vload vstore native_ half_ fast_ read_image write_image get_image_";

/// Parts of the name of every standard function that depends on the range or on groups, and of two attributes.
/// These are refused wherever they stand, as a macro may call one, and a header may define one for the host.
inline constexpr const char* group_parts =
    "get_global_size get_global_offset get_global_linear get_local_ get_group_ get_num_groups work_group sub_group "
    "subgroup wait_group barrier fence enqueue _pipe opencl_local weakref";

/// How the names start that belong to a compiler or a vendor. "_Z" is a function by its mangled name.
inline constexpr const char* private_starts = "__ _Z _cl_ _Pragma asm amd_ arm_ intel_ qcom_";

/// Whether a word starts with one of a list's, or with `anywhere`, contains one.
CLEF_OLD_COLD inline bool matches_any(const char* word, const char* list, bool anywhere = false) noexcept {
    for (std::size_t length = 0; (length = next_word(list)) > 0; list += length) {
        for (const char* place = word; *place != '\0' && (anywhere || place == word); ++place) {
            if (*place == *list && std::strncmp(place, list, length) == 0) {
                return true;
            }
        }
    }
    return false;
}

/// The effects of a word, before those of any definition in the source. `stem` is the word without its final digits,
/// between two spaces.
CLEF_OLD_COLD inline unsigned effects_of(const char* word, const char* stem) noexcept {
    if (std::strstr(plain_words, stem)) {
        return 0;
    }
    if (has_word("extern local pipe printf", word) || matches_any(word, group_parts, true) ||
        matches_any(word, private_starts)) {
        return Effects::sees_groups;
    }
    if (has_word("for while do goto", word)) {
        return Effects::loops;
    }
    if (matches_any(word, "volatile atomic_ atom_")) {
        return Effects::shares;
    }
    return matches_any(word, plain_starts) ? 0 : Effects::is_unknown;
}

} // namespace clef::detail
