// What the sanitizer knows of the process's memory, kernels, queues and events.
#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/process/sanitizer_hooks.hpp>
#include <clef/impl/sanitizer/call_site.hpp>
#include <clef/impl/sanitizer/clocks.hpp>
#include <clef/impl/sanitizer/spans.hpp>

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace clef::detail::sanitizing {

/// A command, as messages name it.
struct CommandLabel {
    /// "kernel 'scatter'", or "a copy".
    std::string name;
    /// A launch's range, as "64 x 64". It is empty for other commands.
    std::string work_items{};
    CallSite site = this_call_site();
};

/// What one command does to one allocation.
struct Use {
    /// A transfer `reads` or `writes` known bytes, and so does a kernel that is seen to change them. Which bytes a
    /// kernel uses of the memory that it is `given` is unknown, even if it can only write them.
    enum class Kind { reads, writes, given, given_to_write };

    Kind kind;
    /// The bytes that it is known to read or write.
    Spans spans{};
    /// The bytes that a kernel is given, or a range that is read or written throughout. It may be empty.
    Span extent{};
    std::shared_ptr<const CommandLabel> command{};
    /// For a kernel, "parameter 1 (global float* out)".
    std::string parameter{};
    Stamp stamp{};
};

/// A part of an allocation that is mapped to the host.
struct OpenMap {
    const void* address;
    Use use;
};

/// The sides of an image. The first is in bytes.
using ImageSides = std::array<std::size_t, 3>;

struct FreeHostMemory {
    static constexpr std::align_val_t alignment{4096};
    void operator()(char* memory) const noexcept { ::operator delete(memory, alignment); }
};

/// The buffer of a context in which small spans are gathered, so that one read fetches them all.
struct GatherBuffer {
    static constexpr std::size_t size = std::size_t{1} << 20;

    std::mutex mutex;
    Handle<cl_mem> buffer;
};

/// A buffer with its sub-buffers, an image, or shared memory. Its spans count from the start of its front guard.
struct Allocation {
    // The first members don't change once it is listed.

    cl_context context = nullptr;
    /// The device that unified memory belongs to, if any.
    cl_device_id device = nullptr;
    /// The program's bytes. The front guard lies before them, and the back guard between them and `size`.
    Span contents{};
    std::size_t size = 0;
    /// The object through which it is read and written, and where that starts. It is null for shared memory.
    cl_mem object = nullptr;
    std::size_t object_start = 0;
    /// The buffer that the program's is a sub-buffer of, if it is guarded that way.
    Handle<cl_mem> padded{};
    /// Where it starts, if it is shared memory, or host memory that the program's buffer wraps.
    char* address = nullptr;
    std::unique_ptr<char, FreeHostMemory> own_memory{};
    /// The functions for unified memory, which have the signatures of those for shared virtual memory.
    c::EnqueueSVMMemcpy::Type copy_unified = nullptr;
    c::EnqueueSVMMemFill::Type fill_unified = nullptr;
    /// For an image. Otherwise they are 0.
    ImageSides sides{};
    std::size_t pixel_size = 0;
    bool is_barred_to_host = false;
    /// Whether it wraps the program's own memory, which other objects and commands may reach too.
    bool wraps_user_memory = false;
    /// Whether the host may use it without a map, and whether even while a kernel runs.
    bool needs_no_map = false;
    bool has_atomics = false;
    /// It makes the pattern in its guards differ from its neighbours'.
    std::size_t serial = 0;
    CallSite site = this_call_site();

    /// A command holds this from its first check to its last, so that any change in the contents is its own.
    std::timed_mutex busy;
    /// Whether it is shared memory that the program has freed. The mutex holds that off while the sanitizer uses it.
    mutable std::recursive_mutex free_mutex;
    std::atomic<bool> is_freed{false};

    // The state's mutex guards the rest.

    /// The guard zones' pattern, which is 0 unless they hold it.
    std::uint64_t guard_pattern = 0;
    /// The size of an element, if it was made `uninitialized`.
    std::size_t element_size = 0;
    /// The bytes that no transfer has written. A kernel, the host or C code may have.
    Spans unwritten{};
    /// Whether a kernel or the host has had the chance to write it.
    bool may_be_written = false;
    /// The latest uses, and the maps that are open.
    std::vector<Use> uses{};
    std::vector<OpenMap> maps{};
    /// How many commands that use it could not be waited for, and may be running.
    std::size_t unfinished = 0;
    /// Whether an image shares its bytes, and so may change any of them.
    bool has_image = false;
    /// It lasts as long as an allocation that has used it, so that it doesn't keep the context alive.
    std::shared_ptr<GatherBuffer> gather_buffer{};
    /// The objects whose last release waits until it has no unfinished command.
    std::vector<cl_mem> releases_put_off{};
    /// For a pool's block, the loan that has it now.
    std::weak_ptr<Allocation> loan{};

    [[nodiscard]] bool is_image() const noexcept { return pixel_size != 0; }
    [[nodiscard]] bool is_shared_memory() const noexcept { return object == nullptr; }
};

/// What the queries of a guarded object must say in place of the driver's answers.
struct Disguise {
    /// Whether it wraps the sanitizer's host memory, and the flags about host memory that the program gave.
    bool hides_host_memory = false;
    MemFlags host_flags{};
    /// Whether it was made on a padded buffer, and the object and offset that it then claims.
    bool hides_parent = false;
    cl_mem parent = nullptr;
    std::size_t offset = 0;
};

/// The part of an allocation that a memory object or an address stands for.
struct View {
    std::shared_ptr<Allocation> allocation{};
    Span span{};
    bool is_read_only = false;
    Disguise disguise{};
    /// The number under which its object is listed, which tells that from an earlier one at the same address.
    std::uintptr_t listing = 0;
};

/// A kernel's parameter.
struct ParameterFacts {
    /// "parameter 1 (global float* out)".
    std::string text{};
    ArgumentType::Kind kind{};
    /// The size of what it points to, and of a number in that. Each is 1 if it is unknown.
    std::size_t element_size = 1;
    std::size_t scalar_size = 1;
    bool is_element_known = false;
    bool is_floating = false;
    /// Whether it is a vector of three, whose fourth lane holds anything.
    bool has_padding_lane = false;
    /// Whether the kernel is declared to only read it, or to only write it.
    bool is_const = false;
    bool is_write_only = false;
    bool is_volatile = false;
};

/// A kernel's argument: memory, or else a value.
struct KernelArgument {
    std::weak_ptr<Allocation> allocation{};
    /// The bytes that the kernel may use, and where its pointer points.
    Span span{};
    std::size_t origin = 0;
    bool is_read_only = false;
    std::string value{};
};

struct KernelRecord {
    std::vector<KernelArgument> arguments{};
    /// They are filled in at its first launch.
    std::string name{};
    std::shared_ptr<const std::vector<ParameterFacts>> parameters{};
    bool has_run = false;
};

/// A launch's argument that is memory, with its parameter. It doesn't keep the memory alive.
struct Binding {
    KernelArgument argument;
    ParameterFacts parameter;
    std::shared_ptr<const CommandLabel> command;
};

struct CommandBufferRecord {
    cl_command_queue queue = nullptr;
    std::size_t references = 1;
    std::vector<Binding> bindings{};
};

struct QueueOrder {
    /// Its commands so far, and those that its next one must follow.
    Clock all{};
    Clock before_next{};
    /// The events that its commands may be waiting for, and whose end is up to the program.
    std::vector<Handle<cl_event>> blockers{};
};

struct EventRecord {
    /// The command, and all that come before it.
    Clock clock{};
    std::size_t references = 1;
};

/// A command that could not be waited for.
struct UnfinishedCommand {
    Handle<cl_event> event;
    cl_device_id device;
    std::vector<std::weak_ptr<Allocation>> allocations;
    std::vector<Binding> bindings;
    /// Whether it may use other memory too.
    bool is_opaque;
};

/// The host range of a write that the program has yet to wait for.
struct WatchedRange {
    cl_event event;
    Stamp stamp;
    const char* start;
    std::size_t size;
    std::size_t hash;
    std::shared_ptr<const CommandLabel> command;
};

/// A mistake that has been found, and not yet thrown.
struct Mistake {
    std::thread::id thread;
    std::string text;
};

/// There is one, in process_wide(). A driver's callback takes the mutex, so no driver is called under it: a Handle or
/// an Allocation must outlive the lock under which it is taken out.
struct CLEF_SHARED State {
    /// How many Sanitizers exist, and how many of them look for NaNs.
    std::atomic<int> sanitizers{0};
    std::atomic<int> nan_checkers{0};
    /// It is held while blockers are dropped from a queue, and is taken before `mutex`.
    std::recursive_mutex blockers_mutex;
    /// Threads take turns at making and releasing sub-buffers, on a driver that needs that.
    std::recursive_timed_mutex sub_buffer_mutex;

    std::mutex mutex;
    std::unordered_map<cl_mem, View> objects;
    std::atomic<std::uintptr_t> objects_listed{0};
    /// By the address of their contents.
    std::map<const char*, std::shared_ptr<Allocation>> shared_memory;
    std::size_t allocations_made = 0;
    std::unordered_map<cl_context, std::weak_ptr<GatherBuffer>> gather_buffers;
    std::unordered_map<cl_kernel, KernelRecord> kernels;
    std::unordered_map<const void*, CommandBufferRecord> command_buffers;

    /// Every command so far, and those that the host knows to have ended.
    Clock all_commands;
    Clock known_to_host;
    /// The queues that have commands which the host doesn't know to have ended.
    std::unordered_map<cl_command_queue, QueueOrder> queues;
    std::unordered_map<cl_event, EventRecord> events;

    std::list<UnfinishedCommand> unfinished;
    std::size_t unfinished_opaque = 0;
    std::vector<WatchedRange> watched_ranges;
    std::vector<Mistake> mistakes;
};

CLEF_INLINE State& state() { return process_wide<State>(); }

/// Gives `function(state)`, which runs under the state's mutex.
template <class Function>
auto with_state(const Function& function) {
    const std::scoped_lock lock{state().mutex};
    return function(state());
}

/// The view of a memory object. It has no allocation if the object was made without the sanitizer.
CLEF_COLD View view_of(cl_mem object) {
    return with_state([&](State& known) {
        const auto found = known.objects.find(object);
        return found != known.objects.end() ? found->second : View{};
    });
}

/// The view from an address in shared memory to the end of that. It has no allocation for any other address.
CLEF_COLD View view_at(const void* address) {
    return with_state([at = static_cast<const char*>(address)](State& known) {
        auto found = known.shared_memory.upper_bound(at);
        if (found == known.shared_memory.begin()) {
            return View{};
        }
        const auto& [start, allocation] = *--found;
        const Span contents = allocation->contents;
        const std::size_t offset = reinterpret_cast<std::uintptr_t>(at) - reinterpret_cast<std::uintptr_t>(start);
        return offset < contents.size() ? View{allocation, {contents.begin + offset, contents.end}} : View{};
    });
}

} // namespace clef::detail::sanitizing
