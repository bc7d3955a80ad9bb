#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/arguments/type_probe.hpp>
#include <clef/detail/memory/channels.hpp>
#include <clef/detail/program/sources.hpp>
#include <clef/impl/arguments/image_calls.hpp>
#include <clef/impl/arguments/type_rules.hpp>

namespace clef::detail {

CLEF_COLD void describe_parameters(KernelState& state) {
    if (state.context) {
        return;
    }
    Attempt attempt;
    cl_kernel kernel = state.kernel.raw();
    std::vector<Parameter> parameters(ask<KernelInfo::num_args>(attempt, kernel));
    cl_context context = ask<KernelInfo::context>(attempt, kernel);
    const bool has_info = offers<c::GetKernelArgInfo>(attempt, kernel);
    for (cl_uint i = 0; i < parameters.size() && has_info && !attempt.failed(); ++i) {
        parameters[i].wanted = type_of(parameter_info(attempt, kernel, i));
    }
    attempt.throw_if_failed();
    find_image_calls(kernel, parameters);
    state.parameters = std::move(parameters);
    state.context = context;
}

CLEF_COLD std::string declaration_text(const KernelState& state, cl_uint index) {
    const ArgumentType::Kind kind = state.parameters[index].wanted.kind;
    if (kind == ArgumentType::Kind::unknown) {
        return "of unknown type";
    }
    Attempt attempt;
    const ParameterInfo info = parameter_info(attempt, state.kernel.raw(), index);
    return concat(kind == ArgumentType::Kind::local ? "local " : "", info.type, ' ', info.name);
}

/// A kernel for a message, such as "kernel 'scale'".
CLEF_COLD std::string kernel_text(const KernelState& state) {
    Attempt attempt;
    return concat("kernel '", ask<KernelInfo::function_name>(attempt, state.kernel.raw()), '\'');
}

CLEF_COLD std::string parameter_text(const KernelState& state, cl_uint index) {
    return concat("parameter ", index, " (", declaration_text(state, index), ") of ", kernel_text(state));
}

CLEF_COLD std::string mismatch_text(const KernelState& state, cl_uint index, const ArgumentType& given) {
    const ParameterType& wanted = state.parameters[index].wanted;
    std::string text = concat(parameter_text(state, index), " can't take ", type_text(given));
    if (wanted.alignment != 0 && wanted.value.size != 0) {
        Attempt attempt;
        const std::string name = named_type(parameter_info(attempt, state.kernel.raw(), index));
        text += concat("; on the device, ", name.empty() ? "it" : name, " is ",
                       type_text({ArgumentType::Kind::value, wanted.value}), wanted.is_array ? "[]" : "");
    }
    return text;
}

/// Whether it matters to an argument what the parameter's typedef or struct is, and that has yet to be asked.
CLEF_COLD bool needs_resolving(const ParameterType& wanted, const ArgumentType& given) noexcept {
    using Kind = ArgumentType::Kind;
    if (wanted.value.size != 0 || wanted.alignment != 0) {
        return false;
    }
    if (wanted.kind == Kind::image) {
        return wanted.image == MemObjectType{};
    }
    const bool is_bytes =
        given.kind != Kind::value && given.kind != Kind::pipe && given.value.size * given.value.lanes == 1;
    const bool is_object = given.kind == Kind::sampler || given.kind == Kind::queue;
    return (wanted.kind == given.kind && given.value.size != 0 && !is_bytes) ||
           (wanted.kind == Kind::value && is_object);
}

/// Throws unless the kernel has a parameter of this index that can take the argument.
CLEF_COLD void check_new_type(KernelState& state, std::size_t position, const ArgumentType& given) {
    describe_parameters(state);
    if (position >= state.parameters.size()) {
        fail(checking_arguments, ErrorCode::invalid_arg_index, kernel_text(state), " has ", state.parameters.size(),
             " parameters, so none of index ", position);
    }
    cl_kernel kernel = state.kernel.raw();
    const auto index = static_cast<cl_uint>(position);
    ParameterType& wanted = state.parameters[index].wanted;
    if (!state.is_trusted && needs_resolving(wanted, given)) {
        resolve_type(kernel, index, wanted);
    }
    const bool is_pointer = wanted.kind == ArgumentType::Kind::memory || wanted.kind == ArgumentType::Kind::local;
    if (Attempt attempt;
        is_pointer && !accepts(wanted, given) && guesses_pointees(attempt, ask<KernelInfo::program>(attempt, kernel))) {
        wanted.value = {};
    }
    if (!accepts(wanted, given)) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, mismatch_text(state, index, given));
    }
    if (const StructMember* const member = misplaced_member(wanted, given.value)) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, mismatch_text(state, index, given), ", whose ",
             member->layout.built_in, ' ', member->name, " starts at byte ", member->offset,
             "; the host's struct has padding in that member, so give it the device's types, such as cl_",
             member->layout.built_in.substr(0, member->layout.built_in.find('[')));
    }
    if (wanted.kind == ArgumentType::Kind::value && may_be_packed(wanted) &&
        has_quirk(Quirk::misreads_packed_arguments, kernel)) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index),
             " may be a packed struct, which ", driver_name(kernel),
             " misreads if it is passed by value; pass it in a buffer");
    }
    if (wanted.kind == ArgumentType::Kind::value && given.kind == ArgumentType::Kind::sampler &&
        has_quirk(Quirk::crashes_on_sampler_typedef, kernel)) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, mismatch_text(state, index, given), ": ",
             driver_name(kernel), " crashes on a typedef of sampler_t; declare the parameter as sampler_t");
    }
}

/// Throws unless there is one argument for each parameter, which can take it.
CLEF_COLD void check_new_types(KernelState& state, const ArgumentType* types, std::size_t count) {
    describe_parameters(state);
    if (count != state.parameters.size()) {
        std::string all;
        for (cl_uint i = 0; i < state.parameters.size(); ++i) {
            all += concat(i > 0 ? ", " : "", declaration_text(state, i));
        }
        fail(checking_arguments, ErrorCode::invalid_kernel_args, kernel_text(state), " takes ", state.parameters.size(),
             " arguments (", all, "), not ", count);
    }
    for (std::size_t i = 0; i < count; ++i) {
        check_new_type(state, i, types[i]);
    }
}

CLEF_INLINE void check_types(KernelState& state, const ArgumentType* types, std::size_t count) {
    if (const ArgumentType* const list = count > 0 ? types : nullptr; state.checked != list) [[unlikely]] {
        check_new_types(state, types, count);
        state.checked = list;
    }
}

CLEF_INLINE void check_type(KernelState& state, std::size_t index, const ArgumentType& type) {
    if (index >= state.parameters.size() || state.parameters[index].checked != &type) [[unlikely]] {
        check_new_type(state, index, type);
        state.parameters[index].checked = &type;
    }
    state.checked = nullptr;
}

/// The C handle of an argument that is a memory object. It is null for a null pointer, and for an empty object.
CLEF_INLINE cl_mem memory_of(const ArgumentValue& value) noexcept {
    return value.data == no_elements() ? nullptr : static_cast<cl_mem>(const_cast<void*>(value.data));
}

[[noreturn]] CLEF_COLD void refuse_object_type(const KernelState& state, cl_uint index, MemObjectType type) {
    fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index),
         " can't take a memory object of the type ", c_name(type));
}

[[noreturn]] CLEF_COLD void refuse_image_flags(const KernelState& state, cl_uint index, MemFlags barred) {
    const bool is_read_only = barred == MemFlags::read_only;
    fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index),
         is_read_only ? " writes" : " reads",
         " its image, so it can't take one made with MemFlags::", is_read_only ? "read_only" : "write_only");
}

/// Throws if the kernel reads or writes the image as another kind of number than its channels hold.
CLEF_COLD void check_channels(const KernelState& state, cl_uint index, cl_mem image) {
    Attempt attempt;
    const ImageFunction& called = *state.parameters[index].image_function;
    const ChannelType channels = attempt.value(ask<ImageInfo::format>(attempt, image)).image_channel_data_type;
    if (const ValueType::Family held = colour_family(channels);
        held != called.channels && held != ValueType::Family::opaque) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index), " can't take an image of ",
             c_name(channels), ": the kernel calls ", called.name,
             " on it, but those channels are read and written as ",
             type_text({ArgumentType::Kind::value, {held, 4, 4}}));
    }
}

/// Throws unless an Image or a Memory is of the kind that its parameter wants, and lets the kernel do what it does.
CLEF_INLINE void check_object(const KernelState& state, cl_uint index, cl_mem memory) {
    using Kind = ArgumentType::Kind;
    const ParameterType& wanted = state.parameters[index].wanted;
    if (!memory || wanted.kind == Kind::unknown) {
        return;
    }
    Attempt attempt;
    const MemObjectType type = attempt.value(ask<MemInfo::type>(attempt, memory));
    const Kind image_or_pipe = type == MemObjectType::pipe ? Kind::pipe : Kind::image;
    const Kind kind = type == MemObjectType::buffer ? Kind::memory : image_or_pipe;
    if (kind != wanted.kind || (wanted.image != MemObjectType{} && type != wanted.image)) [[unlikely]] {
        refuse_object_type(state, index, type);
    }
    if (kind == Kind::image) {
        if (const MemFlags barred = attempt.value(ask<MemInfo::flags>(attempt, memory)) & wanted.barred;
            barred != MemFlags{}) [[unlikely]] {
            refuse_image_flags(state, index, barred);
        }
        if (state.parameters[index].image_function) {
            check_channels(state, index, memory);
        }
    }
}

/// Whether memory with such elements suits the parameter at only some sizes: scalars for vectors of three, or structs
/// that lack the padding at their end.
constexpr bool count_matters(const ParameterType& wanted, const ValueType& given) noexcept {
    if (given.family != ValueType::Family::opaque) {
        return wanted.value.lanes == 3 && given.lanes == 1 && given.size == wanted.value.size;
    }
    return given.form != ValueType::Form::array && given.size > 1 && given.size < wanted.value.size &&
           wanted.value.family == ValueType::Family::opaque;
}

[[noreturn]] CLEF_COLD void refuse_count(const KernelState& state, cl_uint index, const ArgumentType& given,
                                         std::size_t count) {
    if (given.value.family == ValueType::Family::opaque) {
        fail(checking_arguments, ErrorCode::invalid_arg_value, mismatch_text(state, index, given));
    }
    fail(checking_arguments, ErrorCode::invalid_arg_value, mismatch_text(state, index, given), "; its ", count,
         " elements are packed in threes, but a vector of three takes the room of four; pad them, or use vload3");
}

/// Throws unless such memory has a number of elements that suits the parameter. A single vector or struct always does.
CLEF_INLINE void check_count(const KernelState& state, cl_uint index, const ArgumentType& given,
                             const ArgumentValue& value) {
    Attempt attempt;
    cl_mem buffer = given.set ? nullptr : memory_of(value);
    const std::size_t count =
        (buffer ? attempt.value(ask<MemInfo::size_bytes>(attempt, buffer)) : value.size) / given.value.size;
    const bool are_structs = given.value.family == ValueType::Family::opaque;
    if (are_structs ? count > 1 : count > 3 && count % 3 == 0 && count % 4 != 0) [[unlikely]] {
        refuse_count(state, index, given, count);
    }
}

[[noreturn]] CLEF_COLD void refuse_truncated_half(const KernelState& state, cl_uint index) {
    fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index),
         " can't take a floating-point number: a cl_half is its bits, which cl_half_from_float() of <CL/cl_half.h> "
         "gives");
}

[[noreturn]] CLEF_COLD void refuse_read_only_buffer(const KernelState& state, cl_uint index) {
    fail(checking_arguments, ErrorCode::invalid_arg_value, parameter_text(state, index),
         " is written through, so it can't take a buffer made with MemFlags::read_only");
}

/// Throws if a kernel may only read this buffer.
CLEF_INLINE void check_writable(const KernelState& state, cl_uint index, cl_mem buffer) {
    Attempt attempt;
    if (buffer && has(attempt.value(ask<MemInfo::flags>(attempt, buffer)), MemFlags::read_only)) [[unlikely]] {
        refuse_read_only_buffer(state, index);
    }
}

CLEF_INLINE bool check_value(const KernelState& state, cl_uint index, const ArgumentType& type,
                             const ArgumentValue& value) {
    using Kind = ArgumentType::Kind;
    const ParameterType& wanted = state.parameters[index].wanted;
    if (type.kind == Kind::memory && !type.set && state.traits.writes(index)) {
        check_writable(state, index, memory_of(value));
    }
    if (type.may_be_truncated && wanted.value.family == ValueType::Family::floating) {
        if (static_cast<const ShortOrHalf*>(value.data)->is_truncated) {
            refuse_truncated_half(state, index);
        }
    } else if ((type.kind == Kind::memory || type.kind == Kind::local) && count_matters(wanted, type.value)) {
        check_count(state, index, type, value);
    } else if (type.kind == Kind::image || type.kind == Kind::unknown) {
        check_object(state, index, memory_of(value));
    } else {
        return false;
    }
    return true;
}

CLEF_COLD void refuse_overflow(KernelState& state, cl_uint index) {
    const std::scoped_lock lock{state.mutex};
    describe_parameters(state);
    fail(checking_arguments, ErrorCode::invalid_arg_value, "the argument is out of range for ",
         parameter_text(state, index));
}

} // namespace clef::detail
