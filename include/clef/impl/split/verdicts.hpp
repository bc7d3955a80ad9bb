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

/// Verdicts on kernels that no build has been read for yet.
CLEF_COLD std::vector<KernelVerdict> first_verdicts(const std::vector<std::string>& kernels) {
    std::vector<KernelVerdict> verdicts;
    verdicts.reserve(kernels.size());
    for (const std::string& kernel : kernels) {
        verdicts.push_back({kernel, true, true});
    }
    return verdicts;
}

/// Narrows the verdicts on a program's `kernels` by one build's options.
CLEF_COLD void judge_build(std::vector<KernelVerdict>& verdicts, const std::vector<std::string>& kernels,
                           cl_program program, std::string_view source, std::string_view options) {
    const SourceFacts facts = prove_kernels(source, options, kernels);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const KernelFacts& found = facts.kernels[i];
        KernelVerdict& verdict = verdicts[i];
        verdict.is_independent = verdict.is_independent && found.is_independent;
        verdict.is_splittable = verdict.is_splittable && allows_split(found, program);
        if (found.private_bytes < proof::unbounded && found.private_bytes > verdict.private_bytes) {
            verdict.private_bytes = found.private_bytes;
        }
    }
}

CLEF_COLD std::vector<KernelVerdict> judge_by_own_source(Attempt& attempt, cl_program program) {
    // The source is read as bytes, since ask() would hide a zero within it.
    const auto bytes = read_container<std::vector<char>>(
        attempt, question_about(info_function<c::GetProgramInfo, cl_program>, to_c(ProgramInfo::source), program));
    std::string_view source{bytes.data(), is_from_binary(attempt, program) ? 0 : bytes.size()};
    source = source.substr(0, source.find_last_not_of('\0') + 1);
    const std::vector<cl_device_id> devices = ask<ProgramInfo::devices>(attempt, program);
    std::vector<std::string> kernels = kernel_names_of(attempt, program);
    std::vector<KernelVerdict> verdicts = first_verdicts(kernels);
    std::string judged_options;
    for (cl_device_id device : devices) {
        const std::string options = ask<ProgramBuildInfo::options>(attempt, program, device);
        // Clef builds with this option from OpenCL 1.2 on. It shows that the driver keeps options, and takes offsets.
        if (!has_word(options, "-cl-kernel-arg-info")) {
            kernels.clear();
            verdicts.clear();
        } else if (options != judged_options) {
            judge_build(verdicts, kernels, program, source, options);
            judged_options = options;
        }
    }
    if (devices.empty() || attempt.failed()) {
        return {};
    }
    set_recorded(program, &ProgramRecord::verdicts, verdicts);
    return verdicts;
}

CLEF_COLD KernelVerdict verdict_on(Attempt& attempt, cl_kernel kernel) {
    cl_program program = ask<KernelInfo::program>(attempt, kernel);
    KernelVerdict found{ask<KernelInfo::function_name>(attempt, kernel)};
    const auto known = recorded(program, &ProgramRecord::verdicts);
    for (const KernelVerdict& verdict : known ? *known : judge_by_own_source(attempt, program)) {
        if (verdict.kernel == found.kernel) {
            found = verdict;
        }
    }
    // Clang saw which functions are called and how large each array is, where the proof must estimate.
    const KernelTraits traits = traits_of(program, found.kernel);
    found.is_independent = found.is_independent && !traits.sees_groups;
    found.is_splittable =
        found.is_splittable && allows_split({found.is_independent, false, traits.private_bytes}, program);
    proof::raise_to(found.private_bytes, traits.private_bytes);
    return found;
}

CLEF_COLD void judge_kernels(cl_program program, std::string_view source, std::string_view options) {
    Attempt attempt;
    const std::vector<std::string> kernels = kernel_names_of(attempt, program);
    std::vector<KernelVerdict> verdicts = first_verdicts(kernels);
    judge_build(verdicts, kernels, program, source, options);
    set_recorded(program, &ProgramRecord::verdicts, std::move(verdicts));
}

} // namespace clef::detail
