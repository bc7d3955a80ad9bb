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

    [[nodiscard]] const Event& event() const noexcept { return transfer_.event(); }

    /// Waits, and hands the mapping over.
    Map get() {
        transfer_.wait();
        return std::move(mapping_);
    }

private:
    // In this order, the map has ended before it is undone.
    Map mapping_;
    Transfer transfer_;
};

} // namespace clef
