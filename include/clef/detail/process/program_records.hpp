// What Clef knows of each program, beyond what its driver tells.
#pragma once

#include <clef/detail/process/instance.hpp>
#include <clef/detail/types/kernel_traits.hpp>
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

/// A type, as a device's compiler sees it.
struct TypeLayout {
    /// It is 0 for a type that has no size.
    std::size_t size = 0;
    std::size_t alignment = 0;
    /// The built-in type that it is, such as "float4" or "image2d_t", or "float[]" for an array. It is empty for a
    /// struct.
    std::string built_in{};

    bool operator==(const TypeLayout&) const = default;
};

/// One member of a struct.
struct StructMember {
    std::string name{};
    std::size_t offset = 0;
    TypeLayout layout{};

    bool operator==(const StructMember&) const = default;
};

/// A typedef or a struct.
struct NamedType {
    TypeLayout layout{};
    /// The members that are known, in order.
    std::vector<StructMember> members{};

    bool operator==(const NamedType&) const = default;
};

/// One source of a program, and all that it was compiled with.
struct ProgramSource {
    struct Header {
        std::string name;
        std::string text;
    };

    std::string text{};
    std::string options{};
    std::vector<Header> headers{};
};

struct NamedTraits {
    std::string kernel;
    KernelTraits traits;
};

/// What the proof has found of one kernel.
struct KernelVerdict {
    std::string kernel{};
    /// Whether it gives the same results in any work-groups, and whether it may be launched in parts too.
    bool is_independent = false;
    bool is_splittable = false;
    /// About the most that a work-item's variables take of its stack, or 0 if that is unknown.
    std::uint64_t private_bytes = 0;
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
    /// Whether it came from a link, and whether SPIR-V that doesn't say what parameters point to was a part of that.
    bool is_linked = false;
    bool guesses_pointees = false;
    /// Its sources, if the driver can't give them back whole: it was compiled, linked, or loaded from the cache.
    std::vector<ProgramSource> sources{};
    /// The devices of its last build, if that named any. See Quirk::build_succeeds_for_other_devices.
    std::vector<cl_device_id> built_for{};
    /// The parameters that the program cache stored. Some drivers describe none of a binary's.
    KernelParameters parameters{};
    /// The typedefs and structs of its parameters, once the compiler has been asked.
    std::optional<NamedTypes> types{};
    /// What the proof has found of its kernels, once it has run.
    std::optional<std::vector<KernelVerdict>> verdicts{};
    /// What `clefgen kernels` found in the bodies, if these are typed kernels.
    std::vector<NamedTraits> traits{};
};

/// The records of the process's programs. A Program is nothing but its handle, and few drivers say when one is
/// destroyed, so a record stays until another program is made at the same address.
struct ProgramRecords {
    std::mutex mutex;
    /// Records are held by value. A deleter would point into a shared library, which may be unloaded.
    std::unordered_map<cl_program, ProgramRecord> records;
    /// How many Kernel objects each program has, on a driver with Quirk::rebuilds_under_kernels.
    std::unordered_map<cl_program, std::size_t> kernel_counts;
    /// Held while a compiler is asked about types, so that threads that launch at once ask only once.
    std::mutex probe_mutex;
};

} // namespace clef::detail
