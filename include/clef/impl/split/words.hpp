// What each word of OpenCL C means to the proof, before the source defines anything.
#pragma once

#include <clef/detail/base/concat.hpp>
#include <clef/detail/base/words.hpp>

#include <cstdint>
#include <string_view>

namespace clef::detail::proof {

/// What some OpenCL C does, or may do, as bits.
struct Effects {
    /// It may depend on the range, the offset or the work-groups.
    static constexpr unsigned sees_groups = 1;
    /// It has a form that the proof doesn't wholly understand.
    static constexpr unsigned is_unread = 2;
    /// It repeats. Together with `shares`, one work-item may wait for another, which a later part would never run.
    static constexpr unsigned loops = 4;
    /// It can see what other work-items write.
    static constexpr unsigned shares = 8;
};

/// The part that a word plays in a declaration or a statement.
enum class Role : std::uint8_t {
    name,
    type,
    /// Another word of a declaration, such as `const`.
    qualifier,
    /// An address space that is not on a work-item's stack.
    address_space,
    typedef_,
    /// `struct`, `union` or `enum`.
    tag,
    typeof_,
    /// A keyword such as `if`, whose parentheses are no value.
    control,
    /// Any other keyword.
    keyword,
    attribute,
    pragma,
    assembly,
};

struct Meaning {
    Role role = Role::name;
    /// Those of naming it, and those of calling it as well.
    unsigned effects = 0;
    unsigned call_effects = 0;
    /// The size of a type.
    std::uint64_t bytes = 0;
    /// Whether the language or a driver may have defined it.
    bool is_built_in = true;
};

/// The keywords, constants and built-in functions that act on one work-item alone. Final digits are left out. Each
/// word of these lists stands between two spaces, so that one search finds it.
inline constexpr std::string_view plain_words =
    " true false NULL INFINITY NAN MAXFLOAT __FILE__ __LINE__ __COUNTER__ __func__ __FUNCTION__ __OPENCL_VERSION__ "
    "__OPENCL_C_VERSION__ __ENDIAN_LITTLE__ __builtin_assume __builtin_expect __builtin_unreachable __builtin_offsetof "
    "__builtin_types_compatible_p "
    "get_global_id get_work_dim acos acosh acospi asin asinh asinpi atan atanh atanpi atan2pi cbrt ceil "
    "copysign cos cosh cospi erf erfc exp expm fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma "
    "lgamma_r log log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn round "
    "rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat clamp clz ctz hadd mad_hi "
    "mad_sat max min mul mul_hi popcount rhadd rotate sub_sat upsample degrees mix radians sign smoothstep step cross "
    "distance dot length normalize all any bitselect isequal isfinite isgreater isgreaterequal isinf isless "
    "islessequal islessgreater isnan isnormal isnotequal isordered isunordered select signbit shuffle prefetch ";

/// How the names start in the larger families of such functions and constants.
inline constexpr std::string_view plain_starts = "as_ convert_ vload vstore native_ half_ fast_ read_image write_image "
                                                 "get_image_ CLK_ CL_ FLT_ DBL_ HALF_ M_ FP_ memory_order_";

/// A call of a name that has no body in the source already spoils the proof. A call of one of these does so even if it
/// has, since a source may overload a built-in function, or supply it only to the drivers that lack it.
inline constexpr std::string_view group_functions =
    " get_global_size get_global_offset get_global_linear_id get_local_id get_local_size get_local_linear_id "
    "get_enqueued_local_size get_group_id get_num_groups barrier mem_fence read_mem_fence write_mem_fence get_fence "
    "atomic_work_item_fence wait_group_events enqueue_kernel enqueue_marker to_local printf ";
inline constexpr std::string_view group_function_parts = "work_group sub_group subgroup";
inline constexpr std::string_view extension_function_starts = "amd_ arm_get_ arm_printf arm_matrix img_ intel_ qcom_";

/// How the names start that belong to a compiler or a driver, such as the variables that hold a work-item's place.
inline constexpr std::string_view reserved_starts = "__ _cl_ _local_ _group_ _global_ _num_groups _work_dim";

/// The attributes that change neither what a name stands for nor where a variable lies.
inline constexpr std::string_view plain_attributes =
    "aligned always_inline const endian fallthrough flatten may_alias maybe_unused noinline nosvm nothrow "
    "opencl_unroll_hint overloadable packed pure reqd_work_group_size unused used vec_type_hint work_group_size_hint";

/// Whether a word starts with one of a list's, or with `anywhere`, contains one.
CLEF_COLD bool matches_any(std::string_view word, std::string_view list, bool anywhere = false) noexcept {
    for (std::string_view part = take_word(list); !part.empty(); part = take_word(list)) {
        if (anywhere ? word.find(part) != std::string_view::npos : word.starts_with(part)) {
            return true;
        }
    }
    return false;
}

CLEF_COLD bool is_listed(std::string_view word, std::string_view list) {
    return list.find(concat(' ', word, ' ')) != std::string_view::npos;
}

/// The word without the underscores around it, as `global` is for `__global`, if it starts with two.
CLEF_COLD std::string_view plain_spelling(std::string_view word) noexcept {
    if (word.starts_with("__")) {
        word.remove_prefix(2);
        word.remove_suffix(word.ends_with("__") ? 2 : 0);
    }
    return word;
}

/// The size of a built-in type, or 0 if the word is none. `stem` is the word without its final digits.
CLEF_COLD std::uint64_t size_of_type(std::string_view word, std::string_view stem) {
    constexpr std::string_view scalars[] = {" char uchar ", " short ushort half ", " int uint float ",
                                            " long ulong double "};
    constexpr std::string_view widths[] = {"", "2", "4", "8", "16"};
    const std::string_view width = word.substr(stem.size()) == "3" ? "4" : word.substr(stem.size());
    for (unsigned i = 0; i < 4; ++i) {
        for (unsigned j = 0; j < 5; ++j) {
            if (width == widths[j] && is_listed(stem, scalars[i])) {
                return std::uint64_t{1} << (i + j);
            }
        }
    }
    if (is_listed(word, " void bool _Bool signed unsigned cl_mem_fence_flags memory_order memory_scope ")) {
        return 4;
    }
    const bool is_image = matches_any(word, "image1d_ image2d_ image3d_") && word.ends_with("_t");
    return is_image || is_listed(word, " size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t ") ? 8 : 0;
}

CLEF_COLD Meaning meaning_of(std::string_view word) {
    struct Keywords {
        /// Those that may be written with underscores too, and those that can't.
        std::string_view either_way;
        std::string_view exactly;
        Meaning meaning;
    };
    constexpr Keywords table[] = {
        {" const restrict inline kernel private generic read_only write_only read_write ",
         " static register auto ",
         {Role::qualifier}},
        {" volatile ", "", {Role::qualifier, Effects::shares}},
        {" global constant ", "", {Role::address_space}},
        {" local ", "", {Role::address_space, Effects::sees_groups}},
        {"", " extern pipe ", {Role::qualifier, Effects::sees_groups}},
        {"", " typedef ", {Role::typedef_}},
        {"", " struct union enum ", {Role::tag}},
        {" typeof ", "", {Role::typeof_}},
        {"", " if switch _Static_assert ", {Role::control}},
        {"", " for while ", {Role::control, Effects::loops}},
        {"", " goto ", {Role::keyword, Effects::loops}},
        {"",
         " else do case default return break continue sizeof vec_step _Alignof __alignof __alignof__ ",
         {Role::keyword}},
        {"", " __attribute__ __attribute ", {Role::attribute}},
        {"", " _Pragma ", {Role::pragma}},
        {" asm ", "", {Role::assembly, Effects::is_unread}},
        {"",
         " atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag atomic_size_t "
         "atomic_ptrdiff_t atomic_intptr_t atomic_uintptr_t ",
         {Role::type, Effects::shares, 0, 8}},
        {"", " memory_scope_work_group memory_scope_sub_group ", {Role::name, Effects::sees_groups}},
    };
    const std::string wanted = concat(' ', word, ' ');
    const std::string wanted_plain = concat(' ', plain_spelling(word), ' ');
    for (const Keywords& row : table) {
        if (row.exactly.find(wanted) != std::string_view::npos ||
            row.either_way.find(wanted_plain) != std::string_view::npos) {
            return row.meaning;
        }
    }
    const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
    if (const std::uint64_t bytes = size_of_type(word, stem)) {
        return {Role::type, 0, 0, bytes};
    }
    if (is_listed(word, group_functions) || matches_any(word, group_function_parts, true) ||
        matches_any(word, extension_function_starts)) {
        return {Role::name, 0, Effects::sees_groups};
    }
    if (is_listed(stem, plain_words) || matches_any(word, plain_starts)) {
        return {};
    }
    if (matches_any(word, "atomic_ atom_")) {
        return {Role::name, 0, Effects::shares};
    }
    const bool is_reserved =
        matches_any(word, reserved_starts) || (word.size() > 1 && word[0] == '_' && word[1] >= 'A' && word[1] <= 'Z');
    return {Role::name, is_reserved ? Effects::is_unread : 0, 0, 0, is_reserved};
}

} // namespace clef::detail::proof
