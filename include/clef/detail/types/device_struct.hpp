// How a struct of typed kernels is spelled in OpenCL C, for programs that Clef writes itself.
#pragma once

#include <concepts>

namespace clef::detail {

/// What `clef_device_struct(const T*)` gives. A header of `clefgen kernels` declares that function beside each struct
/// and union, where argument-dependent lookup finds it.
struct DeviceStruct {
    /// The type's name in OpenCL C, which no other layout has.
    const char* name;
    /// OpenCL C 1.2 that defines the type and all that it needs. Each definition has a guard, so the texts of several
    /// types can be joined. The first type to claim a name of the user's, such as `Particle`, also goes by that name.
    const char* definitions;
};

template <class T>
concept HasDeviceStruct = requires(const T* pointer) {
    { clef_device_struct(pointer) } -> std::same_as<DeviceStruct>;
};

} // namespace clef::detail
