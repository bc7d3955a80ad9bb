#pragma once

#include <clef/impl/algorithms/state.hpp>

namespace clef {
namespace detail::algorithms {

CLEF_COLD std::shared_ptr<State> make_state(const Queue& queue, const ProgramCache* cache,
                                            const AlgorithmOptions& options) {
    require<c::EnqueueFillBuffer>(queue.raw());
    return std::make_shared<State>(queue, cache, options);
}

CLEF_INLINE State& state_of(const std::shared_ptr<State>& state) {
    if (!state) {
        fail("using clef::Algorithms", ErrorCode::invalid_command_queue,
             "the object is empty: it was default-constructed or moved from");
    }
    return *state;
}

} // namespace detail::algorithms

CLEF_COLD Algorithms::Algorithms(const Queue& queue, const AlgorithmOptions& options)
    : state_(detail::algorithms::make_state(queue, nullptr, options)) {}

CLEF_COLD Algorithms::Algorithms(const Queue& queue, const ProgramCache& cache, const AlgorithmOptions& options)
    : state_(detail::algorithms::make_state(queue, &cache, options)) {}

CLEF_COLD std::size_t Algorithms::scratch_bytes() const {
    detail::algorithms::State& state = detail::algorithms::state_of(state_);
    const std::scoped_lock lock{state.mutex};
    return state.scratch.bytes();
}

CLEF_COLD void Algorithms::release_scratch() const {
    detail::algorithms::State& state = detail::algorithms::state_of(state_);
    const std::scoped_lock lock{state.mutex};
    state.scratch = {};
}

CLEF_INLINE detail::algorithms::Submission Algorithms::sink() const { return {detail::algorithms::state_of(state_)}; }

CLEF_INLINE detail::algorithms::Submission AsyncAlgorithms::sink() const {
    return {detail::algorithms::state_of(state_), waits_, true};
}

} // namespace clef
