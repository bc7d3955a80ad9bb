// Sets a kernel's arguments, and checks on the way what their types can't tell.
#pragma once

#include <clef/detail/arguments/argument_check.hpp>

namespace clef::detail {

/// An argument that is passed as a C handle of this type.
template <class T, class Raw>
concept PassedAs = std::is_base_of_v<HandleArgument, Argument<T>> && std::is_same_v<typename T::Raw, Raw>;

/// Throws for a memory object of the wrong kind, or else for an image with the wrong flags.
[[noreturn]] CLEF_OLD_COLD inline void refuse_object(const KernelState& state, cl_uint index, MemObjectType type,
                                                     MemFlags barred) {
    Attempt attempt;
    const char* const place = spell_place(attempt, state, index);
    if (to_c(barred) == 0) {
        fail_printf(checking_arguments, ErrorCode::invalid_arg_value, "%s can't take a memory object of the type %s",
                    place, name_of_value(attempt, value_names(MemObjectType{}), to_c(type)));
    }
    const bool is_read_only = to_c(barred) == to_c(MemFlags::read_only);
    fail_printf(checking_arguments, ErrorCode::invalid_arg_value,
                "%s %s its image, so it can't take one made with MemFlags::%s", place,
                is_read_only ? "writes" : "reads", is_read_only ? "read_only" : "write_only");
}

/// Throws unless an Image or a Memory is of the kind that its parameter wants, and lets the kernel do what it does.
inline void check_object(const KernelState& state, cl_uint index, cl_mem memory) {
    using Kind = ArgumentType::Kind;
    const ParameterType& wanted = state.parameters[index].wanted;
    if (!memory || wanted.kind == Kind::unknown) {
        return;
    }
    Attempt attempt;
    const MemObjectType type = attempt.value(ask_lent<MemInfo::type>(attempt, memory));
    const Kind image_or_pipe = type == MemObjectType::pipe ? Kind::pipe : Kind::image;
    const Kind kind = type == MemObjectType::buffer ? Kind::memory : image_or_pipe;
    if (kind != wanted.kind || (wanted.image != MemObjectType{} && type != wanted.image)) [[unlikely]] {
        refuse_object(state, index, type, {});
    }
    if (kind == Kind::image) {
        if (const MemFlags barred = attempt.value(ask_lent<MemInfo::flags>(attempt, memory)) & wanted.barred;
            barred != MemFlags{}) [[unlikely]] {
            refuse_object(state, index, type, barred);
        }
    }
}

/// Whether memory with such elements suits the parameter at only some sizes: scalars for vectors of three, or structs
/// that lack the padding at their end.
constexpr bool size_matters(const ParameterType& wanted, const ValueType& given) noexcept {
    if (given.family != ValueType::Family::opaque) {
        return wanted.value.lanes == 3 && given.lanes == 1 && given.size == wanted.value.size;
    }
    return given.form != ValueType::Form::array && given.size > 1 && given.size < wanted.value.size &&
           wanted.value.family == ValueType::Family::opaque;
}

[[noreturn]] CLEF_OLD_COLD inline void refuse_size(const KernelState& state, cl_uint index, const ArgumentType& given,
                                                   std::size_t count) {
    Attempt attempt;
    const char* const misfit = spell_misfit(attempt, state, index, given);
    if (given.value.family == ValueType::Family::opaque) {
        fail_printf(checking_arguments, ErrorCode::invalid_arg_value, "%s", misfit);
    }
    fail_printf(
        checking_arguments, ErrorCode::invalid_arg_value,
        "%s; its %zu elements are packed in threes, but a vector of three takes the room of four; pad them, or use "
        "vload3",
        misfit, count);
}

/// Throws unless such memory of `count` elements suits the parameter. A single vector or struct always does.
inline void check_size(const KernelState& state, cl_uint index, const ArgumentType& given, std::size_t count) {
    const bool are_structs = given.value.family == ValueType::Family::opaque;
    if (are_structs ? count > 1 : count > 3 && count % 3 == 0 && count % 4 != 0) [[unlikely]] {
        refuse_size(state, index, given, count);
    }
}

/// Throws if an argument whose type has been checked is still surely wrong for its parameter.
template <class T>
CLEF_OLD_INLINE void check_value(const KernelState& state, cl_uint index, [[maybe_unused]] const T& argument) {
    using Kind = ArgumentType::Kind;
    constexpr const ArgumentType& given = Argument<T>::type;
    [[maybe_unused]] const ParameterType& wanted = state.parameters[index].wanted;
    if constexpr (PassedAs<T, cl_mem> && (given.kind == Kind::image || given.kind == Kind::unknown)) {
        check_object(state, index, argument.raw());
    } else if constexpr ((given.kind == Kind::memory || given.kind == Kind::local) && requires { argument.size(); }) {
        if (size_matters(wanted, given.value)) [[unlikely]] {
            check_size(state, index, given, argument.size());
        }
    } else if constexpr (std::is_same_v<T, ShortOrHalf>) {
        if (argument.is_truncated && wanted.value.family == ValueType::Family::floating) [[unlikely]] {
            Attempt attempt;
            fail_printf(checking_arguments, ErrorCode::invalid_arg_value,
                        "%s can't take a floating-point number: a cl_half is its bits, which cl_half_from_float() of "
                        "<CL/cl_half.h> gives",
                        spell_place(attempt, state, index));
        }
    }
}

/// What may explain why a driver refused an argument.
struct Suspects {
    cl_mem memory = nullptr;
    cl_sampler sampler = nullptr;
    bool is_empty_local = false;
};

/// Throws a driver's refusal of an argument, with its cause if Clef can find one.
[[noreturn]] CLEF_OLD_COLD inline void refuse_argument(Attempt& attempt, const KernelState& state, cl_uint index,
                                                       const ArgumentType& given, const Suspects& suspects) {
    Attempt diagnosis;
    const char* const place = spell_place(diagnosis, state, index);
    const char* const type = spell(diagnosis, given);
    const ParameterType& wanted = state.parameters[index].wanted;
    const ErrorCode code = attempt.code();
    cl_context context = nullptr;
    if (suspects.memory) {
        context = ask_lent<MemInfo::context>(diagnosis, suspects.memory);
    } else if (suspects.sampler) {
        context = ask_lent<SamplerInfo::context>(diagnosis, suspects.sampler);
    }
    if (context && context != ask_lent<KernelInfo::context>(diagnosis, state.kernel.raw()) && !diagnosis.failed()) {
        attempt.explain_printf("the %s for %s belongs to another context than the kernel", type, place);
    }
    if (suspects.is_empty_local) {
        attempt.explain_printf("the %s for %s has no elements; local memory needs at least one", type, place);
    }
    const bool is_struct = wanted.kind == ArgumentType::Kind::value && wanted.value.family == ValueType::Family::opaque;
    if (is_struct && code == ErrorCode::invalid_arg_size && wanted.value.size == given.value.size) {
        attempt.explain_printf(
            "the driver refuses %s for %s, though that is its size; rusticl wants it without the padding at "
            "its end, so fill that with a member, or pass it in a buffer",
            type, place);
    }
    // The type is a suspect only where the check could not vouch for it.
    const bool is_about_argument = code == ErrorCode::invalid_arg_size || code == ErrorCode::invalid_arg_value ||
                                   code == ErrorCode::invalid_mem_object || code == ErrorCode::invalid_sampler;
    if (is_about_argument && (is_struct || wanted.kind == ArgumentType::Kind::unknown)) {
        attempt.explain_printf("%s", spell_misfit(diagnosis, state, index, given));
    }
    attempt.explain_printf("setting %s to %s", place, type);
    attempt.raise();
}

/// The size of an argument that is set without a value, and otherwise 0.
template <class T>
CLEF_OLD_INLINE std::size_t valueless_size_of([[maybe_unused]] const T& argument) noexcept {
    if constexpr (Argument<T>::type.kind == ArgumentType::Kind::local) {
        return argument.size_bytes();
    } else if constexpr (PassedAs<T, cl_mem>) {
        return argument.raw() ? 0 : sizeof(cl_mem);
    } else {
        return std::is_null_pointer_v<T> ? sizeof(cl_mem) : 0;
    }
}

/// Sets one argument whose type has been checked. Throws if it is wrong, or the driver refuses it.
template <class T>
CLEF_OLD_INLINE void set_argument(Attempt& attempt, const KernelState& state, cl_uint index, const T& argument) {
    check_value(state, index, argument);
    Argument<T>::set(attempt, state.kernel.raw(), index, argument);
    if (attempt.failed()) [[unlikely]] {
        Suspects suspects;
        if constexpr (PassedAs<T, cl_mem>) {
            suspects.memory = argument.raw();
        } else if constexpr (PassedAs<T, cl_sampler>) {
            suspects.sampler = argument.raw();
        } else if constexpr (Argument<T>::type.kind == ArgumentType::Kind::local) {
            suspects.is_empty_local = argument.size() == 0;
        }
        refuse_argument(attempt, state, index, Argument<T>::type, suspects);
    }
    Parameter& parameter = state.parameters[index];
    parameter.memory.lookout = nullptr;
    parameter.valueless_size = valueless_size_of(argument);
    if constexpr (PassedAs<T, cl_mem>) {
        if (argument_watcher && argument.raw()) {
            parameter.memory = argument_watcher(argument.raw());
        }
    } else if constexpr (PassedAs<T, cl_sampler>) {
        keep_sampler(attempt, parameter, argument_watcher ? argument.raw() : nullptr);
        attempt.throw_if_failed();
    }
}

/// Sets arguments whose types have been checked, from the one at `first` on. Throws if one is refused.
template <class... Arguments>
void set_arguments(const KernelState& state, cl_uint first, const Arguments&... arguments) {
    Attempt attempt;
    (set_argument(attempt, state, first++, arguments), ...);
}

[[noreturn]] CLEF_OLD_COLD inline void refuse_gone(const KernelState& state, cl_uint index) {
    Attempt attempt;
    fail_printf(
        checking_arguments, ErrorCode::invalid_kernel_args,
        "the memory object that was last set for %s has been destroyed; keep it alive, or set that argument again",
        spell_place(attempt, state, index));
}

/// Gives a launch its arguments, whose types have been checked. Given none, it throws unless the ones that were set
/// before still exist, or may have been replaced through the C handle.
template <class... Arguments>
CLEF_OLD_INLINE void pass_arguments(const KernelState& state, const Arguments&... arguments) {
    if constexpr (sizeof...(Arguments) > 0) {
        set_arguments(state, 0, arguments...);
    } else if (arguments_are_watched<Arguments...>) {
        for (cl_uint i = 0; i < state.parameter_count; ++i) {
            if (state.parameters[i].memory.is_gone() && !state.is_exposed) [[unlikely]] {
                refuse_gone(state, i);
            }
        }
    }
}

} // namespace clef::detail
