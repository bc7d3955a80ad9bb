#pragma once

#include <clef/detail/arguments/argument.hpp>

namespace clef::detail {

/// The kind of number that a colour has for these channels. It is opaque if the registry doesn't have them.
ValueType::Family colour_family(ChannelType channels) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/channels.hpp>
#endif
