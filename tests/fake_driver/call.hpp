// A call to the fake driver as plain data, so that one recorder and one script serve every function.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace fake {

/// Any argument or result of an OpenCL function.
using Word = std::uint64_t;

template <class T>
Word to_word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else if constexpr (std::is_null_pointer_v<T>) {
        return 0;
    } else {
        return static_cast<Word>(value);
    }
}

template <class T>
T from_word(Word word) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(static_cast<std::uintptr_t>(word));
    } else {
        return static_cast<T>(word);
    }
}

struct Parameter {
    const char* name;
    /// As in C: "cl_mem".
    const char* type;
};

struct Function {
    const char* name;
    const char* returns;
    /// 120 for OpenCL 1.2; 0 for an extension's function.
    unsigned since;
    const Parameter* parameters;
    std::size_t count;
};

} // namespace fake
