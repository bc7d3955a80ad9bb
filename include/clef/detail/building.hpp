// What building, compiling and linking share.
#pragma once

#include <clef/build_error.hpp>

#include <string>
#include <string_view>

namespace clef::detail {

/// Adds the logs to a build's error. Nothing that goes wrong here may hide that error.
CLEF_COLD inline Failure build_failure(const Error& error, cl_program program) {
    std::string message = error.what();
    const auto devices = program ? peek<ProgramInfo::devices>(program).value_or({}) : Array<cl_device_id>{};
    Array<BuildError::Log> logs(devices.size());
    for (std::size_t i = 0; i < devices.size(); ++i) {
        logs[i].device_name = peek<DeviceInfo::name>(devices[i]).value_or("a device");
        logs[i].text = peek<ProgramBuildInfo::log>(program, devices[i]).value_or("");
        if (!logs[i].text.empty()) {
            append(message, "\nlog of %s:\n", logs[i].device_name.c_str());
            for (const char letter : logs[i].text) {
                message += letter == '\0' ? '\n' : letter;
            }
        }
    }
    return Failure{new BuildError(error.code(), message.c_str(), std::move(logs))};
}

/// The user's options, and the one without which some drivers can't describe a kernel's parameters.
template <class Raw>
Result<std::string> with_argument_info(std::string_view options, Raw on_platform) {
    const Result<bool> offered = offers<api::get_kernel_arg_info>(on_platform);
    if (!offered) {
        return Failure{offered.error()};
    }
    // It goes first, where an option of the user's that lacks its value can't swallow it.
    std::string all = *offered && !has_word(options, "-cl-kernel-arg-info") ? "-cl-kernel-arg-info" : "";
    all += all.empty() || options.empty() ? "" : " ";
    all += options;
    return all;
}

inline Result<Handle<cl_program>> create_from_source(cl_context context, std::string_view source) {
    // To OpenCL, a length of 0 means "look for the terminator".
    const char* const text = source.empty() ? "" : source.data();
    const std::size_t length = source.size();
    return owned(api::create_program_with_source(context, text, &length));
}

} // namespace clef::detail
