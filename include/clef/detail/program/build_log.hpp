// Some drivers ignore #line in a build's log, so after load_source they give the lines of the joined text.
#pragma once

#include <clef/detail/base/config.hpp>

#include <string>
#include <string_view>

namespace clef::detail {

/// The log, with each place in the joined `source` that starts a line, such as `<kernel>:23`, turned into the user's
/// file and line, such as `move.cl:7`.
std::string with_true_places(std::string_view log, std::string_view source);

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/program/build_log.hpp>
#endif
