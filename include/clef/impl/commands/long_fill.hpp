#pragma once

namespace clef::detail {

CLEF_COLD Handle<cl_event> fill_in_parts(const QueueSink& sink, const BufferBytes& part, void* address,
                                         const void* pattern, std::size_t pattern_size) {
    Handle<cl_event> last;
    for (std::size_t done = 0; done < part.size; done += longest_fill) {
        const std::size_t size = part.size - done < longest_fill ? part.size - done : longest_fill;
        QueueSink own = sink;
        if (last.raw()) {
            own.waits = last;
        }
        last =
            part.buffer
                ? submit<c::EnqueueFillBuffer>(own, true, part.buffer, pattern, pattern_size, part.offset + done, size)
                : submit<c::EnqueueSVMMemFill>(own, true, static_cast<void*>(static_cast<char*>(address) + done),
                                               pattern, pattern_size, size);
    }
    return last;
}

} // namespace clef::detail
