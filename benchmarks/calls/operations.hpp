// The same operations, written once for each binding, against a driver that does nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace calls {

/// Runs an operation that many times.
using Loop = std::function<void(std::size_t)>;

/// Takes an operation's name and its loop, while the objects that the loop uses are alive.
using Measure = std::function<void(const std::string&, const Loop&)>;

void with_c(const Measure& measure);
void with_opencl_hpp(const Measure& measure);
void with_boost(const Measure& measure);
void with_clef(const Measure& measure);

struct Binding {
    const char* name;
    void (*run)(const Measure&);
};

inline constexpr Binding bindings[] = {
    {"C", with_c}, {"opencl.hpp", with_opencl_hpp}, {"Boost.Compute", with_boost}, {"Clef", with_clef}};

/// How often the driver has been called.
extern "C" std::size_t idle_driver_calls();

/// The driver looks at no handle, so any address will do for one.
template <class Handle>
Handle some_handle() {
    static char object;
    return reinterpret_cast<Handle>(&object);
}

/// Makes the compiler produce the value.
template <class T>
void use(const T& value) {
    asm volatile("" : : "r"(value) : "memory");
}

/// Makes the compiler forget the value, as it wouldn't know a real program's.
template <class T>
T unknown(T value) {
    asm volatile("" : "+r"(value));
    return value;
}

template <class Operation>
Loop repeat(Operation operation) {
    return [operation](std::size_t times) {
        for (Operation local = operation; times > 0; --times) {
            local();
        }
    };
}

} // namespace calls
