// Notes how a program was built, where drivers can't be trusted to say.
//
// A Program is nothing but its handle, so each note is a macro in the build options, which the driver keeps exactly as
// long as the program. An ordinary build needs none.
#pragma once

#include <clef/detail/program/program_notes.hpp>
#include <clef/detail/query/ask.hpp>

#include <cstring>

namespace clef::detail {

/// Starts the note of a build for only some of a program's devices. "_0_2_" follows, with their positions among those.
/// PoCL reports success for every device, and then crashes on a launch.
inline constexpr const char* devices_note = "-DCLEF_DEVICES=";

/// Whether queries failed for want of resources, which fails the build or launch that they are for. If a driver
/// won't answer for another reason, Clef just does as it was asked.
CLEF_OLD_INLINE bool is_exhausted(const Attempt& queries) noexcept {
    return queries.code() == ErrorCode::out_of_host_memory || queries.code() == ErrorCode::out_of_resources;
}

/// The device itself, or the one that it was divided from.
CLEF_OLD_COLD inline cl_device_id root_of(cl_device_id device) noexcept {
    Attempt attempt;
    while (cl_device_id parent = ask_lent<DeviceInfo::parent_device>(attempt, device)) {
        device = parent;
    }
    return device;
}

/// The options for a build for `targets`, with a note if those are only some of the program's devices.
CLEF_OLD_COLD inline const char* with_devices_note(Attempt& attempt, cl_program program, const char* options,
                                                   List<cl_device_id> targets) {
    if (targets.empty()) {
        return options;
    }
    const List<cl_device_id> all = ask_lent<ProgramInfo::devices>(attempt, program);
    const char* positions = "_";
    std::size_t count = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (cl_device_id target : targets) {
            if (root_of(target) == root_of(all[i])) {
                positions = attempt.format("%s%zu_", positions, i);
                ++count;
                break;
            }
        }
    }
    return count == all.size() ? options : attempt.whole(attempt.format("%s %s%s", options, devices_note, positions));
}

/// Whether a program was made from a binary. On PoCL it still has a source, but the macros which that was compiled
/// with are unknown, so it can't be trusted to tell what the kernels do.
CLEF_OLD_COLD inline bool is_from_binary(Attempt& attempt, cl_program program) noexcept {
    Attempt own;
    const bool has_source = *ask_lent<ProgramInfo::source>(own, program) != '\0';
    bool is_binary = false;
    bool is_built = false;
    for (cl_device_id device : ask_lent<ProgramInfo::devices>(own, program)) {
        const bool has_code = ask_lent<ProgramBuildInfo::binary_type>(own, program, device) != ProgramBinaryType::none;
        const BuildStatus status = ask_lent<ProgramBuildInfo::status>(own, program, device);
        is_built = is_built || status == BuildStatus::success;
        // Oclgrind answers with garbage for the type of a source that is yet to be built.
        is_binary = is_binary || (has_code && (!has_source || (status == BuildStatus::none && !is_under_oclgrind())));
    }
    // Only a built program has a note. Matching another against one left at its address would be an invalid query.
    is_binary =
        is_binary || (has_source && is_built && rest_of_line(own, note_of(own, program), binary_line) != nullptr);
    if (is_exhausted(own)) {
        attempt.inherit(own);
    }
    return is_binary;
}

/// Whether a program surely has no code for a device. A device and its sub-devices can share theirs.
CLEF_OLD_COLD inline bool is_unbuilt_for(Attempt& attempt, cl_program program, cl_device_id device) noexcept {
    const List<cl_device_id> all = ask_lent<ProgramInfo::devices>(attempt, program);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i] != device && root_of(all[i]) != root_of(device)) {
            continue;
        }
        const BuildStatus status = ask_lent<ProgramBuildInfo::status>(attempt, program, all[i]);
        const char* const note =
            std::strstr(ask_lent<ProgramBuildInfo::options>(attempt, program, all[i]), devices_note);
        if (status == BuildStatus::success && (!note || std::strstr(note, attempt.format("_%zu_", i)))) {
            return false;
        }
    }
    return !attempt.failed() && !attempt.has_run_out() && !all.empty();
}

} // namespace clef::detail
