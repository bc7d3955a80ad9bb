// Which of a program's kernels may be launched in parts. The proof can take milliseconds, so the program's record keeps
// the verdicts for all its Kernel objects.
#pragma once

#include <clef/detail/process/program_records.hpp>
#include <clef/detail/types/attempt.hpp>

#include <string_view>

namespace clef::detail {

/// What is known of a kernel on every device that it was built for.
KernelVerdict verdict_on(Attempt& attempt, cl_kernel kernel);

/// Judges the kernels of a program that has no source of its own, as one from the cache, by the source that it had.
void judge_kernels(cl_program program, std::string_view source, std::string_view options);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/split/verdicts.hpp>
#endif
