// A kernel's handle and what Clef has learnt about it. A Kernel is one pointer to this.
#pragma once

#include <clef/detail/handle.hpp>
#include <clef/detail/signature.hpp>

#include <new>

namespace clef::detail {

/// One address for each list of C++ argument types.
template <class... Arguments>
inline constexpr ArgumentType argument_types[] = {Argument<Arguments>::type...};

struct KernelState {
    cl_kernel raw;
    /// The list of types that passed last. Null at first and after set_arg, when a launch may pass no arguments.
    const ArgumentType* checked;
    /// Null until the first check.
    ArgumentType* parameters;
    cl_uint parameter_count;
    /// Intel's runtime refuses a program that the user has released, even while its kernels live.
    cl_program program;
};

inline constexpr ArgumentType no_argument{};

/// Spares every use of a Kernel a test for null. It is never written, since describe() refuses it first.
inline KernelState moved_from_kernel{nullptr, &no_argument, nullptr, 0, nullptr};

inline constexpr const char* checking_arguments = "checking a kernel's arguments";

/// Takes over the reference, even if it throws.
CLEF_COLD inline KernelState* new_kernel_state(cl_kernel raw) {
    auto* const state = new (std::nothrow) KernelState{raw, nullptr, nullptr, 0, nullptr};
    if (!state) {
        count_reference(c::ReleaseKernel::slot, raw);
        fail("clef::Kernel", static_cast<cl_int>(ErrorCode::out_of_host_memory));
    }
    return state;
}

CLEF_COLD inline void keep_program(KernelState& kernel, cl_program program) {
    if (const cl_int status = count_reference(c::RetainProgram::slot, program); status != 0) {
        fail(c::RetainProgram::name, status);
    }
    kernel.program = program;
}

CLEF_COLD inline void delete_kernel_state(KernelState* state) noexcept {
    // Another shared library may have a moved_from_kernel of its own.
    if (state != &moved_from_kernel && state->raw != nullptr) {
        count_reference(c::ReleaseKernel::slot, state->raw);
        count_reference(c::ReleaseProgram::slot, state->program);
        ::operator delete(state->parameters);
        delete state;
    }
#ifdef __clang_analyzer__
    // The analyzer forgets that a live state's handle is never null, and would report a leak in the user's code.
    else if (state != &moved_from_kernel) {
        __builtin_unreachable();
    }
#endif
}

template <class = void>
CLEF_COLD cl_kernel clone_kernel(cl_kernel kernel) {
    Inquiry inquiry;
    if (offers<c::CloneKernel>(inquiry, kernel)) {
        return create<c::CloneKernel>(kernel);
    }
    cl_program program = inquiry.get(about<KernelInfo::program>, kernel);
    const char* const name = inquiry.get(about<KernelInfo::function_name>, kernel);
    inquiry.throw_if_failed();
    return create<c::CreateKernel>(program, name);
}

CLEF_COLD inline void describe(KernelState& kernel) {
    if (!kernel.raw) {
        fail(checking_arguments, ErrorCode::invalid_kernel, "the kernel was moved from");
    }
    Inquiry inquiry;
    const auto count = static_cast<cl_uint>(inquiry.get(about<KernelInfo::num_args>, kernel.raw));
    const bool has_info = offers<c::GetKernelArgInfo>(inquiry, kernel.raw);
    const std::size_t size = count * sizeof(ArgumentType);
    auto* const parameters = reinterpret_cast<ArgumentType*>(inquiry.allocate(size));
    for (cl_uint i = 0; i < count && has_info && !inquiry.failed(); ++i) {
        const ParameterInfo info = parameter_info(inquiry, kernel.raw, i);
        parameters[i] = {kind_of(info), parse_value_type(info.type)};
    }
    inquiry.throw_if_failed();
    kernel.parameters = static_cast<ArgumentType*>(std::memcpy(::operator new(size), parameters, size));
    kernel.parameter_count = count;
}

/// "float* x"
CLEF_COLD inline const char* spell_parameter(Inquiry& inquiry, const KernelState& kernel, cl_uint index) {
    const ArgumentType::Kind kind = kernel.parameters ? kernel.parameters[index].kind : ArgumentType::Kind::unknown;
    if (kind == ArgumentType::Kind::unknown) {
        return "of unknown type";
    }
    const ParameterInfo info = parameter_info(inquiry, kernel.raw, index);
    return inquiry.format("%s%s %s", kind == ArgumentType::Kind::local ? "local " : "", info.type, info.name);
}

[[noreturn]] CLEF_COLD inline void refuse_argument(const char* call, cl_int status, const KernelState& kernel,
                                                   cl_uint index, const ArgumentType& given) {
    Inquiry inquiry;
    const char* const name = inquiry.get(about<KernelInfo::function_name>, kernel.raw);
    fail(call, code_of(status), "parameter %u (%s) of kernel '%s' can't take %s", index,
         spell_parameter(inquiry, kernel, index), name, spell(inquiry, given));
}

[[noreturn]] CLEF_COLD inline void refuse_count(const KernelState& kernel, std::size_t given) {
    Inquiry inquiry;
    const char* const name = inquiry.get(about<KernelInfo::function_name>, kernel.raw);
    const char* parameters = "";
    for (cl_uint i = 0; i < kernel.parameter_count; ++i) {
        parameters = inquiry.format("%s%s%s", parameters, i > 0 ? ", " : "", spell_parameter(inquiry, kernel, i));
    }
    fail(checking_arguments, ErrorCode::invalid_kernel_args, "kernel '%s' takes %u arguments (%s), not %zu", name,
         kernel.parameter_count, parameters, given);
}

CLEF_COLD inline void check_arguments(KernelState& kernel, const ArgumentType* given, std::size_t count) {
    if (!kernel.parameters) {
        describe(kernel);
    }
    if (count != kernel.parameter_count) {
        refuse_count(kernel, count);
    }
    for (cl_uint i = 0; i < count; ++i) {
        if (!accepts(kernel.parameters[i], given[i])) {
            refuse_argument(checking_arguments, static_cast<cl_int>(ErrorCode::invalid_arg_value), kernel, i, given[i]);
        }
    }
    kernel.checked = given;
}

template <class = void>
CLEF_COLD void check_argument(KernelState& kernel, std::size_t index, const ArgumentType& given) {
    if (!kernel.parameters) {
        describe(kernel);
    }
    if (index >= kernel.parameter_count) {
        Inquiry inquiry;
        fail(checking_arguments, ErrorCode::invalid_arg_index, "kernel '%s' has %u parameters, so none of index %zu",
             inquiry.get(about<KernelInfo::function_name>, kernel.raw), kernel.parameter_count, index);
    }
    if (!accepts(kernel.parameters[index], given)) {
        refuse_argument(checking_arguments, static_cast<cl_int>(ErrorCode::invalid_arg_value), kernel,
                        static_cast<cl_uint>(index), given);
    }
    kernel.checked = nullptr;
}

/// Throws unless the types suit the parameters. Repeating the last list of types costs one comparison.
template <class... Arguments>
CLEF_INLINE void check_types(KernelState& kernel) {
    if constexpr (sizeof...(Arguments) == 0) {
        // They may have been set through the C handle, so only the driver knows whether any is missing.
        if (kernel.checked) [[unlikely]] {
            check_arguments(kernel, nullptr, 0);
        }
    } else if (kernel.checked != argument_types<Arguments...>) [[unlikely]] {
        check_arguments(kernel, argument_types<Arguments...>, sizeof...(Arguments));
    }
}

template <class T>
CLEF_INLINE void set_argument(const KernelState& kernel, cl_uint index, const T& argument) {
    if (const cl_int status = Argument<T>::set(kernel.raw, index, argument); status != 0) [[unlikely]] {
        refuse_argument(Argument<T>::Command::name, status, kernel, index, Argument<T>::type);
    }
}

} // namespace clef::detail
