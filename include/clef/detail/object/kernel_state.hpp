// What Clef knows of a kernel, and the check of a launch's arguments against it.
#pragma once

#include <clef/detail/launch/launch_notes.hpp>
#include <clef/detail/object/handle.hpp>
#include <clef/detail/object/signature.hpp>

#include <utility>

namespace clef::detail {

/// The types of a list of C++ arguments. Each list has one address, so two lists compare in one step.
template <class... Arguments>
inline constexpr ArgumentType argument_types[] = {Argument<Arguments>::type...};

/// One parameter of a kernel.
struct Parameter {
    ArgumentType wanted;
    /// The type that set_arg() last checked against it.
    const ArgumentType* checked = nullptr;
};

/// A kernel's handle, and what Clef has learnt about it.
struct KernelState {
    /// The kernel's program. Intel's runtime refuses one that the user has released, even while its kernels live.
    Handle<cl_program> program;
    Handle<cl_kernel> kernel;
    /// The parameters. They are null until the first check, and lie in `memory`.
    Parameter* parameters = nullptr;
    cl_uint parameter_count = 0;
    Scratch memory{};
    /// The list of types that last passed the check. It is null at first, and after set_arg().
    const ArgumentType* checked = nullptr;
    mutable LaunchNotes launches{};
};

/// Owns a KernelState, or nothing. It takes the place of a Handle in a Kernel, which so stays one pointer wide.
class KernelOwner {
public:
    /// The type of the C handle.
    using Raw = cl_kernel;
    static constexpr bool is_bare_handle = false;

    /// An empty object.
    KernelOwner() noexcept = default;

    /// Takes over the kernel's reference, even if it throws, and keeps `program` alive with one of its own.
    KernelOwner(Adopt tag, cl_kernel raw, cl_program program = nullptr) {
        if (Handle<cl_kernel> kernel{tag, raw}; raw) {
            state_ = new KernelState{retained(program), std::move(kernel)};
        }
    }

    KernelOwner(KernelOwner&& other) noexcept : state_(other.state_) { other.state_ = nullptr; }

    KernelOwner& operator=(KernelOwner&& other) noexcept {
        KernelOwner taken{std::move(other)};
        std::swap(state_, taken.state_);
        return *this;
    }

    ~KernelOwner() { delete state_; }

    /// The C handle, which this object still owns. It is null if the object is empty.
    [[nodiscard]] cl_kernel raw() const noexcept { return state_ ? state_->kernel.raw() : nullptr; }

private:
    friend Access;

    [[nodiscard]] KernelState& state() const {
        if (!state_) [[unlikely]] {
            fail("using a kernel", ErrorCode::invalid_kernel,
                 "the kernel is empty: it was default-constructed or moved from");
        }
        return *state_;
    }

    KernelState* state_ = nullptr;
};

inline constexpr const char* checking_arguments = "checking a kernel's arguments";

/// Asks the driver what each parameter wants, unless that is already known.
CLEF_COLD inline void describe(KernelState& state) {
    if (state.parameters) {
        return;
    }
    Attempt attempt;
    cl_kernel kernel = state.kernel.raw();
    const cl_uint count = ask<KernelInfo::num_args>(attempt, kernel);
    const bool has_info = offers<c::GetKernelArgInfo>(attempt, kernel);
    auto* const parameters = state.memory.allocate<Parameter>(count);
    for (cl_uint i = 0; i < count && has_info && !attempt.failed(); ++i) {
        const ParameterInfo info = parameter_info(attempt, kernel, i);
        parameters[i].wanted = {kind_of(info), parse_value_type(info.type)};
    }
    attempt.throw_if_failed();
    state.parameters = parameters;
    state.parameter_count = count;
}

/// A parameter's declaration for a message, such as "float* x".
CLEF_COLD inline const char* spell_parameter(Attempt& attempt, const KernelState& state, cl_uint index) {
    const ArgumentType::Kind kind =
        state.parameters ? state.parameters[index].wanted.kind : ArgumentType::Kind::unknown;
    if (kind == ArgumentType::Kind::unknown) {
        return "of unknown type";
    }
    const ParameterInfo info = parameter_info(attempt, state.kernel.raw(), index);
    return attempt.format("%s%s %s", kind == ArgumentType::Kind::local ? "local " : "", info.type, info.name);
}

/// Throws the attempt's failure. Unless it has a cause, that is the parameter which can't take the argument.
[[noreturn]] CLEF_COLD inline void refuse_argument(Attempt& attempt, const KernelState& state, cl_uint index,
                                                   const ArgumentType& given) {
    Attempt diagnosis;
    const char* const name = ask<KernelInfo::function_name>(diagnosis, state.kernel.raw());
    attempt.explain("parameter %u (%s) of kernel '%s' can't take %s", index, spell_parameter(diagnosis, state, index),
                    name, spell(diagnosis, given));
    attempt.raise();
}

/// Throws unless the kernel has a parameter of this index that can take the argument.
CLEF_COLD inline void check_argument(KernelState& state, std::size_t index, const ArgumentType& given) {
    describe(state);
    Attempt attempt;
    if (index >= state.parameter_count) {
        fail(checking_arguments, ErrorCode::invalid_arg_index, "kernel '%s' has %u parameters, so none of index %zu",
             ask<KernelInfo::function_name>(attempt, state.kernel.raw()), state.parameter_count, index);
    }
    if (!accepts(state.parameters[index].wanted, given)) {
        attempt.record(checking_arguments, to_c(ErrorCode::invalid_arg_value));
        refuse_argument(attempt, state, static_cast<cl_uint>(index), given);
    }
}

/// Throws unless there is one argument for each parameter, which can take it.
CLEF_COLD inline void check_arguments(KernelState& state, const ArgumentType* given, std::size_t count) {
    describe(state);
    if (const std::size_t wanted = state.parameter_count; count != wanted) {
        Attempt diagnosis;
        const char* const name = ask<KernelInfo::function_name>(diagnosis, state.kernel.raw());
        const char* all = "";
        for (cl_uint i = 0; i < wanted; ++i) {
            all = diagnosis.format("%s%s%s", all, i > 0 ? ", " : "", spell_parameter(diagnosis, state, i));
        }
        fail(checking_arguments, ErrorCode::invalid_kernel_args, "kernel '%s' takes %zu arguments (%s), not %zu", name,
             wanted, all, count);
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

/// Sets one argument whose type has been checked. Throws if the driver refuses it.
template <class T>
CLEF_INLINE void set_argument(Attempt& attempt, const KernelState& state, cl_uint index, const T& argument) {
    Argument<T>::set(attempt, state.kernel.raw(), index, argument);
    if (attempt.failed()) [[unlikely]] {
        refuse_argument(attempt, state, index, Argument<T>::type);
    }
}

/// Sets arguments whose types have been checked, from the one at `first` on. Throws if the driver refuses one.
template <class... Arguments>
void set_arguments([[maybe_unused]] const KernelState& state, [[maybe_unused]] cl_uint first,
                   const Arguments&... arguments) {
    [[maybe_unused]] Attempt attempt;
    (set_argument(attempt, state, first++, arguments), ...);
}

} // namespace clef::detail
