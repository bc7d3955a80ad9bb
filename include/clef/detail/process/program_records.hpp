// What Clef knows of each program, beyond what its driver tells.
#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/enums.hpp>
#include <clef/flags.hpp>

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace clef::detail {

/// A driver's description of one parameter of a kernel.
struct ParameterInfo {
    /// The type's name. It is empty if nothing is known.
    std::string type{};
    std::string name{};
    KernelArgAddressQualifier address{};
    KernelArgAccessQualifier access{};
    KernelArgTypeQualifier qualifiers{};
};

/// A typedef or a struct, as a device's compiler sees it.
struct NamedType {
    /// It is 0 for a type that has no size.
    std::size_t size = 0;
    std::size_t alignment = 0;
    /// The built-in type that it is, such as "float4". It is empty for a struct.
    std::string built_in{};
};

/// The parameters of kernels, by the kernel's name.
using KernelParameters = std::unordered_map<std::string, std::vector<ParameterInfo>>;
/// Typedefs and structs, by their names in a parameter: "real", "struct Ray".
using NamedTypes = std::unordered_map<std::string, NamedType>;

/// What Clef knows of one built program.
struct ProgramRecord {
    /// A hash that tells the program from a later one at its address, which was made without Clef.
    std::size_t fingerprint = 0;
    /// Whether it was made from a binary. Some drivers give such a program a source all the same.
    bool is_from_binary = false;
    /// The devices of its last build, if that named any. See Quirk::build_succeeds_for_other_devices.
    std::vector<cl_device_id> built_for{};
    /// The parameters that the program cache stored. Some drivers describe none of a binary's.
    KernelParameters parameters{};
    /// The typedefs and structs of its parameters, once the compiler has been asked.
    std::optional<NamedTypes> types{};
    /// The names of the kernels that can be launched in parts, once the proof has run.
    std::optional<std::vector<std::string>> splittable_kernels{};
};

/// The records of the process's programs. A Program is nothing but its handle, and few drivers say when one is
/// destroyed, so a record stays until another program is made at the same address.
struct ProgramRecords {
    std::mutex mutex;
    /// Records are held by value. A deleter would point into a shared library, which may be unloaded.
    std::unordered_map<cl_program, ProgramRecord> records;
    /// Held while a compiler is asked about types, so that threads that launch at once ask only once.
    std::mutex probe_mutex;
};

} // namespace clef::detail
