// Which of a program's kernels may be launched in parts. The proof can take milliseconds, so the program's record keeps
// the verdicts for all its Kernel objects.
#pragma once

#include <clef/detail/types/attempt.hpp>

#include <string_view>

namespace clef::detail {

/// Whether a kernel gives the same results in parts as whole, on every device that it was built for.
bool is_splittable(Attempt& attempt, cl_kernel kernel);

/// Judges the kernels of a program that has no source of its own, as one from the cache, by the source that it had.
void judge_kernels(cl_program program, std::string_view source, std::string_view options);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/split/verdicts.hpp>
#endif
