// What Clef knows of a kernel.
#pragma once

#include <clef/detail/arguments/launch_notes.hpp>
#include <clef/detail/arguments/memory_watch.hpp>
#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/handles/handle.hpp>

#include <utility>

namespace clef::detail {

/// One parameter of a kernel.
struct Parameter {
    ParameterType wanted;
    /// The type that set_arg() last checked against it.
    const ArgumentType* checked = nullptr;
    /// Its argument, if that is a memory object and argument_watcher is set.
    MemoryWatch memory{};
    /// Likewise a reference to its sampler. No callback tells of a sampler's end, and it takes no room to speak of.
    cl_sampler sampler = nullptr;
    /// The size of its argument if that has no value, as a null pointer and local memory haven't. Otherwise 0.
    std::size_t valueless_size = 0;
};

/// A kernel's handle, and what Clef has learnt about it.
struct KernelState {
    /// The kernel's program. Intel's runtime refuses one that the user has released, even while its kernels live.
    Handle<cl_program> program;
    Handle<cl_kernel> kernel;
    /// The parameters. They are null until the first check, and lie in `memory`.
    Parameter* parameters = nullptr;
    cl_uint parameter_count = 0;
    Scratch memory{};
    /// The list of types that last passed the check. It is null at first, and after set_arg().
    const ArgumentType* checked = nullptr;
    mutable LaunchNotes launches{};
    /// Whether typedefs and structs are known to fit, so that the compiler is never asked about them.
    bool is_trusted = false;
    /// Whether the user has the C handle, and so may have replaced any argument that `parameters` tells of.
    std::atomic<bool> is_exposed{};
    /// Locked from a launch's first argument until it is queued. A driver has only one set of arguments for a kernel.
    std::atomic<bool> is_busy{};

    CLEF_OLD_COLD ~KernelState() {
        for (cl_uint i = 0; i < parameter_count; ++i) {
            drop_reference(parameters[i].sampler);
        }
    }
};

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
    KernelOwner(Adopt tag, cl_kernel raw, cl_program program = nullptr) {
        if (Handle<cl_kernel> kernel{tag, raw}; raw) {
            state_ = new KernelState{retained(program), std::move(kernel)};
            state_->is_exposed = program == nullptr;
        }
    }

    KernelOwner(KernelOwner&& other) noexcept : state_(other.state_) { other.state_ = nullptr; }

    KernelOwner& operator=(KernelOwner&& other) noexcept {
        KernelOwner taken{std::move(other)};
        std::swap(state_, taken.state_);
        return *this;
    }

    ~KernelOwner() { delete state_; }

    /// The C handle, which this object still owns. It is null if the object is empty.
    [[nodiscard]] cl_kernel raw() const noexcept { return state_ ? state_->kernel.raw() : nullptr; }

protected:
    /// The C handle, for the user.
    [[nodiscard]] cl_kernel expose() const noexcept {
        if (state_) {
            state_->is_exposed = true;
        }
        return raw();
    }

private:
    friend Access;

    [[nodiscard]] cl_kernel unexposed() const noexcept { return raw(); }

    [[nodiscard]] KernelState& state() const {
        if (!state_) [[unlikely]] {
            fail_printf("using a kernel", ErrorCode::invalid_kernel,
                        "the kernel is empty: it was default-constructed or moved from");
        }
        return *state_;
    }

    KernelState* state_ = nullptr;
};

inline constexpr const char* checking_arguments = "checking a kernel's arguments";

/// Asks the driver what each parameter wants, unless that is already known.
CLEF_OLD_COLD inline void describe(KernelState& state) {
    if (state.parameters) {
        return;
    }
    Attempt attempt;
    cl_kernel kernel = state.kernel.raw();
    const cl_uint count = ask_lent<KernelInfo::num_args>(attempt, kernel);
    const bool has_info = offers<c::GetKernelArgInfo>(attempt, kernel);
    auto* const parameters = state.memory.allocate<Parameter>(count);
    for (cl_uint i = 0; i < count && has_info && !attempt.failed(); ++i) {
        parameters[i].wanted = type_of(parameter_info(attempt, kernel, i));
    }
    attempt.throw_if_failed();
    state.parameters = parameters;
    state.parameter_count = count;
}

/// Makes a parameter hold a reference to `sampler`, in place of the one before.
inline void keep_sampler(Attempt& attempt, Parameter& parameter, cl_sampler sampler) noexcept {
    if (parameter.sampler != sampler) {
        cl_sampler kept = add_reference(attempt, sampler);
        drop_reference(parameter.sampler);
        parameter.sampler = kept;
    }
}

/// A new kernel with the same arguments, or null if the attempt fails.
inline cl_kernel clone_kernel(Attempt& attempt, const KernelState& state) noexcept {
    cl_kernel clone = call<c::CloneKernel>(attempt, state.kernel.raw());
    // Where an argument has no value, PoCL gives the clone an earlier one, such as the buffer before a null pointer.
    for (cl_uint i = 0; i < state.parameter_count && !state.is_exposed; ++i) {
        if (const std::size_t size = state.parameters[i].valueless_size; size != 0) {
            call<c::SetKernelArg>(attempt, clone, i, size, nullptr);
        }
    }
    if (attempt.failed()) {
        drop_reference(clone);
        return nullptr;
    }
    return clone;
}

/// Gives a clone, which starts with the original's arguments, what is known of them.
inline void inherit_parameters(KernelState& clone, const KernelState& original) {
    clone.is_exposed = original.is_exposed.load();
    if (!original.parameters) {
        return;
    }
    Attempt attempt;
    clone.parameters = clone.memory.allocate<Parameter>(original.parameter_count);
    clone.parameter_count = original.parameter_count;
    for (cl_uint i = 0; i < clone.parameter_count; ++i) {
        clone.parameters[i] = original.parameters[i];
        clone.parameters[i].sampler = add_reference(attempt, original.parameters[i].sampler);
    }
    attempt.throw_if_failed();
}

/// A parameter's declaration for a message, such as "float* x".
CLEF_OLD_COLD inline const char* spell_parameter(Attempt& attempt, const KernelState& state, cl_uint index) {
    const ArgumentType::Kind kind =
        state.parameters ? state.parameters[index].wanted.kind : ArgumentType::Kind::unknown;
    if (kind == ArgumentType::Kind::unknown) {
        return "of unknown type";
    }
    const ParameterInfo info = parameter_info(attempt, state.kernel.raw(), index);
    return attempt.format("%s%s %s", kind == ArgumentType::Kind::local ? "local " : "", info.type, info.name);
}

} // namespace clef::detail
