#pragma once

#include <clef/detail/handles/handle.hpp>

namespace clef::detail {

CLEF_COLD ParameterInfo parameter_info(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    ParameterInfo info{ask<KernelArgInfo::type_name>(attempt, kernel, index),
                       ask<KernelArgInfo::name>(attempt, kernel, index),
                       ask<KernelArgInfo::address_qualifier>(attempt, kernel, index),
                       ask<KernelArgInfo::access_qualifier>(attempt, kernel, index),
                       ask<KernelArgInfo::type_qualifier>(attempt, kernel, index)};
    if (attempt.code() == ErrorCode::kernel_arg_info_not_available) {
        attempt.forget_failure();
        info = {};
    } else if (info.type.starts_with("__opaque")) {
        // Some drivers make up such names for a binary that has no argument info. They say only what is a pointer.
        info = info.type.starts_with("__opaque_ptr")
                   ? ParameterInfo{"void*", info.name, info.address, KernelArgAccessQualifier::none}
                   : ParameterInfo{};
    } else if (!info.type.empty() || attempt.failed()) {
        return info;
    }
    const std::string name = ask<KernelInfo::function_name>(attempt, kernel);
    return read_record(attempt, ask<KernelInfo::program>(attempt, kernel), [&](const ProgramRecord& record) {
        const auto found = record.parameters.find(name);
        const bool is_recorded = found != record.parameters.end() && index < found->second.size();
        return is_recorded ? found->second[index] : info;
    });
}

CLEF_COLD KernelParameters parameters_of(Attempt& attempt, cl_program program) {
    KernelParameters all;
    for (const std::string& name : kernel_names_of(attempt, program)) {
        const Handle<cl_kernel> kernel{Adopt{}, call<c::CreateKernel>(attempt, program, name.c_str())};
        const cl_uint count = ask<KernelInfo::num_args>(attempt, kernel.raw());
        for (cl_uint i = 0; i < count && !attempt.failed(); ++i) {
            all[name].push_back(parameter_info(attempt, kernel.raw(), i));
        }
    }
    return all;
}

CLEF_COLD ArgumentType::Kind kind_of(const ParameterInfo& info) {
    using Kind = ArgumentType::Kind;
    if (info.type.empty()) {
        return Kind::unknown;
    }
    if (has(info.qualifiers, KernelArgTypeQualifier::pipe)) {
        return Kind::pipe;
    }
    if (info.type == "sampler_t") {
        return Kind::sampler;
    }
    if (info.type == "queue_t") {
        return Kind::queue;
    }
    if (info.access != KernelArgAccessQualifier::none && info.type.find('*') == std::string::npos) {
        return Kind::image;
    }
    if (info.address == KernelArgAddressQualifier::private_) {
        return Kind::value;
    }
    return info.address == KernelArgAddressQualifier::local ? Kind::local : Kind::memory;
}

CLEF_COLD ParameterType type_of(const ParameterInfo& info) {
    const bool reads = info.access != KernelArgAccessQualifier::write_only;
    const bool writes = info.access != KernelArgAccessQualifier::read_only;
    const MemFlags barred = (reads ? MemFlags::write_only : MemFlags{}) | (writes ? MemFlags::read_only : MemFlags{});
    return {kind_of(info), parse_value_type(info.type), 0, parse_image_type(info.type), barred};
}

CLEF_COLD std::string named_type(const ParameterInfo& info) {
    using Kind = ArgumentType::Kind;
    const Kind kind = kind_of(info);
    const bool is_pointer = kind == Kind::memory || kind == Kind::local;
    if (kind == Kind::image) {
        return info.type.starts_with("image") && info.type.ends_with("_t") ? "" : info.type;
    }
    if ((!is_pointer && kind != Kind::value && kind != Kind::pipe) || parse_value_type(info.type).size != 0 ||
        info.type == "void*") {
        return {};
    }
    const std::string name = info.type.substr(0, info.type.find_first_of("*([:<"));
    // Clang names `unsigned long long` "ulong long", which it can't read back.
    const bool can_be_read_back = name.find("long long") == std::string::npos;
    return can_be_read_back && info.type == (is_pointer ? name + '*' : name) ? name : "";
}

} // namespace clef::detail
