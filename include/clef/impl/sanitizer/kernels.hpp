// Follows the arguments of kernels, and describes their parameters.
#pragma once

#include <clef/impl/sanitizer/records.hpp>

#include <cstring>
#include <utility>

namespace clef::detail::sanitizing {

/// "parameter 1 (global const float* x)", or without argument info "parameter 1".
CLEF_COLD std::string parameter_label(cl_uint index, const ParameterInfo& info, const ParameterFacts& facts) {
    if (info.type.empty()) {
        return concat("parameter ", index);
    }
    const char* space = "";
    if (facts.kind == ArgumentType::Kind::memory) {
        space = facts.is_const ? "global const " : "global ";
        space = info.address == KernelArgAddressQualifier::constant ? "constant " : space;
    }
    return concat("parameter ", index, " (", space, info.type, ' ', info.name, ')');
}

CLEF_COLD ParameterFacts describe_parameter(cl_kernel kernel, cl_uint index, const std::optional<NamedTypes>& types) {
    Attempt attempt;
    const ParameterInfo info = parameter_info(attempt, kernel, index);
    const ParameterType type = attempt.failed() ? ParameterType{} : type_of(info);
    ValueType value = type.value;
    if (types && types->contains(named_type(info))) {
        const TypeLayout& named = types->at(named_type(info)).layout;
        value = named.built_in.empty() ? ValueType{.size = named.size} : parse_value_type(named.built_in);
    }
    ParameterFacts facts{.kind = type.kind};
    if (value.size > 0) {
        facts.is_element_known = true;
        facts.has_padding_lane = value.lanes == 3;
        facts.element_size = value.size * (facts.has_padding_lane ? 4 : value.lanes);
        facts.scalar_size = value.family == ValueType::Family::opaque ? 1 : value.size;
        facts.is_floating = value.family == ValueType::Family::floating;
    }
    if (type.kind == ArgumentType::Kind::image) {
        facts.is_const = info.access == KernelArgAccessQualifier::read_only;
        facts.is_write_only = info.access == KernelArgAccessQualifier::write_only;
    } else if (type.kind == ArgumentType::Kind::memory) {
        facts.is_const =
            has(info.qualifiers, KernelArgTypeQualifier::const_) || info.address == KernelArgAddressQualifier::constant;
        facts.is_volatile = has(info.qualifiers, KernelArgTypeQualifier::volatile_) || info.type.starts_with("atomic_");
    }
    facts.text = parameter_label(index, info, facts);
    return facts;
}

/// A copy of a kernel's record, with its parameters described and an argument for each.
CLEF_COLD KernelRecord record_for_launch(cl_kernel kernel) {
    KernelRecord record = with_state([&](State& known) { return known.kernels[kernel]; });
    if (!record.parameters) {
        Attempt attempt;
        const std::string name = ask<KernelInfo::function_name>(attempt, kernel);
        const KernelTraits traits = traits_of(ask<KernelInfo::program>(attempt, kernel), name);
        record.name = concat("kernel '", name, '\'');
        const cl_uint count = ask<KernelInfo::num_args>(attempt, kernel);
        const auto types = recorded(ask<KernelInfo::program>(attempt, kernel), &ProgramRecord::types);
        std::vector<ParameterFacts> parameters;
        for (cl_uint i = 0; i < count; ++i) {
            parameters.push_back(describe_parameter(kernel, i, types));
            // A typed kernel's pointer needs no `const` to be known as an input.
            parameters.back().is_const = parameters.back().is_const || traits.only_reads(i);
        }
        record.parameters = std::make_shared<const std::vector<ParameterFacts>>(std::move(parameters));
    }
    record.arguments.resize(record.parameters->size());
    with_state([&](State& known) { (known.kernels[kernel] = record).has_run = true; });
    return record;
}

/// The arguments that are memory which the sanitizer knows.
CLEF_COLD std::vector<Binding> bindings_of(const KernelRecord& kernel,
                                           const std::shared_ptr<const CommandLabel>& launch) {
    std::vector<Binding> bindings;
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
        ParameterFacts parameter = (*kernel.parameters)[i];
        const auto allocation = kernel.arguments[i].allocation.lock();
        if (allocation && parameter.kind != ArgumentType::Kind::value) {
            if (allocation->is_image()) {
                parameter.is_element_known = true;
                parameter.element_size = allocation->pixel_size;
            }
            bindings.push_back({kernel.arguments[i], std::move(parameter), launch});
        }
    }
    return bindings;
}

CLEF_COLD void keep_argument(cl_kernel kernel, cl_uint index, KernelArgument argument) {
    with_state([&](State& known) {
        std::vector<KernelArgument>& arguments = known.kernels[kernel].arguments;
        arguments.resize((std::max<std::size_t>)(arguments.size(), std::size_t{index} + 1));
        arguments[index] = std::move(argument);
    });
}

CLEF_COLD cl_int on_set_argument(c::SetKernelArg::Type next, cl_kernel kernel, cl_uint index, std::size_t size,
                                 const void* value) {
    const cl_int status = next(kernel, index, size, value);
    if (status == 0) {
        cl_mem object = nullptr;
        if (value && size == sizeof(cl_mem)) {
            std::memcpy(static_cast<void*>(&object), value, size);
        }
        const View view = view_of(object);
        keep_argument(kernel, index,
                      {view.allocation, view.span, view.span.begin, view.is_read_only,
                       value ? std::string(static_cast<const char*>(value), size) : std::string{}});
    }
    return status;
}

/// A pointer into shared memory may be used to reach any of it.
CLEF_COLD cl_int on_set_pointer(c::SetKernelArgSVMPointer::Type next, cl_kernel kernel, cl_uint index,
                                const void* address) {
    const cl_int status = next(kernel, index, address);
    if (status == 0) {
        const View view = view_at(address);
        keep_argument(kernel, index,
                      {view.allocation, view.allocation ? view.allocation->contents : Span{}, view.span.begin});
    }
    return status;
}

/// An argument that is given as an address on the device replaces one that the sanitizer knew.
template <class Next, class Address>
cl_int on_set_unknown_argument(Next next, cl_kernel kernel, cl_uint index, Address address) {
    const cl_int status = next(kernel, index, address);
    if (status == 0) {
        keep_argument(kernel, index, {});
    }
    return status;
}

CLEF_COLD void forget_kernel(cl_kernel kernel) {
    with_state([&](State& known) { known.kernels.erase(kernel); });
}

// A kernel's end isn't always seen, so a new one also drops the record at its address.

CLEF_COLD cl_kernel on_create_kernel(c::CreateKernel::Type next, cl_program program, const char* name, cl_int* status) {
    cl_kernel kernel = next(program, name, status);
    forget_kernel(kernel);
    return kernel;
}

CLEF_COLD cl_int on_create_kernels(c::CreateKernelsInProgram::Type next, cl_program program, cl_uint room,
                                   cl_kernel* kernels, cl_uint* count) {
    cl_uint made = 0;
    const cl_int status = next(program, room, kernels, count ? count : &made);
    made = count ? *count : made;
    if (status == 0 && kernels) {
        std::for_each_n(kernels, (std::min)(made, room), forget_kernel);
    }
    return status;
}

CLEF_COLD cl_kernel on_clone_kernel(c::CloneKernel::Type next, cl_kernel original, cl_int* status) {
    cl_kernel clone = next(original, status);
    if (clone) {
        with_state([&](State& known) { known.kernels[clone] = KernelRecord{known.kernels[original]}; });
    }
    return clone;
}

CLEF_COLD cl_int on_release_kernel(c::ReleaseKernel::Type next, cl_kernel kernel) {
    if (Attempt attempt; ask<KernelInfo::reference_count>(attempt, kernel) == 1) {
        forget_kernel(kernel);
    }
    return next(kernel);
}

} // namespace clef::detail::sanitizing
