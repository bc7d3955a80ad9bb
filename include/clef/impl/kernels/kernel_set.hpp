#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/program/records.hpp>

#include <vector>

namespace clef::detail {

/// Embedded files, each put together from its pieces.
class EmbeddedFiles {
public:
    explicit EmbeddedFiles(List<List<SourcePiece>> lists) {
        for (const List<SourcePiece>& pieces : lists) {
            for (const SourcePiece& piece : pieces) {
                if (files_.empty() || files_.back().name != piece.name) {
                    files_.push_back({piece.name, {}});
                    texts_.emplace_back();
                }
                texts_.back() += piece.text;
            }
        }
        for (std::size_t i = 0; i < files_.size(); ++i) {
            files_[i].source = texts_[i];
        }
    }

    [[nodiscard]] List<ProgramHeader> list() const noexcept { return files_; }

private:
    std::vector<std::string> texts_;
    std::vector<ProgramHeader> files_;
};

/// The text with each #line in a branch that the compiler skips. Clef still finds it there, to correct a build's log.
CLEF_COLD std::string with_hidden_line_directives(std::string_view text) {
    constexpr std::string_view start = "#line ";
    std::string result;
    while (!text.empty()) {
        const std::size_t end = text.find('\n');
        const std::string line{text.substr(0, end == std::string_view::npos ? end : end + 1)};
        text.remove_prefix(line.size());
        char* rest = nullptr;
        const unsigned long number = line.starts_with(start) ? std::strtoul(line.c_str() + start.size(), &rest, 10) : 0;
        // The #endif takes one line's number.
        result += number > 0 ? concat("#if 0\n", start, number - 1, rest, "#endif\n") : line;
    }
    return result;
}

CLEF_COLD std::string join_embedded(const EmbeddedProgram& program, const Context& context) {
    const std::string text = join_source(EmbeddedFiles{{program.before, program.sources, program.after}}.list(),
                                         EmbeddedFiles{program.headers}.list());
    // A kernel that asks for its own place must get the true one.
    const bool needs_places = text.find("__LINE__") != std::string::npos || text.find("__FILE") != std::string::npos;
    return has_quirk(Quirk::quotes_wrong_line, context.raw()) && !needs_places ? with_hidden_line_directives(text)
                                                                               : text;
}

CLEF_COLD std::string with_language_version(std::string_view version, std::string_view options) {
    return concat(options.find("-cl-std=") == std::string_view::npos ? version : "", ' ', options);
}

CLEF_COLD Program with_traits(Program program, List<EmbeddedKernel> kernels) {
    std::vector<NamedTraits> all;
    for (const EmbeddedKernel& kernel : kernels) {
        all.push_back({std::string{kernel.name}, kernel.traits});
    }
    set_recorded(program.raw(), &ProgramRecord::traits, std::move(all));
    return program;
}

/// It is true if the driver fails, so that making the kernel reports that.
CLEF_COLD bool may_have_kernel(cl_program program, const char* name) {
    Attempt listing;
    const std::vector<std::string> names = kernel_names_of(listing, program);
    for (const std::string& present : names) {
        if (present == name) {
            return true;
        }
    }
    if (!names.empty()) {
        return false;
    }
    // Not every driver lists names. To some, a program without kernels is no executable.
    Attempt attempt;
    const Handle<cl_kernel> trial{Adopt{}, call<c::CreateKernel>(attempt, program, name)};
    return !attempt.failed() || (attempt.code() != ErrorCode::invalid_kernel_name &&
                                 attempt.code() != ErrorCode::invalid_program_executable);
}

CLEF_COLD OptionalKernel find_optional_kernel(const Program& program, List<EmbeddedKernel> all, const char* name) {
    if (!may_have_kernel(program.raw(), name)) {
        return {{}, name};
    }
    Kernel kernel = program.kernel(name);
    for (const EmbeddedKernel& embedded : all) {
        if (embedded.name == name) {
            Access::state(kernel).traits = embedded.traits;
        }
    }
    return {std::move(kernel)};
}

} // namespace clef::detail
