// Usage, under callgrind: count_rows [old]. Dumps the profile of each side of each row. With `old`, the driver lists an
// OpenCL 1.1 platform too.
#include "rows.hpp"

#include <string>

void calls::count_side(const char* name, const char* suffix, const char* side, void (*run)(const void*),
                       const void* operation) {
    constexpr int times = 20;
    const std::string label = std::string{name} + suffix + "|" + side + "|" + std::to_string(times);
    run(operation);
    CALLGRIND_ZERO_STATS;
    for (int i = 0; i < times; ++i) {
        run(operation);
    }
    CALLGRIND_DUMP_STATS_AT(label.c_str());
}

// NOLINTNEXTLINE(bugprone-exception-escape): a row that throws ends the run, with its message.
int main(int argc, char** /*argv*/) {
    idle::has_old_platform = argc > 1;
    calls::Objects o;
    // The test holds these two rows to what they are known to do, which shows that the counts can be trusted.
    calls::row("control: allocate and read a string", [] {}, [&] { calls::produce(o.device.name()); });
    calls::row(
        "control: list the platforms", [] {},
        [] {
            for (const clef::Platform& platform : clef::platforms()) {
                calls::ok(clUnloadPlatformCompiler(platform.raw()));
            }
        });
    calls::command_rows(o);
    calls::object_rows(o);
    calls::query_rows(o);
}
