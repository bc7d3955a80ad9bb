// Checks each getter whose C type is size_t or cl_ulong. write_width_checks.py writes run().
#pragma once

#include "fake_driver/driver.hpp"

#include <clef/clef.hpp>

namespace width_checks {

/// Something to ask for each family of queries, under the family's name.
struct Sources {
    fake::Driver& driver;
    clef::Platform platform_info;
    clef::Device device_info;
    clef::Queue command_queue_info;
    clef::Memory mem_info;
    clef::Image image_info;
    clef::Program program_info;
    clef::ProgramBuildInfoView program_build_info;
    clef::KernelWorkGroupInfoView kernel_work_group_info;
    clef::KernelSubGroupInfoView kernel_sub_group_info;
    clef::ProfilingInfoView profiling_info;
};

/// Each query's name, and whether its getter gave exactly the driver's bytes.
using Results = std::vector<std::pair<const char*, bool>>;
Results run(const Sources& sources);

/// Scripts an answer that has no zero byte, so that a getter of any other width can't match it.
inline fake::Bytes script(const Sources& sources, cl_uint query, std::size_t size) {
    fake::Bytes bytes;
    while (bytes.size() < size) {
        bytes += static_cast<char>(0xE0 + bytes.size());
    }
    sources.driver.answer(nullptr, query, bytes);
    return bytes;
}

template <class CType, class Answer>
bool holds(const Answer& answer, const fake::Bytes& bytes) {
    if constexpr (std::is_integral_v<Answer>) {
        return fake::bytes_of(answer) == bytes;
    } else {
        return sizeof answer[0] == sizeof(CType) && answer.size() == 3 &&
               fake::bytes_of(answer[0], answer[1], answer[2]) == bytes;
    }
}

} // namespace width_checks
