// What a test can ask of the fake driver. docs/contributing/fake-driver.md is the manual.
#pragma once

#include "fake_driver/call.hpp"

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fake {

/// In the order in which they are listed. The first has two devices, `empty` none, and the others one.
enum class Platform { v3_0, empty, v3_0_other, v1_2, v1_1 };

/// An answer, or any other run of bytes.
using Bytes = std::string;

template <class... Values>
Bytes bytes_of(const Values&... values) {
    return (Bytes{} + ... + Bytes(reinterpret_cast<const char*>(&values), sizeof(Values[1])));
}

/// With its terminator.
inline Bytes text(std::string_view characters) {
    Bytes bytes{characters};
    bytes.push_back('\0');
    return bytes;
}

struct Call {
    const Function* function;
    std::string_view name;
    Platform platform;
    std::vector<Word> arguments;
    /// A copy, which outlives the call as the other pointers' targets may not.
    std::vector<cl_event> wait_list;
    /// Whether fail_call() struck it.
    bool was_failed = false;

    /// Null if the function has no parameter whose name starts so; one of exactly that name comes first.
    [[nodiscard]] const Word* find(std::string_view parameter) const {
        const Word* found = nullptr;
        for (std::size_t i = 0; i < function->count; ++i) {
            const std::string_view candidate = function->parameters[i].name;
            if (candidate == parameter || (!found && candidate.starts_with(parameter))) {
                found = &arguments[i];
            }
        }
        return found;
    }

    /// An argument, by the specification's name for it.
    template <class T = Word>
    [[nodiscard]] T get(std::string_view parameter) const {
        const Word* const word = find(parameter);
        if (!word) {
            throw std::logic_error(std::string{name} + " has no parameter " + std::string{parameter});
        }
        return from_word<T>(*word);
    }

    template <class T = Word>
    [[nodiscard]] T at(std::size_t index) const {
        return from_word<T>(arguments.at(index));
    }
};

/// Gives what the C function returns, and sets `errcode_ret` if there is one.
using Handler = std::function<Word(const Call&)>;

/// Every member may be called from any thread, and from a handler or a callback.
class Driver {
public:
    /// Forgets every script, call and object.
    virtual void reset() = 0;
    virtual cl_platform_id platform(Platform which) = 0;
    virtual cl_device_id device(Platform which, std::size_t index) = 0;

    /// Scripts a query of one object, or with null of every object.
    virtual void answer(const void* handle, cl_uint query, Bytes bytes) = 0;
    virtual void refuse(const void* handle, cl_uint query, cl_int code) = 0;
    /// Lists an extension on a platform and its devices, and gives out the addresses of extension functions.
    virtual void advertise(Platform which, std::string_view extension, cl_uint version = 1U << 22U) = 0;
    /// Gives null for the address of an extension function.
    virtual void withhold(Platform which, std::string_view function) = 0;
    virtual void handle(Platform which, std::string_view function, Handler handler) = 0;
    /// From a handler: does what the driver would have done.
    virtual Word proceed() = 0;
    /// A handle with one reference, for a handler to return.
    virtual void* new_object(Platform which, const char* type) = 0;

    /// Fails the Nth call from now, counting from 1: of `function`, or of any that can fail but the releases.
    virtual void fail_call(std::size_t nth, cl_int code, std::string_view function = {}) = 0;
    /// The function that fail_call() struck; empty if none yet.
    virtual std::string failed_call() = 0;

    /// While set, a command runs only once something waits for it.
    virtual void defer_commands(bool defer) = 0;
    virtual void run_commands() = 0;
    virtual std::size_t pending_commands() = 0;

    /// The calls since the last reset() or forget_calls(): all, or those of one function.
    virtual std::vector<Call> calls(std::string_view function = {}) = 0;
    virtual void forget_calls() = 0;
    /// The references that the application holds.
    virtual unsigned references(const void* handle) = 0;
    /// The type of each object, mapping and SVM block that the application still holds.
    virtual std::vector<std::string> leaks() = 0;
    /// What would have crashed a real driver, such as a released handle.
    virtual std::vector<std::string> misuses() = 0;
    virtual Bytes contents(cl_mem memory) = 0;
    virtual Bytes kernel_argument(cl_kernel kernel, cl_uint index) = 0;
    /// Calls a context's error callback.
    virtual void report_error(cl_context context, const char* message) = 0;

    /// Throws if the registry has no such function.
    virtual const Function& function(std::string_view name) = 0;
    /// The functions of every OpenCL version, without those of extensions.
    virtual std::vector<std::string> core_functions() = 0;
    /// Whether this thread is in an OpenCL function.
    virtual bool is_running() = 0;
    /// As a driver's exit handler does: any later call ends the process.
    virtual void shut_down() = 0;

    /// handle(), for a lambda with the C function's own parameters.
    template <class Lambda>
    void replace(Platform which, std::string_view function, Lambda lambda) {
        handle(which, function, unpacking(std::function{std::move(lambda)}));
    }

protected:
    ~Driver() = default;

private:
    template <class Result, class... Parameters>
    static Handler unpacking(std::function<Result(Parameters...)> typed) {
        return [typed = std::move(typed)](const Call& call) {
            if (call.arguments.size() != sizeof...(Parameters)) {
                throw std::logic_error("the lambda has the wrong number of parameters");
            }
            return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> Word {
                if constexpr (std::is_void_v<Result>) {
                    typed(call.at<Parameters>(Index)...);
                    return 0;
                } else {
                    return to_word(typed(call.at<Parameters>(Index)...));
                }
            }(std::index_sequence_for<Parameters...>{});
        };
    }
};

} // namespace fake
