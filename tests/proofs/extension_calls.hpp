// What write_extension_calls.py writes for each extension function: a driver's side that notes its arguments, and a
// caller that says which it should see.
#pragma once

#include <clef/detail/c_types.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace extension_calls {

/// Any argument: a number, or an address.
using Word = std::uint64_t;

/// One call, as either side saw it.
struct Call {
    std::string function;
    std::vector<Word> arguments;
    /// The handle or pointer that the function gave, or 0.
    Word created = 0;
    cl_int status = 0;
};

/// The driver's state.
struct Driver {
    /// What the functions report, if they can.
    cl_int status = 0;
    std::vector<Call> calls;
};
inline Driver driver;

struct Function {
    const char* name;
    /// What a platform must list; null for the loader's own.
    const char* extension;
    /// The revision that the table's signatures belong to, packed.
    cl_uint revision;
    void* implementation;
    /// Loads the table and calls the function. `flag` is the value of any bool. On failure, `function` is the message.
    Call (*call)(cl_platform_id platform, bool flag);
};

std::span<const Function> functions();

} // namespace extension_calls
