// Runs the functions of the frozen program, each with arguments that suit it.
#pragma once

#include <clef/clef.hpp>

#include <map>
#include <set>
#include <string>

namespace frozen_calls {

std::set<std::string> names();

/// The error of each statement that threw one, by its place: "memory.cpp:12".
using Errors = std::map<std::string, clef::Error>;

/// Runs the function `name` to its end, with new objects that belong to `queue`. Throws if a declaration does.
Errors call(const std::string& name, const clef::Queue& queue);

} // namespace frozen_calls
