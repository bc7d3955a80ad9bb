// Stands in for with_cub.cu where there is no CUDA compiler.
#include "cases.hpp"

double algorithms_benchmark::time_cub(const Case& /*timed*/, bool /*fetches_count*/) { return 0; }
