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
    Sampler(const Context& context, bool normalized_coords, AddressingMode addressing, FilterMode filter);

    /// A sampler from a list of properties. Throws Error before OpenCL 2.0.
    Sampler(const Context& context, const SamplerProperties& properties);
};

template <>
struct detail::Argument<Sampler> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::sampler, {}, "Sampler"};
};

} // namespace clef

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/sampler.hpp>
#endif
