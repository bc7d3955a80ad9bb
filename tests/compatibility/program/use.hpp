// What the files of the frozen program share. The program is compiled and linked, and never run.
#pragma once

#include <clef/clef.hpp>

#include <type_traits>
#include <vector>

namespace frozen {

/// Holds each call to a result that a variable of type T can take.
template <class T, class... Results>
void gives(Results&&... /*results*/) {
    static_assert((std::is_convertible_v<Results&&, T> && ...));
}

template <class... Types>
inline constexpr bool are_copyable = ((std::is_copy_constructible_v<Types> && std::is_copy_assignable_v<Types>) && ...);

template <class... Types>
inline constexpr bool are_movable =
    ((std::is_nothrow_move_constructible_v<Types> && std::is_nothrow_move_assignable_v<Types>) && ...);

using Floats = std::vector<float>;
using Buffer = clef::Buffer<float>;

struct Objects {
    clef::Platform platform;
    clef::Device device;
    clef::Context context;
    clef::Queue queue;
    clef::Program program;
    clef::Kernel kernel;
    clef::TypedKernel<float> typed;
    clef::Event event;
    Buffer buffer;
    clef::Image image;
    clef::Sampler sampler;
    clef::Pipe<float> pipe;
    clef::Svm<float> svm;
    Floats host;
    clef::Image other_image{};
};

} // namespace frozen
