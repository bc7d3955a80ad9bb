// What a shared library that is built with hidden visibility offers.
#pragma once

#include <clef/clef.hpp>

struct Plugin {
    /// Of `kernel void k(int value)`, or else it throws the build's error.
    clef::Kernel (*build)(const clef::Context& context, const char* source);
    /// Moves from the kernel.
    clef::Event (*launch)(const clef::Queue& queue, clef::Kernel& kernel, int value);
    /// The log of the BuildError that `other` throws.
    std::string (*catch_from)(const Plugin& other, const clef::Context& context);
};
