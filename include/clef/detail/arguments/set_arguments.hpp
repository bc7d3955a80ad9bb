// Checks a kernel's arguments, and sets them. Each function throws if one doesn't fit, or the driver refuses it.
#pragma once

#include <clef/detail/arguments/argument_check.hpp>
#include <clef/detail/arguments/memory_watch.hpp>
#include <clef/detail/arguments/vector_alignment.hpp>

#include <initializer_list>

namespace clef::detail {

/// Some arguments. An argument_types has their types.
using ArgumentValues = std::initializer_list<ArgumentValue>;

/// Sets one argument, for later launches.
void set_argument(KernelState& state, std::size_t index, const ArgumentType& type, const ArgumentValue& value);

/// Sets every argument, for later launches.
void set_arguments(KernelState& state, const ArgumentType* types, ArgumentValues values);

/// Sets arguments whose types have been checked, from the one at `index` on.
void set_checked_arguments(Attempt& attempt, KernelState& state, cl_uint index, const ArgumentType* type,
                           ArgumentValues values);

/// Throws unless the arguments that were set before still exist, or may have been replaced through the C handle.
void check_arguments_exist(const KernelState& state);

/// Gives a launch its arguments, or if there are none, checks those that it has. The caller holds the kernel's mutex.
CLEF_ALWAYS_INLINE void pass_arguments(Attempt& attempt, KernelState& state, const ArgumentType* types,
                                       ArgumentValues values) {
    check_types(state, types, values.size());
    if (values.size() > 0) {
        set_checked_arguments(attempt, state, 0, types, values);
    } else {
        check_arguments_exist(state);
    }
}

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/set_arguments.hpp>
#endif
