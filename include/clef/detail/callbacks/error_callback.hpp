// Ties a context's error callback to the life of that context.
#pragma once

#include <clef/detail/callbacks/closure.hpp>

#include <string_view>

namespace clef::detail {

/// A user's function that takes the driver's messages, with its type erased. The default has none.
struct ErrorCallback {
    Callback<const char*, const void*, std::size_t, void*> report = nullptr;
    Callback<cl_context, void*> destroy = nullptr;
    void* closure = nullptr;
};

/// The callback for a closure on the heap. It borrows that closure until a context has been made with it.
template <class Function>
ErrorCallback error_callback_for(const Closure<Function>& closure) noexcept {
    static_assert(std::is_invocable_v<Function&, std::string_view>, "the callback must take a std::string_view");
    struct Adapter {
        static void CL_CALLBACK report(const char* message, const void*, std::size_t, void* function) noexcept {
            const char* const text = message ? message : "";
            if (function) {
                call_from_c(*static_cast<Function*>(function), std::string_view{text});
            } else {
                // Some drivers lose the closure's address.
                std::fprintf(stderr, "clef: the driver reported: %s\n", text);
            }
        }

        static void CL_CALLBACK destroy(cl_context, void* function) noexcept {
            dispose_of(static_cast<Function*>(function));
        }
    };
    return {&Adapter::report, &Adapter::destroy, closure.get()};
}

} // namespace clef::detail
