#pragma once

#include <clef/detail/base/words.hpp>
#include <clef/detail/program/records.hpp>
#include <clef/detail/split/proof.hpp>

namespace clef::detail {

/// What a work-item may put on a stack that its whole group shares. The arrays of a whole group then take at most
/// 1 MiB, and a thread usually has 8.
inline constexpr std::uint64_t most_shared_stack_bytes = 4096;

/// Whether a kernel of which this is known may be launched in parts, on the devices of its program. In an unlucky
/// range's small groups, a kernel can escape a driver's fault that whole groups would meet.
CLEF_COLD bool allows_split(const KernelFacts& facts, cl_program program) noexcept {
    const bool overflows_stack =
        facts.private_bytes > most_shared_stack_bytes && has_quirk(Quirk::private_arrays_share_stack, program);
    // Neighbouring work-items of a group share the limit on rounds.
    const bool cuts_loops = facts.may_loop && has_quirk(Quirk::limits_loop_rounds, program);
    return facts.is_independent && !overflows_stack && !cuts_loops;
}

/// Those of a program's `kernels` that may be launched in parts, by one build's options.
CLEF_COLD std::vector<std::string> splittable_among(const std::vector<std::string>& kernels, cl_program program,
                                                    std::string_view source, std::string_view options) {
    const SourceFacts facts = prove_kernels(source, options, kernels);
    std::vector<std::string> splittable;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        if (allows_split(facts.kernels[i], program)) {
            splittable.push_back(kernels[i]);
        }
    }
    return splittable;
}

CLEF_COLD std::vector<std::string> judge_by_own_source(Attempt& attempt, cl_program program) {
    // The source is read as bytes, since ask() would hide a zero within it.
    const auto bytes = read_container<std::vector<char>>(
        attempt, question_about(info_function<c::GetProgramInfo, cl_program>, to_c(ProgramInfo::source), program));
    std::string_view source{bytes.data(), is_from_binary(attempt, program) ? 0 : bytes.size()};
    source = source.substr(0, source.find_last_not_of('\0') + 1);
    const std::vector<cl_device_id> devices = ask<ProgramInfo::devices>(attempt, program);
    std::vector<std::string> kernels = kernel_names_of(attempt, program);
    std::string judged_options;
    for (cl_device_id device : devices) {
        const std::string options = ask<ProgramBuildInfo::options>(attempt, program, device);
        // Clef builds with this option from OpenCL 1.2 on. It shows that the driver keeps options, and takes offsets.
        if (!has_word(options, "-cl-kernel-arg-info")) {
            kernels.clear();
        } else if (options != judged_options) {
            kernels = splittable_among(kernels, program, source, options);
            judged_options = options;
        }
    }
    if (devices.empty() || attempt.failed()) {
        return {};
    }
    set_recorded(program, &ProgramRecord::splittable_kernels, kernels);
    return kernels;
}

CLEF_COLD bool is_splittable(Attempt& attempt, cl_kernel kernel) {
    cl_program program = ask<KernelInfo::program>(attempt, kernel);
    const std::string name = ask<KernelInfo::function_name>(attempt, kernel);
    // Clang saw which functions are called and how large each array is, where the proof must estimate.
    if (const KernelTraits traits = traits_of(program, name);
        !allows_split({!traits.sees_groups, false, traits.private_bytes}, program)) {
        return false;
    }
    const auto known = recorded(program, &ProgramRecord::splittable_kernels);
    for (const std::string& splittable : known ? *known : judge_by_own_source(attempt, program)) {
        if (splittable == name) {
            return true;
        }
    }
    return false;
}

CLEF_COLD void judge_kernels(cl_program program, std::string_view source, std::string_view options) {
    Attempt attempt;
    set_recorded(program, &ProgramRecord::splittable_kernels,
                 splittable_among(kernel_names_of(attempt, program), program, source, options));
}

} // namespace clef::detail
