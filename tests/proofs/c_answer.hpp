#pragma once

#include "proofs/c_call.hpp"
#include "proofs/getter_table.hpp"

namespace getter_checks {

struct CAnswer {
    cl_int status = 0;
    Blocks blocks;

    friend bool operator==(const CAnswer&, const CAnswer&) = default;
};

/// Runs the getter's query as a C program would, and gives the answer in the form of `encode`.
CAnswer read_in_c(const Getter& getter, const Ask& ask);

} // namespace getter_checks
