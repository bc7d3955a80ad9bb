// The profiler.
#include "use.hpp"

#include <clef/profiler.hpp>

namespace frozen {

void profiling(Objects& my) {
    const clef::Profiler profiler{};
    const clef::Profiler brief{10};
    my.queue.fill(my.buffer, 1);
    const std::vector<clef::Profiler::Row> rows = profiler.rows();
    for (const clef::Profiler::Row& row : rows) {
        gives<std::string>(row.name);
        gives<bool>(row.is_kernel);
        gives<std::uint64_t>(row.calls, row.untimed_calls, row.unlucky_calls, row.device_ns, row.bytes);
        gives<double>(row.share, row.bytes_per_second);
    }
    gives<std::string>(profiler.summary());
    profiler.write_trace("trace.json");
}

} // namespace frozen
