// Reads and changes a program's record, and answers what drivers can't be trusted to say of a build.
#pragma once

#include <clef/detail/process/program_records.hpp>
#include <clef/detail/query/ask.hpp>

#include <type_traits>
#include <utility>

namespace clef::detail {

/// Whether a program is built or linked, not just compiled, for some device. It is false before OpenCL 1.2, which can't
/// tell.
bool has_executable(Attempt& attempt, cl_program program);

/// A hash of what a program was built from. It is 0 if the attempt fails.
std::size_t fingerprint_of(Attempt& attempt, cl_program program);

/// Gives `read(record)` for a program's record, which is empty if it has none or the attempt fails. `read` must not
/// call a driver.
template <class Read>
auto read_record(Attempt& attempt, cl_program program, Read read) {
    auto& table = process_wide<ProgramRecords>();
    std::unique_lock lock{table.mutex};
    if (table.records.contains(program)) {
        lock.unlock();
        const std::size_t fingerprint = fingerprint_of(attempt, program);
        lock.lock();
        const auto found = table.records.find(program);
        if (found != table.records.end() && found->second.fingerprint == fingerprint) {
            return read(std::as_const(found->second));
        }
    }
    return read(ProgramRecord{});
}

/// A copy of one member of a program's record: `recorded(attempt, program, &ProgramRecord::types)`.
template <class Member>
Member recorded(Attempt& attempt, cl_program program, Member ProgramRecord::* member) {
    return read_record(attempt, program, [member](const ProgramRecord& record) { return record.*member; });
}

/// The same for a member that can be found out again, so that a failure doesn't matter.
template <class Member>
Member recorded(cl_program program, Member ProgramRecord::* member) {
    Attempt ignored;
    return recorded(ignored, program, member);
}

/// Sets one member of a built program's record, unless the attempt fails.
template <class Member>
void set_recorded(Attempt& attempt, cl_program program, Member ProgramRecord::* member,
                  std::type_identity_t<Member> value) {
    const std::size_t fingerprint = fingerprint_of(attempt, program);
    if (attempt.failed()) {
        return;
    }
    auto& table = process_wide<ProgramRecords>();
    const std::scoped_lock lock{table.mutex};
    ProgramRecord& record = table.records[program];
    if (record.fingerprint != fingerprint) {
        record = {fingerprint};
    }
    record.*member = std::move(value);
}

/// Sets one that can be found out again, and so ignores a failure. Returns whether it has set it.
template <class Member>
bool set_recorded(cl_program program, Member ProgramRecord::* member, std::type_identity_t<Member> value) {
    Attempt attempt;
    set_recorded(attempt, program, member, std::move(value));
    return !attempt.failed();
}

/// Drops the record of a program that is built anew, or of an earlier program at a new one's address. Returns
/// `program`.
cl_program forget_record(cl_program program) noexcept;

/// Counts a Kernel of a program, and forgets one that was counted.
void count_kernel(cl_program program);
void uncount_kernel(cl_program program) noexcept;

/// Whether a program has a Kernel that was counted.
bool has_counted_kernels(cl_program program) noexcept;

/// Whether queries failed for want of resources, which fails the build or launch that they are for. If a driver won't
/// answer for another reason, Clef just does as it was asked.
inline bool is_exhausted(const Attempt& queries) noexcept {
    return queries.code() == ErrorCode::out_of_host_memory || queries.code() == ErrorCode::out_of_resources;
}

/// The device itself, or the one that it was divided from.
cl_device_id root_of(cl_device_id device) noexcept;

/// Whether a program was made from a binary. If it has a source all the same, the macros that this was compiled with
/// are unknown, so it doesn't tell what the kernels do.
bool is_from_binary(Attempt& attempt, cl_program program);

/// Whether a program surely has no code for a device. A device and its sub-devices can share theirs.
bool is_unbuilt_for(Attempt& attempt, cl_program program, cl_device_id device);

/// What `clefgen kernels` found in a kernel's body. It is nothing unless the kernel is typed.
KernelTraits traits_of(cl_program program, std::string_view kernel);

/// The names of a built program's kernels. There are none before OpenCL 1.2.
std::vector<std::string> kernel_names_of(Attempt& attempt, cl_program program);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/program/records.hpp>
#endif
