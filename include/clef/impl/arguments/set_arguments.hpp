#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

namespace clef::detail {

/// Whether an argument is a buffer, an image, a pipe or a null pointer.
CLEF_INLINE bool is_memory_object(const ArgumentType& type) noexcept {
    using Kind = ArgumentType::Kind;
    return type.set == nullptr && (type.kind == Kind::memory || type.kind == Kind::image || type.kind == Kind::pipe ||
                                   type.kind == Kind::unknown);
}

/// The C handle of an argument that is a sampler.
CLEF_INLINE cl_sampler sampler_of(const ArgumentValue& value) noexcept {
    return static_cast<cl_sampler>(const_cast<void*>(value.data));
}

/// Whether an argument is an object of another context than the kernel's. Some drivers take one, and lose its contents.
CLEF_INLINE bool is_foreign(Attempt& attempt, const KernelState& state, const ArgumentType& type,
                            const ArgumentValue& value) noexcept {
    cl_context context = nullptr;
    if (is_memory_object(type) && memory_of(value)) {
        context = ask<MemInfo::context>(attempt, memory_of(value));
    } else if (type.kind == ArgumentType::Kind::sampler) {
        context = ask<SamplerInfo::context>(attempt, sampler_of(value));
    }
    return context != nullptr && context != state.context;
}

/// Throws the attempt's failure to set an argument, with its cause if Clef can find one.
[[noreturn]] CLEF_COLD void refuse_argument(Attempt& attempt, const KernelState& state, cl_uint index,
                                            const ArgumentType& given, const ArgumentValue& value) {
    using Kind = ArgumentType::Kind;
    Attempt diagnosis;
    cl_kernel kernel = state.kernel.raw();
    const std::string parameter = parameter_text(state, index);
    const std::string type = type_text(given);
    const ParameterType& wanted = state.parameters[index].wanted;
    const ErrorCode code = attempt.code();
    if (given.set && state.parameters[index].shared.is_freed()) {
        attempt.explain("the ", type, " for ", parameter, " has been freed, or was moved from");
    }
    if (is_foreign(diagnosis, state, given, value)) {
        attempt.explain("the ", type, " for ", parameter, " belongs to another context than the kernel");
    }
    if (given.kind == Kind::local && value.size == 0) {
        attempt.explain("the ", type, " for ", parameter, " has no elements; local memory needs at least one");
    }
    const bool is_struct = wanted.kind == Kind::value && wanted.value.family == ValueType::Family::opaque;
    if (is_struct && code == ErrorCode::invalid_arg_size && wanted.value.size == given.value.size &&
        has_quirk(Quirk::struct_argument_lacks_padding, kernel)) {
        attempt.explain("the driver refuses ", type, " for ", parameter, ", though that is its size; ",
                        driver_name(kernel),
                        " wants it without the padding at its end, so fill that with a member, or pass it in a buffer");
    }
    // The type is a suspect only where the check could not vouch for it.
    const bool is_about_argument = code == ErrorCode::invalid_arg_size || code == ErrorCode::invalid_arg_value ||
                                   code == ErrorCode::invalid_mem_object || code == ErrorCode::invalid_sampler;
    if (is_about_argument && (is_struct || wanted.kind == Kind::unknown)) {
        attempt.explain(mismatch_text(state, index, given));
    }
    attempt.explain("setting ", parameter, " to ", type);
    attempt.raise();
}

/// Throws for an empty object. A driver would take it for a null pointer, and the kernel would crash.
[[noreturn]] CLEF_COLD void refuse_empty_argument(cl_uint index) {
    fail(c::SetKernelArg::name, ErrorCode::invalid_arg_value, "argument ", index,
         " is empty: it was default-constructed or moved from");
}

/// Fails the attempt if the shared memory that a parameter has just been given is of another context than the kernel.
CLEF_COLD void check_shared_context(Attempt& attempt, KernelState& state, cl_uint index) {
    Parameter& parameter = state.parameters[index];
    if (attempt.failed()) {
        return;
    }
    if (ask<CommandQueueInfo::context>(attempt, parameter.shared.allocation->queue) == state.context) {
        parameter.shared.allocation->checked_context = state.context;
        return;
    }
    attempt.refuse(checking_arguments, ErrorCode::invalid_context, "the shared memory for ",
                   parameter_text(state, index), " belongs to another context than the kernel");
    // The driver has the pointer by now, so a launch that passes no arguments must be refused too.
    parameter.shared = freed_memory();
}

/// Sets an argument that is shared memory.
CLEF_ALWAYS_INLINE void set_shared_argument(Attempt& attempt, KernelState& state, Parameter& parameter, cl_uint index,
                                            const ArgumentType& type, const ArgumentValue& value) {
    parameter.shared = type.set(attempt, state.kernel.raw(), index, value.data);
    const SharedAllocation* const allocation = parameter.shared.allocation;
    if (allocation && allocation->checked_context.load() != state.context) [[unlikely]] {
        check_shared_context(attempt, state, index);
    }
}

/// Throws for a sub-buffer in whose place the kernel would get the start of its parent.
CLEF_COLD void check_sub_buffer_offset(const KernelState& state, cl_uint index, cl_mem memory) {
    Attempt attempt;
    const std::size_t offset = ask<MemInfo::offset>(attempt, memory);
    if (offset != 0 && has_quirk(Quirk::kernel_ignores_sub_buffer_offset, memory)) {
        fail(checking_arguments, ErrorCode::invalid_operation, parameter_text(state, index),
             " can't take a sub-buffer or a slice at an offset of ", offset, " bytes: ", driver_name(memory),
             " would give it the start of the whole buffer; pass that buffer, and the offset as another argument");
    }
}

/// The checks that only some programs need of a memory object, which may be null.
inline void check_buffer_argument(Attempt& attempt, const KernelState& state, cl_uint index, cl_mem memory) {
    if (checks_buffer_arguments && memory) {
        check_sub_buffer_offset(state, index, memory);
        check_wrapped_buffer(attempt, state.kernel.raw(), index, memory);
    }
}

/// Checks and sets an argument whose type has been checked, and remembers it.
CLEF_INLINE void set_new_argument(Attempt& attempt, KernelState& state, cl_uint index, const ArgumentType& type,
                                  const ArgumentValue& value) {
    using Kind = ArgumentType::Kind;
    const std::size_t generation = buffer_generation;
    const bool value_matters = check_value(state, index, type, value);
    cl_kernel kernel = state.kernel.raw();
    Parameter& parameter = state.parameters[index];
    cl_mem memory = is_memory_object(type) ? memory_of(value) : nullptr;
    const void* handle = nullptr;
    parameter.shared = {};
    if (type.set) {
        set_shared_argument(attempt, state, parameter, index, type, value);
    } else if (type.kind == Kind::value || type.kind == Kind::local) {
        call<c::SetKernelArg>(attempt, kernel, index, value.size, value.data);
    } else if (!value.data) {
        refuse_empty_argument(index);
    } else if (is_foreign(attempt, state, type, value)) {
        attempt.record(c::SetKernelArg::name,
                       to_c(type.kind == Kind::sampler ? ErrorCode::invalid_sampler : ErrorCode::invalid_mem_object));
    } else {
        check_buffer_argument(attempt, state, index, memory);
        handle = is_memory_object(type) ? memory : value.data;
        call<c::SetKernelArg>(attempt, kernel, index, value.size, &handle);
    }
    if (attempt.failed()) {
        return;
    }
    const bool is_watched = before_memory_release != nullptr;
    parameter.repeatable = nullptr;
    parameter.lifetime = memory && is_watched ? watch_memory(memory) : nullptr;
    if (type.kind == Kind::sampler && is_watched) {
        parameter.sampler = retained(sampler_of(value));
    }
    parameter.is_set = true;
    parameter.is_shared = type.set != nullptr;
    parameter.was_shared = parameter.was_shared || parameter.is_shared;
    parameter.last = value;
    parameter.generation = checks_buffer_arguments ? 0 : generation;
    parameter.handle = handle;
    parameter.valueless_size = type.kind == Kind::local || (is_memory_object(type) && !memory) ? value.size : 0;
    // Unless an object is watched, another may take over its C handle unseen.
    parameter.repeatable = !value_matters || parameter.lifetime ? &type : nullptr;
}

/// Whether an object or local memory is the one that a parameter had last.
inline bool is_same_as_last(const Parameter& parameter, const ArgumentValue& value) noexcept {
    return value.data == parameter.last.data && value.size == parameter.last.size &&
           (parameter.lifetime ? !parameter.lifetime->has_ended : parameter.generation == buffer_generation);
}

// A loop passes the same types and mostly the same objects each time, and those go straight to the driver.
CLEF_INLINE void set_checked_arguments(Attempt& attempt, KernelState& state, cl_uint index, const ArgumentType* type,
                                       ArgumentValues values) {
    using Kind = ArgumentType::Kind;
    cl_kernel kernel = state.kernel.raw();
    const auto set = reinterpret_cast<c::SetKernelArg::Type>(
        find_function(attempt, c::SetKernelArg::entry, HandleKind::kernel, kernel));
    attempt.throw_if_failed();
    Parameter* parameter = &state.parameters[index];
    for (const ArgumentValue& value : values) {
        const bool is_repeated = parameter->repeatable == type;
        cl_int status = 0;
        if (is_repeated && type->kind == Kind::value) {
            status = set(kernel, index, value.size, value.data);
        } else if (is_repeated && type->set) {
            set_shared_argument(attempt, state, *parameter, index, *type, value);
            status = to_c(attempt.code());
        } else if (is_repeated && is_same_as_last(*parameter, value)) {
            status = set(kernel, index, value.size, value.data ? &parameter->handle : nullptr);
        } else {
            set_new_argument(attempt, state, index, *type, value);
            status = to_c(attempt.code());
        }
        if (status != 0) [[unlikely]] {
            attempt.record(c::SetKernelArg::name, status);
            refuse_argument(attempt, state, index, *type, value);
        }
        ++index;
        ++type;
        ++parameter;
    }
}

CLEF_INLINE void set_argument(KernelState& state, std::size_t index, const ArgumentType& type,
                              const ArgumentValue& value) {
    const std::scoped_lock lock{state.mutex};
    check_type(state, index, type);
    Attempt attempt;
    set_checked_arguments(attempt, state, static_cast<cl_uint>(index), &type, {value});
}

CLEF_INLINE void set_arguments(KernelState& state, const ArgumentType* types, ArgumentValues values) {
    const std::scoped_lock lock{state.mutex};
    if (state.parameters.size() != values.size()) {
        check_types(state, types, values.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        check_type(state, i, types[i]);
    }
    Attempt attempt;
    set_checked_arguments(attempt, state, 0, types, values);
}

[[noreturn]] CLEF_COLD void refuse_destroyed_argument(const KernelState& state, const Parameter& parameter) {
    fail(checking_arguments, ErrorCode::invalid_kernel_args, "the memory object that was last set for ",
         parameter_text(state, static_cast<cl_uint>(&parameter - state.parameters.data())),
         " has been destroyed; keep it alive, or set that argument again");
}

CLEF_INLINE void check_arguments_exist(const KernelState& state) {
    if (state.is_exposed) {
        return;
    }
    for (const Parameter& parameter : state.parameters) {
        if ((parameter.lifetime && parameter.lifetime->has_ended) || parameter.shared.is_freed()) [[unlikely]] {
            refuse_destroyed_argument(state, parameter);
        }
    }
}

} // namespace clef::detail
