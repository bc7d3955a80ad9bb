#pragma once

namespace clef {

/// The type of `uninitialized`.
struct Uninitialized {
    /// It is explicit, so that `{}` still stands for no flags.
    explicit Uninitialized() = default;
};

/// Asks for new memory with no defined contents, in place of zeros: `Buffer<float> out{context, n, uninitialized}`. It
/// spares a fill, where every element is written before it is read.
inline constexpr Uninitialized uninitialized{};

namespace detail {

/// What new memory holds.
enum class Initially { zero, undefined };

} // namespace detail
} // namespace clef
