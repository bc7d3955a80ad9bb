#pragma once

#include "proofs/c_call.hpp"

#include <set>
#include <string>
#include <typeinfo>

namespace getter_checks {

/// Checks getters against the C calls, and keeps the names of the queries.
class Comparison {
public:
    /// Runs every getter of the source's class. The driver must answer at least one.
    template <class Source>
    void run(const Source& source, const Ask& ask) {
        run(typeid(Source), &source, ask);
    }

    /// Those that gave the same value.
    std::set<std::string> answered;
    /// Those that gave the same error code, for some object.
    std::set<std::string> refused;
    /// Those not to run, because the driver's answer is undefined or unsafe to use.
    std::set<std::string> left_out;

private:
    void run(const std::type_info& type, const void* source, const Ask& ask);
};

} // namespace getter_checks
