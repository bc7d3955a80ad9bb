#pragma once

#include <clef/context.hpp>
#include <clef/detail/argument.hpp>

namespace clef {

/// How a kernel reads an image. It has a getter for each SamplerInfo.
class Sampler : public detail::SamplerInfoGetters<detail::Object<Sampler, SamplerInfo>> {
public:
    using SamplerInfoGetters::SamplerInfoGetters;
};

template <>
struct detail::Argument<Sampler> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::sampler, {}, "Sampler"};
};

} // namespace clef
