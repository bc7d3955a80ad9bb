#pragma once

namespace clef {
namespace detail {

/// Throws for the addressing that needs normalized coordinates, without them. What a kernel then reads is undefined.
CLEF_INLINE void check_addressing(bool is_normalized, AddressingMode addressing) {
    if (!is_normalized && (addressing == AddressingMode::repeat || addressing == AddressingMode::mirrored_repeat)) {
        fail("clef::Sampler", ErrorCode::invalid_value, c_name(addressing), " needs normalized coordinates");
    }
}

CLEF_INLINE cl_sampler create_sampler(cl_context context, const SamplerProperties& properties) {
    const cl_ulong* const is_normalized = properties.find(SamplerPropertiesKey::normalized_coords);
    if (const cl_ulong* const addressing = properties.find(SamplerPropertiesKey::addressing_mode)) {
        check_addressing(is_normalized == nullptr || *is_normalized != 0, static_cast<AddressingMode>(*addressing));
    }
    return call_or_throw<c::CreateSamplerWithProperties>(context, properties.data());
}

CLEF_INLINE cl_sampler create_sampler(cl_context context, cl_uint is_normalized, AddressingMode addressing,
                                      FilterMode filter) {
    using Key = SamplerPropertiesKey;
    check_addressing(is_normalized != 0, addressing);
    Attempt attempt;
    if (!offers<c::CreateSamplerWithProperties>(attempt, context)) {
        return attempt.value(call<c::CreateSampler>(attempt, context, is_normalized, to_c(addressing), to_c(filter)));
    }
    const cl_ulong properties[] = {to_c(Key::normalized_coords),
                                   is_normalized,
                                   to_c(Key::addressing_mode),
                                   to_c(addressing),
                                   to_c(Key::filter_mode),
                                   to_c(filter),
                                   0};
    return attempt.value(call<c::CreateSamplerWithProperties>(attempt, context, &properties[0]));
}

} // namespace detail

CLEF_INLINE Sampler::Sampler(const Context& context, bool normalized_coords, AddressingMode addressing,
                             FilterMode filter)
    : Sampler(detail::Adopt{}, detail::create_sampler(context.raw(), normalized_coords ? 1 : 0, addressing, filter)) {}

CLEF_INLINE Sampler::Sampler(const Context& context, const SamplerProperties& properties)
    : Sampler(detail::Adopt{}, detail::create_sampler(context.raw(), properties)) {}

} // namespace clef
