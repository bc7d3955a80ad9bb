// The objects that belong to the process. They are made on first use and never destroyed, since a driver's threads and
// the destructors of static objects may still need them after main() has returned.
#pragma once

#include <clef/detail/base/config.hpp>

#include <new>

namespace clef::detail {

/// The one T of the process. On Windows there is one for each DLL.
template <class T>
CLEF_SHARED T& process_wide() {
    alignas(T) static std::byte storage[sizeof(T)];
    static T* const instance = ::new (static_cast<void*>(storage)) T();
    return *instance;
}

/// The one T of this shared library or program. It is for what points to code, which may be unloaded.
template <class T>
CLEF_UNSHARED T& library_wide() {
    alignas(T) static std::byte storage[sizeof(T)];
    static T* const instance = ::new (static_cast<void*>(storage)) T();
    return *instance;
}

} // namespace clef::detail
