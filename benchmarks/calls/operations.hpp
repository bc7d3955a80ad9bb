// The same operations, written once for each binding, against a driver that does nothing.
#pragma once

#include "idle_driver.hpp"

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

/// A handle for another object. To the driver, a kernel is then saxpy and a memory object is a buffer.
template <class Handle>
Handle some_handle() {
    return idle::new_handle<Handle>();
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
