// Finds the launch that turns finite arguments into a NaN or an infinity.
#pragma once

#include <clef/impl/sanitizer/command.hpp>

#include <cstring>

namespace clef::detail::sanitizing {

/// The bits of a half, a float or a double, without its sign, and those of its type's infinity.
struct Magnitude {
    std::uint64_t bits;
    std::uint64_t infinity;
};

CLEF_INLINE Magnitude magnitude_at(const char* number, std::size_t size) noexcept {
    const auto load = [number](auto bits, std::uint64_t infinity) {
        std::memcpy(&bits, number, sizeof bits);
        return Magnitude{bits & (infinity | (infinity - 1)), infinity};
    };
    if (size == sizeof(std::uint16_t)) {
        return load(std::uint16_t{}, 0x7C00);
    }
    return size == sizeof(float) ? load(std::uint32_t{}, 0x7F80'0000) : load(std::uint64_t{}, 0x7FF0'0000'0000'0000);
}

/// The offset of the first number that isn't finite, leaving out padding and what was never written.
CLEF_INLINE std::optional<std::size_t> first_not_finite(const Snapshot& numbers, const ParameterFacts& parameter,
                                                        const Snapshot* before = nullptr) {
    const std::size_t size = parameter.scalar_size;
    for (std::size_t at = 0; at + size <= numbers.bytes.size(); at += size) {
        const Magnitude magnitude = magnitude_at(&numbers.bytes[at], size);
        if (magnitude.bits < magnitude.infinity || (parameter.has_padding_lane && at / size % 4 == 3)) {
            continue;
        }
        if (before ? std::memcmp(&numbers.bytes[at], &before->bytes[at], size) != 0
                   : !is_unwritten(numbers, at, size)) {
            return at;
        }
    }
    return std::nullopt;
}

/// The floating-point memory of a launch.
class NanWatch {
public:
    /// Reads the arguments. If one isn't finite already, the launch isn't the first, and goes unchecked.
    NanWatch(Command& launch, const KernelRecord& kernel) {
        bool is_finite = true;
        for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
            const ParameterFacts& parameter = (*kernel.parameters)[i];
            const bool is_number = parameter.kind == ArgumentType::Kind::value && parameter.is_floating;
            is_finite = is_finite && !(is_number && first_not_finite({{}, kernel.arguments[i].value}, parameter));
        }
        for (const Binding& binding : launch.bindings) {
            const auto allocation = binding.argument.allocation.lock();
            if (!is_finite || !allocation || !binding.parameter.is_floating) {
                continue;
            }
            Snapshots before = launch.has_to_itself(*allocation)
                                   ? launch.inspector().read(*allocation, {binding.argument.span})
                                   : Snapshots{};
            is_finite = !before.empty() && !first_not_finite(before.front(), binding.parameter);
            if (is_finite && !binding.parameter.is_const) {
                outputs_.push_back({&binding, allocation, std::move(before.front())});
            }
        }
        if (!is_finite) {
            outputs_.clear();
        }
    }

    /// Returns whether all that the launch wrote is finite.
    bool check(Command& launch) const {
        for (const auto& [binding, allocation, before] : outputs_) {
            for (const Snapshot& after : launch.inspector().read(*allocation, {before.span})) {
                if (const auto at = first_not_finite(after, binding->parameter, &before)) {
                    const Magnitude magnitude = magnitude_at(&after.bytes[*at], binding->parameter.scalar_size);
                    report_launch(*allocation, *binding,
                                  concat("turned finite arguments into ",
                                         magnitude.bits == magnitude.infinity ? "an infinity" : "a NaN", " in ",
                                         binding->parameter.text, ": ",
                                         position_text(*allocation, *binding, before.span.begin + *at)));
                    return false;
                }
            }
        }
        return true;
    }

private:
    struct Output {
        const Binding* binding;
        std::shared_ptr<Allocation> allocation;
        Snapshot before;
    };

    std::vector<Output> outputs_;
};

} // namespace clef::detail::sanitizing
