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

    template <class = void>
    Sampler(const Context& context, bool normalized_coords, AddressingMode addressing, FilterMode filter)
        : Handle(detail::Adopt{}, create(context.raw(), normalized_coords, addressing, filter)) {}

    /// Needs OpenCL 2.0.
    template <class = void>
    Sampler(const Context& context, const SamplerProperties& properties)
        : Handle(detail::Adopt{},
                 detail::create_if_offered<detail::c::CreateSamplerWithProperties>(context.raw(), properties.data())) {}

private:
    template <class = void>
    CLEF_COLD static cl_sampler create(cl_context context, bool normalized, AddressingMode addressing,
                                       FilterMode filter) {
        using detail::to_c;
        using Key = SamplerPropertiesKey;
        const cl_uint is_normalized = normalized ? 1 : 0;
        detail::Inquiry inquiry;
        const bool takes_list = detail::offers<detail::c::CreateSamplerWithProperties>(inquiry, context);
        inquiry.throw_if_failed();
        if (!takes_list) {
            return detail::create<detail::c::CreateSampler>(context, is_normalized, to_c(addressing), to_c(filter));
        }
        const cl_ulong properties[] = {to_c(Key::normalized_coords),
                                       is_normalized,
                                       to_c(Key::addressing_mode),
                                       to_c(addressing),
                                       to_c(Key::filter_mode),
                                       to_c(filter),
                                       0};
        return detail::create<detail::c::CreateSamplerWithProperties>(context, properties);
    }
};

template <>
struct detail::Argument<Sampler> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::sampler, {}, "Sampler"};
};

} // namespace clef
