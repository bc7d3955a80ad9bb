// What write_extension_calls.py writes: a caller for each extension function, which says what should reach the driver.
#pragma once

#include "fake_driver/call.hpp"

#include <span>
#include <string>
#include <vector>

namespace extension_calls {

/// One call, as its caller saw it.
struct Outcome {
    /// As C has them, without errcode_ret.
    std::vector<fake::Word> arguments;
    /// The handle or pointer that came back, or 0.
    fake::Word created = 0;
    cl_int status = 0;
    std::string message{};
};

struct Function {
    const char* name;
    /// What a platform must list; null for the loader's own.
    const char* extension;
    cl_uint revision;
    /// Loads the table and calls the function. `flag` is the value of any bool.
    Outcome (*call)(cl_platform_id platform, bool flag);
};

std::span<const Function> functions();

/// The path of the fake driver.
const char* driver_path();

} // namespace extension_calls
