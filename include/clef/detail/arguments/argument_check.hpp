// Checks the types of C++ arguments against a kernel's parameters, once for each list of them.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/arguments/type_probe.hpp>

namespace clef::detail {

/// The types of a list of C++ arguments. Each list has one address, so two lists compare in one step.
template <class... Arguments>
inline constexpr ArgumentType argument_types[] = {Argument<Arguments>::type...};

/// A parameter for a message, such as "parameter 1 (float* x) of kernel 'scale'".
CLEF_OLD_COLD inline const char* spell_place(Attempt& attempt, const KernelState& state, cl_uint index) {
    const char* const name = ask_lent<KernelInfo::function_name>(attempt, state.kernel.raw());
    return attempt.format("parameter %u (%s) of kernel '%s'", index, spell_parameter(attempt, state, index), name);
}

/// Says that a parameter can't take an argument's type, and what its typedef or struct is if that is known.
CLEF_OLD_COLD inline const char* spell_misfit(Attempt& attempt, const KernelState& state, cl_uint index,
                                              const ArgumentType& given) {
    const ParameterType& wanted = state.parameters[index].wanted;
    const char* const text =
        attempt.format("%s can't take %s", spell_place(attempt, state, index), spell(attempt, given));
    if (wanted.alignment == 0 || wanted.value.size == 0) {
        return text;
    }
    const char* const name = named_type(attempt, parameter_info(attempt, state.kernel.raw(), index));
    return attempt.format("%s; on the device, %s is %s", text, name ? name : "it",
                          spell(attempt, {ArgumentType::Kind::value, wanted.value}));
}

/// Whether it matters to an argument what the parameter's typedef or struct is, and that has yet to be asked.
CLEF_OLD_COLD inline bool needs_resolving(const ParameterType& wanted, const ArgumentType& given) noexcept {
    using Kind = ArgumentType::Kind;
    const bool is_bytes =
        given.kind != Kind::value && given.kind != Kind::pipe && given.value.size * given.value.lanes == 1;
    return wanted.kind == given.kind && wanted.value.size == 0 && wanted.alignment == 0 && given.value.size != 0 &&
           !is_bytes;
}

/// Throws unless the kernel has a parameter of this index that can take the argument.
CLEF_OLD_COLD inline void check_argument(KernelState& state, std::size_t position, const ArgumentType& given) {
    describe(state);
    Attempt attempt;
    cl_kernel kernel = state.kernel.raw();
    if (position >= state.parameter_count) {
        fail_printf(checking_arguments, ErrorCode::invalid_arg_index,
                    "kernel '%s' has %u parameters, so none of index %zu",
                    ask_lent<KernelInfo::function_name>(attempt, kernel), state.parameter_count, position);
    }
    const auto index = static_cast<cl_uint>(position);
    ParameterType& wanted = state.parameters[index].wanted;
    if (!state.is_trusted && needs_resolving(wanted, given)) {
        resolve_type(kernel, index, wanted);
    }
    if (!accepts(wanted, given)) {
        fail_printf(checking_arguments, ErrorCode::invalid_arg_value, "%s", spell_misfit(attempt, state, index, given));
    }
    if (wanted.kind == ArgumentType::Kind::value && given.kind == ArgumentType::Kind::sampler &&
        driver_of(kernel) == KnownDriver::pocl) {
        fail_printf(checking_arguments, ErrorCode::invalid_arg_value,
                    "%s: PoCL crashes on a typedef of sampler_t; declare the parameter as sampler_t",
                    spell_misfit(attempt, state, index, given));
    }
}

/// Throws unless there is one argument for each parameter, which can take it.
CLEF_OLD_COLD inline void check_arguments(KernelState& state, const ArgumentType* given, std::size_t count) {
    describe(state);
    if (const std::size_t wanted = state.parameter_count; count != wanted) {
        Attempt diagnosis;
        const char* const name = ask_lent<KernelInfo::function_name>(diagnosis, state.kernel.raw());
        const char* all = "";
        for (cl_uint i = 0; i < wanted; ++i) {
            all = diagnosis.format("%s%s%s", all, i > 0 ? ", " : "", spell_parameter(diagnosis, state, i));
        }
        fail_printf(checking_arguments, ErrorCode::invalid_kernel_args, "kernel '%s' takes %zu arguments (%s), not %zu",
                    name, wanted, all, count);
    }
    for (std::size_t i = 0; i < count; ++i) {
        check_argument(state, i, given[i]);
    }
    state.checked = given;
}

/// Throws unless the types suit the parameters. Repeating the last list of types costs one comparison.
template <class... Arguments>
void check_types(KernelState& state) {
    if constexpr (sizeof...(Arguments) == 0) {
        // A launch may pass no arguments because they were set beforehand, even through the C handle. After a launch
        // that passed them, though, it is a mistake.
        if (state.checked) [[unlikely]] {
            check_arguments(state, nullptr, 0);
        }
    } else if (state.checked != argument_types<Arguments...>) [[unlikely]] {
        check_arguments(state, argument_types<Arguments...>, sizeof...(Arguments));
    }
}

/// Throws unless the type suits one parameter. Repeating that parameter's last type costs one comparison.
template <class T>
void check_type(KernelState& state, std::size_t index) {
    if (index >= state.parameter_count || state.parameters[index].checked != argument_types<T>) [[unlikely]] {
        check_argument(state, index, argument_types<T>[0]);
        state.parameters[index].checked = argument_types<T>;
    }
    state.checked = nullptr;
}

} // namespace clef::detail
