// Every clGet...Info function.
#include "fake_driver/state.hpp"

#include <cstring>

namespace fake {
namespace {

/// 0 for a query that no core version has.
unsigned first_version_with(cl_uint query) {
    for (const CoreQuery& core : core_queries()) {
        if (core.id == query) {
            return core.since;
        }
    }
    return 0;
}

Bytes own_answer(const Call& call, const Object& asked, cl_uint query) {
    const unsigned since = first_version_with(query);
    require(since <= version_of(asked.platform), CL_INVALID_VALUE);
    const bool has_detail = call.find("param_name") == &call.arguments[2];
    for (const Word detail : {has_detail ? call.at(1) : 0, Word{0}}) {
        if (const auto found = asked.answers.find({query, detail}); found != asked.answers.end()) {
            return found->second;
        }
    }
    switch (query) {
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_CONTEXT_REFERENCE_COUNT:
    case CL_QUEUE_REFERENCE_COUNT:
    case CL_MEM_REFERENCE_COUNT:
    case CL_SAMPLER_REFERENCE_COUNT:
    case CL_PROGRAM_REFERENCE_COUNT:
    case CL_KERNEL_REFERENCE_COUNT:
    case CL_EVENT_REFERENCE_COUNT:
        return bytes_of(cl_uint{asked.references});
    case CL_MEM_MAP_COUNT:
        return bytes_of(static_cast<cl_uint>(asked.mappings.size()));
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return bytes_of(asked.status);
    default:
        require(since != 0, CL_INVALID_VALUE);
        return Bytes(call.get<std::size_t>("param_value_size"), '\0');
    }
}

Bytes find_answer(const Call& call, const void* handle, cl_uint query) {
    const auto& scripted = state().script.answers;
    for (const void* key : {handle, static_cast<const void*>(nullptr)}) {
        if (const auto found = scripted.find({key, query}); found != scripted.end()) {
            require(found->second.first == CL_SUCCESS, found->second.first);
            return found->second.second;
        }
    }
    require(state().objects.contains(handle), CL_INVALID_VALUE);
    return own_answer(call, object(handle), query);
}

/// This one query writes through the pointers that it is given.
Bytes write_binaries(const Call& call) {
    const Object& program = object(call, 0);
    auto* const targets = call.get<char**>("param_value");
    const std::size_t size = program.devices.size() * sizeof(char*);
    if (!targets) {
        return Bytes(size, '\0');
    }
    require(call.get("param_value_size") >= size, CL_INVALID_VALUE);
    for (std::size_t i = 0; i < program.devices.size(); ++i) {
        const Bytes binary = find_answer(call, program.devices[i], CL_PROGRAM_BINARIES) + program.source;
        if (targets[i]) {
            binary.copy(targets[i], binary.size());
        }
    }
    return Bytes(reinterpret_cast<const char*>(targets), size);
}

} // namespace

Word answer_query(const Call& call) {
    const auto query = call.get<cl_uint>("param_name");
    const bool is_binaries = call.name == "clGetProgramInfo" && query == CL_PROGRAM_BINARIES;
    const Bytes answer = is_binaries ? write_binaries(call) : find_answer(call, call.at<void*>(0), query);
    if (auto* const value = call.get<char*>("param_value")) {
        require(call.get("param_value_size") >= answer.size(), CL_INVALID_VALUE);
        answer.copy(value, answer.size());
    }
    if (auto* const size = call.get<std::size_t*>("param_value_size_ret")) {
        *size = answer.size();
    }
    return 0;
}

} // namespace fake
