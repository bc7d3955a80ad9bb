// Describes the parameters of a cached program's kernels.
//
// Intel's runtime describes none of a program made from a binary. The cache therefore stores a note of them, and passes
// it in the build options as a macro that nothing uses. The driver keeps those exactly as long as the program.
//
// For each parameter the note has "\nkernel index address access qualifiers\tname\ttype".
#pragma once

#include <clef/detail/object/handle.hpp>
#include <clef/detail/object/signature.hpp>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace clef::detail::cache {

inline constexpr std::string_view note_option = "-DCLEF_PARAMETERS=";

/// Spells each byte as a capital and a small letter. No driver's parsing of options disturbs those, and they can still
/// be searched.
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
inline std::string_view letters_in(Attempt& attempt, cl_program program) {
    const auto devices = ask<ProgramInfo::devices>(attempt, program);
    std::string_view options = devices.empty() ? "" : ask<ProgramBuildInfo::options>(attempt, program, devices[0]);
    const std::size_t start = options.find(note_option);
    options.remove_prefix(start == std::string_view::npos ? options.size() : start + note_option.size());
    return options.substr(0, options.find(' '));
}

inline std::string line_start(std::string_view kernel, cl_uint index) {
    return '\n' + std::string{kernel} + ' ' + std::to_string(index) + ' ';
}

/// What the note in the kernel's program says of one parameter. Its type is empty if there is no such note.
inline ParameterInfo noted_parameter(Attempt& attempt, cl_kernel kernel, cl_uint index) {
    Attempt own; // A large note is not kept for as long as the caller's attempt.
    std::string_view letters = letters_in(own, ask<KernelInfo::program>(own, kernel));
    const std::string start = to_letters(line_start(ask<KernelInfo::function_name>(own, kernel), index));
    // An adopted kernel may have outlived its program's handle.
    if (own.code() != ErrorCode::invalid_program) {
        attempt.inherit(own);
    }
    const std::size_t found = letters.find(start);
    if (own.failed() || found == std::string_view::npos) {
        return {};
    }
    letters.remove_prefix(found + start.size());
    std::istringstream line{from_letters(letters.substr(0, letters.find(to_letters("\n"))))};
    cl_uint address = 0;
    cl_uint access = 0;
    cl_ulong qualifiers = 0;
    std::string name;
    std::string type;
    line >> address >> access >> qualifiers;
    std::getline(std::getline(line.ignore(), name, '\t'), type);
    return {attempt.copy(type), attempt.copy(name), KernelArgAddressQualifier{address},
            KernelArgAccessQualifier{access}, KernelArgTypeQualifier{qualifiers}};
}

inline const bool notes_are_read = (find_noted_parameter = noted_parameter) != nullptr;

/// The note for all of a program's kernels, or nothing if the driver fails. It omits what the driver can't describe.
inline std::optional<std::string> note_parameters(cl_program program) {
    Attempt attempt;
    std::string note;
    const bool has_info = offers<c::GetKernelArgInfo>(attempt, program);
    std::istringstream names{has_info ? ask<ProgramInfo::kernel_names>(attempt, program) : ""};
    for (std::string name; std::getline(names, name, ';');) {
        const Handle<cl_kernel> kernel{Adopt{}, call<c::CreateKernel>(attempt, program, name.c_str())};
        const cl_uint count = ask<KernelInfo::num_args>(attempt, kernel.raw());
        for (cl_uint i = 0; i < count && !attempt.failed(); ++i) {
            if (const ParameterInfo info = parameter_info(attempt, kernel.raw(), i); *info.type != '\0') {
                note += line_start(name, i) + std::to_string(to_c(info.address)) + ' ' +
                        std::to_string(to_c(info.access)) + ' ' + std::to_string(to_c(info.qualifiers)) + '\t' +
                        info.name + '\t' + info.type;
            }
        }
    }
    return attempt.failed() ? std::nullopt : std::optional{std::move(note)};
}

/// Whether the driver has kept the note, or else describes as many parameters itself.
inline bool is_described(cl_program program, std::string_view note) {
    if (Attempt attempt; letters_in(attempt, program).size() == 2 * note.size()) {
        return true;
    }
    const std::optional<std::string> own = note_parameters(program);
    return own && std::count(own->begin(), own->end(), '\n') >= std::count(note.begin(), note.end(), '\n');
}

} // namespace clef::detail::cache
