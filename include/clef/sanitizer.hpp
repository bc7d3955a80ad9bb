// Finds the mistakes of kernels and commands, on the real device.
#pragma once

#include <clef/clef.hpp>

namespace clef {

/// A mistake that a Sanitizer has found. Its code() is ErrorCode::invalid_operation.
class CLEF_SHARED SanitizerError : public Error {
public:
    /// An error with this text for what().
    explicit SanitizerError(const char* message) : Error(ErrorCode::invalid_operation, message) {}
};

/// What a Sanitizer looks for beside its usual checks.
struct SanitizerOptions {
    /// Whether to stop at the first launch that turns finite arguments into a NaN or an infinity. That reads every
    /// floating-point buffer of each launch.
    bool nan = false;
};

/// Checks every command of every queue, from any thread, for as long as it exists. Declare it before the contexts are
/// made. The command that makes a mistake throws SanitizerError.
///
/// It finds writes past either end of memory, reads of `uninitialized` memory, races between commands, commands on
/// mapped memory, changes to a host range under an unfinished write, and kernels that write to a read-only buffer.
/// docs/debugging.md says what it can't see.
///
/// Each command waits for its own end, so that it can be checked. One that can't, as behind a user event, is checked
/// once it has ended, and the next command or wait throws.
class Sanitizer {
public:
    /// Starts checking. While several exist, a check is on if any of them asks for it.
    explicit Sanitizer(SanitizerOptions options = {});

    Sanitizer(const Sanitizer&) = delete;
    Sanitizer& operator=(const Sanitizer&) = delete;

    /// Stops checking. The last one prints each mistake that no call was left to throw, to standard error.
    ~Sanitizer();

private:
    SanitizerOptions options_;
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/sanitizer/sanitizer.hpp>
#endif
