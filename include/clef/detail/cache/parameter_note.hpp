// Describes the parameters of a cached program's kernels.
//
// Intel's runtime describes none of a program made from a binary. The cache therefore stores a note of them, and passes
// it in the build options as a macro that nothing uses. The driver keeps those exactly as long as the program.
//
// For each parameter the note has "\nkernel index address access qualifiers\tname\ttype".
#pragma once

#include <clef/detail/handle.hpp>
#include <clef/detail/signature.hpp>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace clef::detail::cache {

inline constexpr std::string_view note_option = "-DCLEF_PARAMETERS=";

/// A capital and a small letter for each byte. No driver's parsing of options disturbs them, and they can be searched.
inline std::string to_letters(std::string_view text) {
    std::string letters;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        letters += {static_cast<char>('A' + byte / 16), static_cast<char>('a' + byte % 16)};
    }
    return letters;
}

inline std::string from_letters(std::string_view letters) {
    std::string text;
    for (std::size_t i = 0; i + 1 < letters.size(); i += 2) {
        text += static_cast<char>((letters[i] - 'A') * 16 + letters[i + 1] - 'a');
    }
    return text;
}

/// The letters of the note in a program's options, if it has one.
inline std::string_view letters_in(Inquiry& inquiry, cl_program program) {
    const auto devices = inquiry.get(about<ProgramInfo::devices>, program);
    std::string_view options =
        devices.count > 0 ? inquiry.get(about<ProgramBuildInfo::options>, program, devices.items[0]) : "";
    const std::size_t start = options.find(note_option);
    options.remove_prefix(start == std::string_view::npos ? options.size() : start + note_option.size());
    return options.substr(0, options.find(' '));
}

inline std::string line_start(std::string_view kernel, cl_uint index) {
    return '\n' + std::string{kernel} + ' ' + std::to_string(index) + ' ';
}

inline ParameterInfo noted_parameter(Inquiry& inquiry, cl_kernel kernel, cl_uint index) {
    ParameterInfo info{"", "", 0, 0, 0};
    Inquiry own; // A large note is not kept for as long as the caller's inquiry.
    std::string_view letters = letters_in(own, own.get(about<KernelInfo::program>, kernel));
    const std::string start = to_letters(line_start(own.get(about<KernelInfo::function_name>, kernel), index));
    if (own.code() == ErrorCode::invalid_program) {
        return info; // An adopted kernel may have outlived its program's handle.
    }
    if (own.failed()) {
        inquiry.record(own.failed_call(), to_c(own.code()));
    } else if (const std::size_t found = letters.find(start); found != std::string_view::npos) {
        letters.remove_prefix(found + start.size());
        std::istringstream line{from_letters(letters.substr(0, letters.find(to_letters("\n"))))};
        std::string name;
        std::string type;
        line >> info.address >> info.access >> info.qualifiers;
        std::getline(std::getline(line.ignore(), name, '\t'), type);
        info.name = inquiry.copy(name.data(), name.size());
        info.type = inquiry.copy(type.data(), type.size());
    }
    return info;
}

inline const bool notes_are_read = (find_noted_parameter = noted_parameter) != nullptr;

/// The note for all of a program's kernels, or nothing if the driver fails. It omits what the driver can't describe.
inline std::optional<std::string> note_parameters(cl_program program) {
    Inquiry inquiry;
    std::string note;
    const bool has_info = offers<c::GetKernelArgInfo>(inquiry, program);
    std::istringstream names{has_info ? inquiry.get(about<ProgramInfo::kernel_names>, program) : ""};
    for (std::string name; std::getline(names, name, ';');) {
        cl_kernel raw = nullptr;
        try_create<c::CreateKernel>(inquiry, raw, program, name.c_str());
        const Handle<cl_kernel> kernel{Adopt{}, raw};
        const cl_ulong count = inquiry.get(about<KernelInfo::num_args>, raw);
        for (cl_uint i = 0; i < count && !inquiry.failed(); ++i) {
            if (const ParameterInfo info = parameter_info(inquiry, raw, i); *info.type != '\0') {
                note += line_start(name, i) + std::to_string(info.address) + ' ' + std::to_string(info.access) + ' ' +
                        std::to_string(info.qualifiers) + '\t' + info.name + '\t' + info.type;
            }
        }
    }
    return inquiry.failed() ? std::nullopt : std::optional{std::move(note)};
}

/// Whether the driver has kept the note, or else describes as many parameters itself.
inline bool is_described(cl_program program, std::string_view note) {
    if (Inquiry inquiry; letters_in(inquiry, program).size() == 2 * note.size()) {
        return true;
    }
    const std::optional<std::string> own = note_parameters(program);
    return own && std::count(own->begin(), own->end(), '\n') >= std::count(note.begin(), note.end(), '\n');
}

} // namespace clef::detail::cache
