#pragma once

#include <clef/context.hpp>
#include <clef/detail/argument.hpp>

namespace clef {

/// How a kernel reads an image. It has a getter for each SamplerInfo.
class CLEF_EMPTY_BASES Sampler : public detail::Handle<cl_sampler>,
                                 public detail::FromRaw<Sampler>,
                                 public detail::SamplerInfoGetters<detail::Queries<Sampler, SamplerInfo>> {
public:
    using Handle::Handle;
};

template <>
struct detail::Argument<Sampler> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::sampler, {}, "Sampler"};
};

} // namespace clef
