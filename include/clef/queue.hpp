// Queue, its async(), and every command that the two have.
#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/commands/blocking.hpp>
#include <clef/detail/commands/markers.hpp>
#include <clef/detail/commands/queue_handle.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/detail/commands/wait_list.hpp>
#include <clef/image.hpp>
#include <clef/nd_range.hpp>
#include <clef/pending_mapping.hpp>
#include <clef/svm_slice.hpp>
#include <clef/transfer.hpp>
#include <clef/typed_kernel.hpp>

#include <initializer_list>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace clef {
namespace detail {

template <class Signature>
class GeneratedKernel;

/// What a command that uses host memory returns: nothing on a Queue, where it blocks, and a Transfer through async().
template <class Completion>
using TransferResult = std::conditional_t<std::is_void_v<Completion>, void, Transfer>;

/// What a read into new memory returns: the vector on a Queue, where it blocks, and a PendingRead through async().
template <class Completion, class T>
using ReadResult = std::conditional_t<std::is_void_v<Completion>, std::vector<T>, PendingRead<T>>;

/// What a map returns: the mapping on a Queue, where it blocks, and a PendingMapping through async().
template <class Completion, class Map>
using MapResult = std::conditional_t<std::is_void_v<Completion>, Map, PendingMapping<Map>>;

/// The commands of a Queue and of its async(). `Completion` is what most of them return: void on a Queue, and an Event
/// through async().
///
/// Each throws Error if the driver refuses it, or the platform is too old for it. A command over no elements does
/// nothing. A BufferPart is a Buffer<T> or a Slice<T>. A PointerPart is an Svm<T> or a Usm<T>, or a slice of either.
template <class Self, class Completion>
class Commands {
public:
    // Kernels

    /// Queues `kernel` over `range`, without waiting. With no arguments, it uses those of Kernel::set_arg. Throws Error
    /// if an argument doesn't fit its parameter, or the range breaks a limit.
    template <class... Arguments>
    Completion launch(const Kernel& kernel, const NDRange& range, const Arguments&... arguments) const;

    /// Queues a typed kernel over `range`, without waiting. The arguments convert as in a function call. Throws Error
    /// if the range breaks a limit.
    template <class... Parameters>
    Completion launch(const TypedKernel<Parameters...>& kernel, const NDRange& range,
                      const Passed<Parameters>&... arguments) const;

    /// Refuses a typed launch whose arguments don't convert. The compiler's message shows the first mistake.
    template <class First, class... Rest, class... Given, class Mistake = MistakeIn<TypeList<First, Rest...>, Given...>>
    void launch(const TypedKernel<First, Rest...>&, const NDRange&, Given&&...) const = delete; // See its Mistake.

    /// Queues a kernel of a header from `clefgen kernels`, without waiting. A wrong argument doesn't compile. Throws
    /// Error if an integer is out of its parameter's range, or the range breaks a limit.
    template <class Signature, class... Arguments>
    Completion launch(const GeneratedKernel<Signature>& kernel, const NDRange& range,
                      const Arguments&... arguments) const {
        return launch_generated<Completion>([this](const auto&... all) { return this->launch(all...); }, kernel, range,
                                            arguments...);
    }

    /// Queues a host function, without waiting. It is called with a pointer to each buffer's elements. Throws Error
    /// unless the device's execution_capabilities hold native_kernel.
    template <class Function, class... Elements>
    Completion launch_native(Function function, const Buffer<Elements>&... buffers) const;

    // Buffers

    /// Copies a contiguous host range to the start of `buffer`. On a Queue it blocks. Throws Error if the range is the
    /// longer of the two.
    template <BufferPart Part, HostRange Range>
    TransferResult<Completion> write(const Part& buffer, Range&& source) const;

    /// Fills a contiguous host range from the start of `buffer`. On a Queue it blocks. Throws Error if the range is the
    /// longer of the two.
    template <BufferPart Part, HostRange Range>
    TransferResult<Completion> read(const Part& buffer, Range&& target) const;

    /// Reads all of `buffer` into a new vector. On a Queue it blocks.
    template <BufferPart Part>
    [[nodiscard]] ReadResult<Completion, typename Part::value_type> read(const Part& buffer) const;

    /// Reads one element of a buffer or of shared memory. It blocks, so only a Queue has it. Throws Error if there is
    /// no such element.
    template <class Part>
        requires BufferPart<Part> || PointerPart<Part>
    [[nodiscard]] typename Part::value_type read_one(const Part& memory, Count index = std::size_t{0}) const {
        static_assert(blocks, "read_one blocks; through async(), use read(x.slice(index, 1))");
        typename Part::value_type element[1]{};
        read(memory.slice(index, std::size_t{1}), element);
        return element[0];
    }

    /// Sets one element of a buffer or of shared memory. On a Queue it blocks. Through async() it is a fill(), which
    /// keeps its own copy of the value. Throws Error if there is no such element.
    template <class Part>
        requires BufferPart<Part> || PointerPart<Part>
    Completion write_one(const Part& memory, const typename Part::value_type& value,
                         Count index = std::size_t{0}) const {
        if constexpr (blocks) {
            write(memory.slice(index, std::size_t{1}), List<typename Part::value_type>(&value, 1));
        } else {
            return fill(memory.slice(index, std::size_t{1}), value);
        }
    }

    /// Sets every element to `value`, without waiting. An element whose size is no power of two up to 128 goes through
    /// a temporary buffer, unless its bytes are all alike. It needs OpenCL 1.2.
    template <BufferPart Part>
    Completion fill(const Part& buffer, const typename Part::value_type& value) const;

    /// Copies all of `source` to the start of `target`, without waiting. Throws Error if it doesn't fit.
    template <BufferPart Source, BufferPart Target>
    Completion copy(const Source& source, const Target& target) const;

    /// Copies a box of elements from a host range to a buffer. On a Queue it blocks. Throws Error if the box reaches
    /// outside either.
    template <BufferPart Part, HostRange Range>
    TransferResult<Completion> write_rect(const Part& buffer, const Layout& in_buffer, Range&& source,
                                          const Layout& in_source, const Extent& box) const;

    /// Copies a box of elements from a buffer to a host range. On a Queue it blocks. Throws Error if the box reaches
    /// outside either.
    template <BufferPart Part, HostRange Range>
    TransferResult<Completion> read_rect(const Part& buffer, const Layout& in_buffer, Range&& target,
                                         const Layout& in_target, const Extent& box) const;

    /// Copies a box of elements between buffers, without waiting. Throws Error if the box reaches outside either.
    template <BufferPart Source, BufferPart Target>
    Completion copy_rect(const Source& source, const Layout& in_source, const Target& target, const Layout& in_target,
                         const Extent& box) const;

    // Images

    /// Copies a host range of channels or whole pixels to an image. The layout counts the range's elements. On a Queue
    /// it blocks. Throws Error if the range is too short, or its elements can't hold the pixels.
    template <HostRange Range>
    TransferResult<Completion> write(const ImageRegion& image, Range&& source, const Layout& in_source = {}) const;

    /// Copies an image to a host range of channels or whole pixels. The layout counts the range's elements. On a Queue
    /// it blocks. Throws Error if the range is too short, or its elements can't hold the pixels.
    template <HostRange Range>
    TransferResult<Completion> read(const ImageRegion& image, Range&& target, const Layout& in_target = {}) const;

    /// Reads an image into a new vector: `queue.read<cl_uchar4>(image)`. On a Queue it blocks. Throws Error if T
    /// can't hold the pixels.
    template <class T>
    [[nodiscard]] ReadResult<Completion, T> read(const ImageRegion& image) const;

    /// Sets every pixel, without waiting. The colour is RGBA, whatever the channel order: a cl_int4 or cl_uint4 for
    /// integer channels, and else a cl_float4. Throws Error if it is the wrong one. It needs OpenCL 1.2.
    template <KhronosVector Colour>
    Completion fill(const ImageRegion& image, const Colour& colour) const;

    /// Copies all of `source` to the origin of `target`, without waiting. Throws Error if it doesn't fit.
    Completion copy(const ImageRegion& source, const ImageRegion& target) const;

    /// Copies pixels to a buffer, where they lie without gaps. It doesn't wait. Throws Error if they don't fit.
    template <BufferPart Part>
    Completion copy(const ImageRegion& source, const Part& target) const;

    /// Copies pixels that lie without gaps from a buffer. It doesn't wait. Throws Error if there are too few.
    template <BufferPart Part>
    Completion copy(const Part& source, const ImageRegion& target) const;

    // Shared memory

    /// Copies a contiguous host range to the start of `memory`. On a Queue it blocks. Throws Error if the range is the
    /// longer of the two.
    template <PointerPart Part, HostRange Range>
    TransferResult<Completion> write(const Part& memory, Range&& source) const;

    /// Fills a contiguous host range from the start of `memory`. On a Queue it blocks. Throws Error if the range is the
    /// longer of the two.
    template <PointerPart Part, HostRange Range>
    TransferResult<Completion> read(const Part& memory, Range&& target) const;

    /// Reads all of `memory` into a new vector. On a Queue it blocks.
    template <PointerPart Part>
    [[nodiscard]] ReadResult<Completion, typename Part::value_type> read(const Part& memory) const;

    /// Sets every element to `value`, without waiting. Throws Error unless an element's size is a power of two up to
    /// 128, or its bytes are all alike.
    template <PointerPart Part>
    Completion fill(const Part& memory, const typename Part::value_type& value) const;

    /// Copies all of `source` to the start of `target`, without waiting. Throws Error if it doesn't fit.
    template <PointerPart Source, PointerPart Target>
    Completion copy(const Source& source, const Target& target) const;

    /// Frees the memory as its destructor would, but also after the events given to async(). It doesn't wait.
    template <class T>
    Completion free(Svm<T>&& memory) const;

    // Mapping

    /// Makes a buffer's elements a range on the host. On a Queue it blocks.
    template <BufferPart Part>
    [[nodiscard]] MapResult<Completion, Mapping<typename Part::value_type>>
    map(const Part& buffer, MapFlags flags = MapFlags::read | MapFlags::write) const;

    /// Makes an image's pixels rows on the host: `queue.map<cl_uchar4>(image)`. On a Queue it blocks. Throws Error if T
    /// can't hold the pixels.
    template <class T>
    [[nodiscard]] MapResult<Completion, ImageMapping<T>> map(const ImageRegion& image,
                                                             MapFlags flags = MapFlags::read | MapFlags::write) const;

    /// Lets the host touch shared virtual memory, which the mapping keeps. On a Queue it blocks.
    template <class Part>
        requires SvmPart<std::remove_cvref_t<Part>>
    [[nodiscard]] MapResult<Completion, Mapping<typename std::remove_cvref_t<Part>::value_type>>
    map(Part&& memory, MapFlags flags = MapFlags::read | MapFlags::write) const;

    /// Ends a mapping without waiting, where its destructor would wait: `queue.unmap(std::move(mapping))`.
    template <class Map>
        requires(!std::is_lvalue_reference_v<Map>)
    Completion unmap(Map&& mapping) const;

    // Order and placement. These change no data, don't wait, and need OpenCL 1.2.

    /// Queues a command that ends when the events given to async() have, or with none given, every earlier command.
    Completion marker() const {
        return to_completion<Completion>(submit_marker<c::EnqueueMarkerWithWaitList>(own_sink()));
    }

    /// Queues a marker that every later command waits for, even in an out-of-order queue.
    Completion barrier() const {
        return to_completion<Completion>(submit_marker<c::EnqueueBarrierWithWaitList>(own_sink()));
    }

    /// Queues a move of buffers or images to this queue's device, or with the flag `host` to the host.
    Completion migrate(List<cl_mem> objects, MemMigrationFlags flags = {}) const;
    Completion migrate(std::initializer_list<Memory> objects, MemMigrationFlags flags = {}) const {
        return migrate(List<cl_mem>(objects), flags);
    }

    /// Queues a move of shared memory to this queue's device, or with the flag `host` to the host. For SVM it needs
    /// OpenCL 2.1.
    template <PointerPart Part>
    Completion migrate(const Part& memory, MemMigrationFlags flags = {}) const;

    // For a mistaken call, a compiler prints one of these lines in place of every candidate.
    template <class Part, class Value>
        requires(std::is_integral_v<typename Part::value_type> && std::is_floating_point_v<Value>)
    void fill(const Part&, Value) const = delete; // The elements are integers, so the fraction would be lost.
    template <class Part, class Value, class... Index>
        requires(std::is_integral_v<typename Part::value_type> && std::is_floating_point_v<Value>)
    void write_one(const Part&, Value, Index...) const = delete; // In an integer, the fraction would be lost.
    void write(...) const = delete; // Pass the device's memory, then a contiguous range such as std::span{pointer, n}.
    void read(...) const = delete;  // Pass the device's memory, then a contiguous range; or read<Pixel>(image).

private:
    static constexpr bool blocks = std::is_void_v<Completion>;

    auto own_sink() const noexcept { return Access::sink(static_cast<const Self&>(*this)); }

    /// Reads `source` into a new vector of `count` elements.
    template <class T, class Source>
    ReadResult<Completion, T> read_new(const Source& source, std::size_t count) const {
        std::vector<T> elements(count);
        if constexpr (blocks) {
            read(source, elements);
            return elements;
        } else {
            Transfer transfer = read(source, elements);
            return {std::move(elements), std::move(transfer)};
        }
    }

    template <class Part>
    auto sink_for(const Part& memory) const {
        return RouteOf<Part>::through(own_sink(), memory.slice());
    }
};

} // namespace detail

/// A queue's commands, each of which waits for a list of events and returns an Event, or a Transfer if it uses host
/// memory. Queue::async makes one. If it is stored, it keeps its queue and its events alive. A range or an optional
/// that is a variable is only borrowed, and read at each command.
template <class Waits>
// NOLINTNEXTLINE(bugprone-exception-escape): a move retains as a copy does, and so is not noexcept.
class [[nodiscard]] Async : public detail::Commands<Async<Waits>, Event> {
public:
    template <class... Events>
    explicit Async(detail::StatementEnd* statement, cl_command_queue queue, Events&&... events)
        : waits_(statement, queue, std::forward<Events>(events)...) {}

private:
    friend detail::Access;

    [[nodiscard]] detail::QueueSink sink() const noexcept { return {waits_.queue(), waits_.events(), true}; }

    Waits waits_;
};

/// Commands for one device. It has a getter for each CommandQueueInfo.
///
/// Transfers block. Other commands return once they are queued, and make no event; async() is the way to get one.
/// Those that don't wait may still pause, if the device has fallen thousands of commands behind.
///
/// The destructor of the last copy waits for the commands, but not behind a user event that hasn't ended.
class CLEF_EMPTY_BASES Queue
    : public detail::CommandQueueInfoGetters<detail::Object<Queue, detail::QueueHandle, CommandQueueInfo>>,
      public detail::Commands<Queue, void> {
public:
    using CommandQueueInfoGetters::CommandQueueInfoGetters;

    /// An empty queue, to be assigned to later.
    Queue() noexcept = default;

    /// A queue for the context's first device. Throws Error if that device lacks one of the flags.
    explicit Queue(const Context& context, CommandQueueProperties flags = {});

    /// A queue for one of the context's devices. Throws Error if it is no such device, or lacks one of the flags.
    Queue(const Context& context, const Device& device, CommandQueueProperties flags = {});

    /// A queue with a list of properties. More than flags needs OpenCL 2.0, or cl_khr_create_command_queue.
    Queue(const Context& context, const Device& device, const QueueProperties& properties);

    /// Makes a queue that takes over the caller's reference, and so waits for its commands in the end. Throws Error if
    /// the handle is null.
    [[nodiscard]] static Queue adopt(cl_command_queue raw);

    /// The next command gives an event: `Event done = queue.async().launch(...)`.
    Async<detail::ListedWaits<0>> async(detail::StatementEnd&& statement = {}) const& {
        return Async<detail::ListedWaits<0>>{&statement, raw()};
    }

    /// The next command waits for these events and transfers, and gives an event of its own:
    /// `Event done = queue.async(first, second).launch(...)`.
    template <detail::Awaitable... More>
    Async<detail::ListedWaits<1 + sizeof...(More)>> async(detail::FirstWait&& first, More&&... more) const& {
        // A temporary among the later events may be destroyed before the statement ends.
        detail::StatementEnd* const statement = (std::is_lvalue_reference_v<More> && ...) ? &first : nullptr;
        return Async<detail::ListedWaits<1 + sizeof...(More)>>{statement, raw(), first.event, more.raw()...};
    }

    /// The next command waits for a contiguous range of events or transfers, such as a std::vector<Event>.
    template <class Range>
        requires detail::Awaitable<detail::HostElement<Range>>
    Async<detail::HeldWaits<Range>> async(Range&& events, detail::StatementEnd&& statement = {}) const& {
        return Async<detail::HeldWaits<Range>>{&statement, raw(), std::forward<Range>(events)};
    }

    /// The next command waits for `event`, if it has a value. It suits a loop, whose first round has no event yet.
    template <detail::Awaitable Item>
    Async<detail::HeldWaits<const std::optional<Item>&>> async(const std::optional<Item>& event,
                                                               detail::StatementEnd&& statement = {}) const& {
        return Async<detail::HeldWaits<const std::optional<Item>&>>{&statement, raw(), event};
    }

    template <class Item>
    void async(const std::optional<Item>&&) const& = delete; // The result would outlive a temporary optional.
    template <class... Events>
    void async(Events&&...) const&& = delete; // The result would outlive a temporary queue.

    /// The range with the local size that the driver would choose for it. The kernel's arguments must be set. Throws
    /// Error without OpenCL 3.1 or cl_khr_suggested_local_work_size.
    [[nodiscard]] NDRange suggest_local_size(const Kernel& kernel, NDRange range) const;

    /// Makes this on-device queue the one that kernels get from get_default_queue(). Throws Error before OpenCL 2.1.
    void make_device_default() const;

    /// Sends the queued commands to the device, without waiting for them.
    void flush() const;

    /// Blocks until every queued command has ended.
    void finish() const;

private:
    friend detail::Access;

    [[nodiscard]] detail::QueueSink sink() const noexcept { return {raw()}; }
};

template <>
struct detail::Argument<Queue> : HandleArgument {
    static constexpr ArgumentType type{ArgumentType::Kind::queue, {}, "Queue"};
};

} // namespace clef

#include <clef/detail/commands/buffers.hpp>
#include <clef/detail/commands/images.hpp>
#include <clef/detail/commands/kernels.hpp>
#include <clef/detail/commands/maps.hpp>
#include <clef/detail/commands/shared_memory.hpp>

#if CLEF_DEFINE_BODIES
#include <clef/impl/classes/queue.hpp>
#endif
