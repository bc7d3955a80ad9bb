#pragma once

#include <clef/context.hpp>
#include <clef/detail/arguments/argument.hpp>

namespace clef {

/// How a kernel reads an image. It has a getter for each SamplerInfo.
class Sampler : public detail::SamplerInfoGetters<detail::Object<Sampler, detail::Handle<cl_sampler>, SamplerInfo>> {
public:
    using SamplerInfoGetters::SamplerInfoGetters;

    /// An empty sampler, to be assigned to later.
    Sampler() noexcept = default;

    /// A sampler for any version of OpenCL. Throws Error if no device of the context has images.
    Sampler(const Context& context, bool normalized_coords, AddressingMode addressing, FilterMode filter)
        : Sampler(detail::Adopt{}, create(context.raw(), normalized_coords ? 1 : 0, addressing, filter)) {}

    /// A sampler from a list of properties. Throws Error before OpenCL 2.0.
    Sampler(const Context& context, const SamplerProperties& properties)
        : Sampler(detail::Adopt{}, detail::call_or_throw<WithProperties>(context.raw(), properties.data())) {}

private:
    using WithProperties = detail::c::CreateSamplerWithProperties;

    static cl_sampler create(cl_context context, cl_uint is_normalized, AddressingMode addressing, FilterMode filter) {
        using detail::to_c;
        using Key = SamplerPropertiesKey;
        detail::Attempt attempt;
        if (!detail::offers<WithProperties>(attempt, context)) {
            return attempt.value(detail::call<detail::c::CreateSampler>(attempt, context, is_normalized,
                                                                        to_c(addressing), to_c(filter)));
        }
        const cl_ulong properties[] = {to_c(Key::normalized_coords),
                                       is_normalized,
                                       to_c(Key::addressing_mode),
                                       to_c(addressing),
                                       to_c(Key::filter_mode),
                                       to_c(filter),
                                       0};
        return attempt.value(detail::call<WithProperties>(attempt, context, &properties[0]));
    }
};

template <>
struct detail::Argument<Sampler> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::sampler, {}, "Sampler"};
};

} // namespace clef
