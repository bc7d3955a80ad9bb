// Counts the programs that are made from source, by standing between Clef and the real driver.
#pragma once

#include "check.hpp"

#include <clef/loader.hpp>
#include <dlfcn.h>

#include <cstring>

inline int source_programs = 0;

inline void* real_function(const char* name) {
    void* const preloaded = dlsym(RTLD_DEFAULT, name); // As Oclgrind is.
    return preloaded != nullptr ? preloaded : dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
}

inline cl_program create_counted(cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                                 cl_int* status) {
    ++source_programs;
    const auto create = reinterpret_cast<decltype(&create_counted)>(real_function("clCreateProgramWithSource"));
    return create(context, count, texts, lengths, status);
}

/// Call it before anything else of Clef's.
inline void count_builds() {
    CHECK(clef::set_resolver([](const char* name) {
        const bool is_counted = std::strcmp(name, "clCreateProgramWithSource") == 0;
        return is_counted ? reinterpret_cast<void*>(&create_counted) : real_function(name);
    }));
}

template <class Action>
int builds_in(Action action) {
    const int before = source_programs;
    action();
    return source_programs - before;
}
