// Hands a C++ closure to a driver as a C function and a pointer.
#pragma once

#include <clef/detail/driver/call.hpp>
#include <clef/detail/process/disposal.hpp>
#include <clef/detail/process/hooks.hpp>

#include <cstdio>
#include <exception>
#include <type_traits>
#include <utility>

namespace clef::detail {

/// Calls a user's function from a driver's callback. An exception is printed: it must not unwind through the driver,
/// and there is no caller to give it to.
template <class Function, class... Arguments>
void call_from_c(Function& function, Arguments... arguments) noexcept {
    const bool was_in_callback = std::exchange(is_in_callback(), true);
#if CLEF_EXCEPTIONS
    try {
        function(arguments...);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "clef: a callback threw an exception: %s\n", error.what());
    } catch (...) {
        std::fputs("clef: a callback threw an exception\n", stderr);
    }
#else
    function(arguments...);
#endif
    is_in_callback() = was_in_callback;
}

/// A closure on the heap. It is deleted with this object, unless it has been handed over to a driver.
template <class Function>
class Closure {
public:
    explicit Closure(Function function) : function_(new Function(std::move(function))) {}
    Closure(const Closure&) = delete;
    Closure& operator=(const Closure&) = delete;
    ~Closure() { delete function_; }

    [[nodiscard]] Function* get() const noexcept { return function_; }
    void hand_over() noexcept { function_ = nullptr; }

private:
    Function* function_;
};

/// Deletes a closure that a driver's callback has finished with. It may own any object: see disposal.hpp.
template <class Function>
void dispose_of(Function* closure) noexcept {
    if (std::is_trivially_destructible_v<Function> || all_have_quirk(Quirk::not_thread_safe)) {
        delete closure;
    } else {
        destroy_on_other_thread([](void* given) noexcept { delete static_cast<Function*>(given); }, closure);
    }
}

/// The C function for a closure that a driver calls once, with `Parameters`.
template <class Function, class... Parameters>
struct CalledOnce {
    static void CL_CALLBACK run(Parameters... values, void* closure) noexcept {
        call_from_c(*static_cast<Function*>(closure), values...);
        dispose_of(static_cast<Function*>(closure));
    }
};

/// Registers a closure for an object's destruction. The closure isn't given the handle, which is by then invalid.
template <class Command, class Raw, class Function>
void call_on_destroy(Raw raw, Function function) {
    static_assert(std::is_invocable_v<Function&>, "the callback must take no arguments");
    auto adapted = [own = std::move(function)](Raw) mutable { own(); };
    Closure<decltype(adapted)> closure{std::move(adapted)};
    call_or_throw<Command>(raw, &CalledOnce<decltype(adapted), Raw>::run, closure.get());
    closure.hand_over();
}

} // namespace clef::detail
