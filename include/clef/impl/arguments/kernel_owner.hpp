#pragma once

#include <clef/detail/arguments/kernel_state.hpp>

#include <utility>

namespace clef::detail {

CLEF_INLINE KernelOwner::KernelOwner(Adopt tag, cl_kernel raw, cl_program program) {
    if (Handle<cl_kernel> kernel{tag, raw}; raw) {
        std::unique_ptr<KernelState> state{new KernelState{retained(program), std::move(kernel), program == nullptr}};
        if (program && has_quirk(Quirk::rebuilds_under_kernels, program)) {
            count_kernel(program);
            state->is_counted = true;
        }
        state_ = state.release();
    }
}

CLEF_INLINE KernelOwner& KernelOwner::operator=(KernelOwner&& other) noexcept {
    KernelOwner taken{std::move(other)};
    std::swap(state_, taken.state_);
    return *this;
}

CLEF_INLINE KernelOwner::~KernelOwner() {
    if (state_ && state_->is_counted) {
        uncount_kernel(state_->program.raw());
    }
    delete state_;
}

CLEF_INLINE cl_kernel KernelOwner::raw() const noexcept { return state_ ? state_->kernel.raw() : nullptr; }

CLEF_INLINE cl_kernel KernelOwner::expose() const noexcept {
    if (state_) {
        state_->is_exposed = true;
    }
    return raw();
}

CLEF_COLD void KernelOwner::refuse_empty_kernel() {
    fail("using a kernel", ErrorCode::invalid_kernel, "the kernel is empty: it was default-constructed or moved from");
}

CLEF_INLINE KernelLock::KernelLock(KernelState& state) : state_(state) { state_.mutex.lock(); }

CLEF_INLINE KernelLock::~KernelLock() { state_.mutex.unlock(); }

CLEF_INLINE cl_kernel handle_of(const KernelState& state) noexcept { return state.kernel.raw(); }

CLEF_INLINE bool is_trusted(const KernelState& state) noexcept { return state.is_trusted; }

CLEF_INLINE void set_trusted(KernelState& state, bool is_trusted) noexcept { state.is_trusted = is_trusted; }

CLEF_INLINE cl_kernel clone_kernel(Attempt& attempt, const KernelState& state) noexcept {
    Handle<cl_kernel> clone{Adopt{}, call<c::CloneKernel>(attempt, state.kernel.raw())};
    // Where an argument has no value, some drivers give the clone an earlier one: the buffer before a null pointer.
    for (cl_uint i = 0; i < state.parameters.size() && !state.is_exposed; ++i) {
        if (const std::size_t size = state.parameters[i].valueless_size; size != 0) {
            call<c::SetKernelArg>(attempt, clone.raw(), i, size, nullptr);
        }
    }
    return attempt.failed() ? nullptr : Access::disown(clone);
}

} // namespace clef::detail
