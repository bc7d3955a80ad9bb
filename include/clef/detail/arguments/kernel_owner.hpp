// The part of a Kernel that owns its C handle.
#pragma once

#include <clef/detail/types/access.hpp>
#include <clef/detail/types/attempt.hpp>

namespace clef::detail {

/// What Clef knows of a kernel. kernel_state.hpp defines it.
struct KernelState;

/// The tag for kernels whose typedefs and structs are known to fit, as those of `clefgen kernels` are. It spares the
/// probe.
struct Trusted {};

/// Owns a KernelState, or nothing. It takes the place of a Handle in a Kernel, which so stays one pointer wide.
class KernelOwner {
public:
    /// The type of the C handle.
    using Raw = cl_kernel;
    static constexpr bool is_bare_handle = false;

    /// An empty object.
    KernelOwner() noexcept = default;

    /// Takes over the kernel's reference, even if it throws, and keeps `program` alive with one of its own. Without a
    /// program, the handle is taken to come from the user.
    KernelOwner(Adopt tag, cl_kernel raw, cl_program program = nullptr);

    KernelOwner(KernelOwner&& other) noexcept : state_(other.state_) { other.state_ = nullptr; }
    KernelOwner& operator=(KernelOwner&& other) noexcept;
    ~KernelOwner();

    /// The C handle, which this object still owns. It is null if the object is empty.
    [[nodiscard]] cl_kernel raw() const noexcept;

protected:
    /// The C handle, for the user.
    [[nodiscard]] cl_kernel expose() const noexcept;

private:
    friend Access;

    [[nodiscard]] cl_kernel unexposed() const noexcept { return raw(); }

    [[nodiscard]] KernelState& state() const {
        if (!state_) [[unlikely]] {
            refuse_empty_kernel();
        }
        return *state_;
    }

    [[noreturn]] static void refuse_empty_kernel();

    KernelState* state_ = nullptr;
};

/// Holds a kernel's mutex, for code that doesn't see inside a KernelState.
class KernelLock {
public:
    explicit KernelLock(KernelState& state);
    KernelLock(const KernelLock&) = delete;
    KernelLock& operator=(const KernelLock&) = delete;
    ~KernelLock();

private:
    KernelState& state_;
};

/// The kernel's C handle.
cl_kernel handle_of(const KernelState& state) noexcept;

/// Whether a kernel's typedefs and structs are known to fit.
bool is_trusted(const KernelState& state) noexcept;
void set_trusted(KernelState& state, bool is_trusted) noexcept;

/// A new kernel with the same arguments, or null if the attempt fails. The caller holds the kernel's mutex.
cl_kernel clone_kernel(Attempt& attempt, const KernelState& state) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/arguments/kernel_owner.hpp>
#endif
