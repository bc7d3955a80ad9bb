#pragma once

namespace clef {
namespace detail {

CLEF_INLINE cl_sampler create_sampler(cl_context context, cl_uint is_normalized, AddressingMode addressing,
                                      FilterMode filter) {
    using Key = SamplerPropertiesKey;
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
    : Sampler(detail::Adopt{},
              detail::call_or_throw<detail::c::CreateSamplerWithProperties>(context.raw(), properties.data())) {}

} // namespace clef
