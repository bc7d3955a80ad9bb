#pragma once

#include <clef/mapping.hpp>
#include <clef/transfer.hpp>

#include <utility>

namespace clef {

/// A Mapping or ImageMapping that async() has asked for, and that can't be touched before it is ready.
template <class Map>
class [[nodiscard]] PendingMapping {
public:
    PendingMapping(Map mapping, Transfer transfer) noexcept
        : mapping_(std::move(mapping)), transfer_(std::move(transfer)) {}
    PendingMapping(PendingMapping&&) noexcept = default;
    PendingMapping& operator=(PendingMapping&& other) noexcept {
        transfer_ = std::move(other.transfer_);
        mapping_ = std::move(other.mapping_);
        return *this;
    }
    ~PendingMapping() = default;

    /// The event that completes when the mapping is ready.
    [[nodiscard]] const Event& event() const noexcept { return transfer_.event(); }

    /// Waits until the mapping is ready, and hands it over. Throws Error if the command failed.
    Map get() {
        transfer_.wait();
        return std::move(mapping_);
    }

private:
    // The transfer comes last so that it is destroyed first: its wait must come before the unmapping.
    Map mapping_;
    Transfer transfer_;
};

} // namespace clef
