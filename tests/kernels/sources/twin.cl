// It is wrapped as a host would #include it.
R"(
#define REAL float
#include "points.h"

#ifndef NO_KERNELS
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void negate(global Point* points, Way way) {
    local float scratch[GROUP];
    scratch[get_local_id(0)] = way * points[get_global_id(0)].x;
    points[get_global_id(0)].x = scratch[get_local_id(0)];
}
#endif
)"
