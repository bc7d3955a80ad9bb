#pragma once

#include <algorithm>

namespace clef::detail {

CLEF_COLD Handle<cl_event> fill_in_parts(const QueueSink& sink, void* address, std::size_t bytes, const void* pattern,
                                         std::size_t pattern_size) {
    Handle<cl_event> last;
    for (std::size_t done = 0; done < bytes; done += fill_reach) {
        void* const start = static_cast<char*>(address) + done;
        last = submit<c::EnqueueSVMMemFill>(following(sink, last), true, start, pattern, pattern_size,
                                            (std::min)(bytes - done, fill_reach));
    }
    return last;
}

} // namespace clef::detail
