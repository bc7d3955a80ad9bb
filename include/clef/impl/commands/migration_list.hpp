// Keeps a migration's list of objects for a driver with Quirk::migration_keeps_list.
#pragma once

#include <clef/detail/base/system.hpp>
#include <clef/detail/driver/call.hpp>

#include <utility>
#include <vector>

namespace clef::detail {

CLEF_COLD void CL_CALLBACK delete_migration_list(cl_event /*migration*/, cl_int /*status*/, void* list) noexcept {
    delete static_cast<std::vector<cl_mem>*>(list);
}

/// Keeps the list's elements where they are until the migration has ended. If the driver can't tell of that, a leak is
/// the lesser harm.
CLEF_COLD void keep_migration_list(cl_event migration, std::vector<cl_mem>&& list) {
    // The callback may outlive the shared library.
    keep_loaded(reinterpret_cast<void*>(&delete_migration_list));
    Attempt ignored;
    call<c::SetEventCallback>(ignored, migration, to_c(CommandExecutionStatus::complete), &delete_migration_list,
                              new std::vector<cl_mem>(std::move(list)));
}

} // namespace clef::detail
