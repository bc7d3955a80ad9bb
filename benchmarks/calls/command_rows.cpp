// Every command of a queue, on the Queue itself and through async().
#include "blas.hpp"
#include "rows.hpp"

#include <optional>
#include <span>
#include <string>

namespace calls {
namespace {

/// C's form of a Queue, or of its async(). Calling it puts the queue before the arguments and the events behind.
template <bool IsAsync>
struct Enqueue {
    static constexpr cl_bool blocking = IsAsync ? CL_FALSE : CL_TRUE;
    static constexpr cl_uint wait_count = IsAsync ? 1 : 0;

    const Objects& o;

    [[nodiscard]] const cl_event* waits() const { return IsAsync ? &o.c.first : nullptr; }

    template <class Function, class... Arguments>
    [[gnu::always_inline]] cl_event start(Function function, Arguments... arguments) const {
        cl_event event = nullptr;
        ok(function(o.c.queue, arguments..., wait_count, waits(), IsAsync ? &event : nullptr));
        return event;
    }

    template <class Function, class... Arguments>
    [[gnu::always_inline]] void operator()(Function function, Arguments... arguments) const {
        [[maybe_unused]] cl_event event = start(function, arguments...);
        if constexpr (IsAsync) {
            ok(clReleaseEvent(event));
        }
    }

    /// For a command that uses host memory, and so has to end before that memory does.
    template <class Function, class... Arguments>
    [[gnu::always_inline]] void transfer(Function function, Arguments... arguments) const {
        [[maybe_unused]] cl_event event = start(function, arguments...);
        if constexpr (IsAsync) {
            ok(clWaitForEvents(1, &event));
            ok(clReleaseEvent(event));
        }
    }

    template <class Function, class... Arguments>
    [[gnu::always_inline]] void* map(Function function, cl_mem memory, Arguments... arguments) const {
        cl_event event = nullptr;
        return create(function, o.c.queue, memory, blocking, cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, arguments...,
                      wait_count, waits(), IsAsync ? &event : nullptr);
    }
};

/// Two rows: `in_clef(on)` runs the command on the queue and on its async(), and `in_c(enqueue)` does the same in C.
template <class InC, class InClef>
void command(Objects& o, const char* name, const InC& in_c, const InClef& in_clef) {
    row(name, [&o, in_c] { in_c(Enqueue<false>{o}); }, [&o, in_clef] { in_clef(o.queue); });
    row(
        name, [&o, in_c] { in_c(Enqueue<true>{o}); },
        [&o, in_clef] { static_cast<void>(in_clef(o.queue.async(o.first))); }, ", async");
}

/// For a command that is one expression on each side. The C side has `c`, and Clef's is a member of the queue.
#define COMMAND(name, in_c, in_clef) command(o, name, [&](auto c) { in_c; }, [&](const auto& on) { return on.in_clef; })

constexpr std::size_t bytes = Objects::bytes;
constexpr std::size_t side = Objects::side;
constexpr std::size_t zero = 0;
constexpr float one = 1;
constexpr std::size_t corner[3] = {};
constexpr std::size_t inside[3] = {1, 1, 0};
constexpr std::size_t whole[3] = {side, side, 1};
constexpr std::size_t part[3] = {2, 2, 1};

/// The row of a read into new memory, which only a Queue has.
template <class InC, class InClef>
void read_row(const char* name, const InC& read_into, const InClef& read) {
    const auto in_c = [read_into] {
        void* const memory = allocate(bytes);
        read_into(memory);
        std::free(memory);
    };
    row(name, in_c, [read] { produce(read()); });
}

void buffer_rows(Objects& o) {
    const std::span<float> few{o.host.data(), 8};
    const std::size_t at = 16;
    const std::size_t size = 32;
    COMMAND("fill a buffer", c(clEnqueueFillBuffer, o.c.x, &one, sizeof one, zero, bytes), fill(o.x, one));
    COMMAND("fill a slice", c(clEnqueueFillBuffer, o.c.x, &one, sizeof one, at, size), fill(o.x.slice(4, 8), one));
    COMMAND("copy a buffer", c(clEnqueueCopyBuffer, o.c.x, o.c.y, zero, zero, bytes), copy(o.x, o.y));
    COMMAND("copy a slice", c(clEnqueueCopyBuffer, o.c.x, o.c.y, at, at, size), copy(o.x.slice(4, 8), o.y.slice(4)));
    COMMAND("write a buffer", c.transfer(clEnqueueWriteBuffer, o.c.x, c.blocking, zero, bytes, o.c.host),
            write(o.x, o.host));
    COMMAND("write a slice", c.transfer(clEnqueueWriteBuffer, o.c.x, c.blocking, at, size, o.c.host),
            write(o.x.slice(4, 8), few));
    COMMAND("read a buffer", c.transfer(clEnqueueReadBuffer, o.c.x, c.blocking, zero, bytes, o.c.host),
            read(o.x, o.host));
    COMMAND("read a slice", c.transfer(clEnqueueReadBuffer, o.c.x, c.blocking, at, size, o.c.host),
            read(o.x.slice(4, 8), few));
    read_row(
        "read a buffer as a vector",
        [&](void* to) { Enqueue<false>{o}(clEnqueueReadBuffer, o.c.x, Enqueue<false>::blocking, zero, bytes, to); },
        [&] { return o.queue.read(o.x); });
    const auto read_pending = [&] {
        void* const memory = allocate(bytes);
        Enqueue<true>{o}.transfer(clEnqueueReadBuffer, o.c.x, Enqueue<true>::blocking, zero, bytes, memory);
        std::free(memory);
    };
    row("read a buffer as a vector", read_pending, [&] { produce(o.queue.async(o.first).read(o.x)); }, ", async");
    const auto read_one = [&] {
        float element = 0;
        Enqueue<false>{o}(clEnqueueReadBuffer, o.c.x, Enqueue<false>::blocking, at, sizeof element, &element);
        produce(element);
    };
    row("read_one", read_one, [&] { produce(o.queue.read_one(o.x, 4)); });
    const auto write_one = [&](auto c) {
        if constexpr (decltype(c)::blocking) {
            c(clEnqueueWriteBuffer, o.c.x, c.blocking, at, sizeof one, &one);
        } else {
            c(clEnqueueFillBuffer, o.c.x, &one, sizeof one, at, sizeof one);
        }
    };
    COMMAND("write_one", write_one(c), write_one(o.x, one, 4));
}

/// OpenCL can't fill with a pattern of 12 bytes.
void odd_fill_rows(Objects& o) {
    struct Point {
        float x, y, z;
    };
    static constexpr Point zeros{};
    static constexpr Point point{1, 2, 3};
    static constexpr std::size_t count = bytes / sizeof(Point);
    const clef::Buffer<Point> points{o.context, count};
    cl_mem raw = points.raw();
    COMMAND("fill with 12 equal bytes", c(clEnqueueFillBuffer, raw, &zeros, 1U, zero, count * sizeof zeros),
            fill(points, zeros));
    const auto stage = [&](auto c) {
        auto* const all = static_cast<Point*>(allocate(count * sizeof point));
        for (Point& each : std::span{all, count}) {
            each = point;
        }
        cl_mem staged = create(clCreateBuffer, o.c.context, 0U | CL_MEM_COPY_HOST_PTR, count * sizeof point, all);
        std::free(all);
        c(clEnqueueCopyBuffer, staged, raw, zero, zero, count * sizeof point);
        ok(clReleaseMemObject(staged));
    };
    COMMAND("fill with 12 unequal bytes", stage(c), fill(points, point));
}

void rect_rows(Objects& o) {
    // Not const, since a program's boxes are seldom known to the compiler.
    clef::Layout grid{{1, 1}, 8};
    clef::Extent box{2, 2};
    const std::size_t at[3] = {sizeof(float), 1, 0};
    const std::size_t size[3] = {2 * sizeof(float), 2, 1};
    const std::size_t pitch = 8 * sizeof(float);
    const auto copy = [&](auto c) { c(clEnqueueCopyBufferRect, o.c.x, o.c.y, at, at, size, pitch, zero, pitch, zero); };
    const auto transfer = [&](auto c, auto function) {
        c.transfer(function, o.c.x, c.blocking, at, at, size, pitch, zero, pitch, zero, o.c.host);
    };
    COMMAND("copy_rect", copy(c), copy_rect(o.x, grid, o.y, grid, box));
    COMMAND("copy_rect of slices", copy(c), copy_rect(o.x.slice(8), grid, o.y.slice(8), grid, box));
    COMMAND("write_rect", transfer(c, clEnqueueWriteBufferRect), write_rect(o.x, grid, o.host, grid, box));
    COMMAND("write_rect of a slice", transfer(c, clEnqueueWriteBufferRect),
            write_rect(o.x.slice(8), grid, o.host, grid, box));
    COMMAND("read_rect", transfer(c, clEnqueueReadBufferRect), read_rect(o.x, grid, o.host, grid, box));
    COMMAND("read_rect of a slice", transfer(c, clEnqueueReadBufferRect),
            read_rect(o.x.slice(8), grid, o.host, grid, box));
}

void image_rows(Objects& o) {
    static constexpr cl_float4 colour{};
    const clef::Image other{o.context, o.format, clef::image_2d(side, side)};
    cl_mem raw = other.raw();
    const auto region = [&] { return o.image.region({1, 1}, {2, 2}); };
    const auto transfer = [&](auto c, auto function, const std::size_t* origin, const std::size_t* extent, void* host) {
        c.transfer(function, o.c.image, c.blocking, origin, extent, zero, zero, host);
    };
    COMMAND("fill an image", c(clEnqueueFillImage, o.c.image, &colour, corner, whole), fill(o.image, colour));
    COMMAND("fill a region", c(clEnqueueFillImage, o.c.image, &colour, inside, part), fill(region(), colour));
    COMMAND("copy an image", c(clEnqueueCopyImage, o.c.image, raw, corner, corner, whole), copy(o.image, other));
    COMMAND("copy a region", c(clEnqueueCopyImage, o.c.image, raw, inside, corner, part), copy(region(), other));
    COMMAND("copy an image to a buffer", c(clEnqueueCopyImageToBuffer, o.c.image, o.c.x, corner, whole, zero),
            copy(o.image, o.x));
    COMMAND("copy a buffer to an image", c(clEnqueueCopyBufferToImage, o.c.x, o.c.image, zero, corner, whole),
            copy(o.x, o.image));
    COMMAND("write an image", transfer(c, clEnqueueWriteImage, corner, whole, o.c.host), write(o.image, o.host));
    COMMAND("write a region", transfer(c, clEnqueueWriteImage, inside, part, o.c.host), write(region(), o.host));
    COMMAND("read an image", transfer(c, clEnqueueReadImage, corner, whole, o.c.host), read(o.image, o.host));
    COMMAND("read a region", transfer(c, clEnqueueReadImage, inside, part, o.c.host), read(region(), o.host));
    read_row(
        "read an image as a vector",
        [&](void* to) { transfer(Enqueue<false>{o}, clEnqueueReadImage, corner, whole, to); },
        [&] { return o.queue.read<cl_float4>(o.image); });
}

void svm_rows(Objects& o) {
    const clef::Svm<float> other{o.queue, Objects::count};
    float* const raw = other.data();
    const void* pointer = raw;
    COMMAND("fill SVM", c(clEnqueueSVMMemFill, raw, &one, sizeof one, bytes), fill(other, one));
    COMMAND("fill an SVM slice", c(clEnqueueSVMMemFill, raw + 4, &one, sizeof one, 32U), fill(other.slice(4, 8), one));
    COMMAND("copy SVM", c(clEnqueueSVMMemcpy, 0U, raw, o.c.svm, bytes), copy(o.svm, other));
    COMMAND("write SVM", c.transfer(clEnqueueSVMMemcpy, c.blocking, raw, o.c.host, bytes), write(other, o.host));
    COMMAND("read SVM", c.transfer(clEnqueueSVMMemcpy, c.blocking, o.c.host, raw, bytes), read(other, o.host));
    COMMAND("migrate SVM", c(clEnqueueSVMMigrateMem, 1U, &pointer, &bytes, 0U), migrate(other));
    read_row(
        "read SVM as a vector",
        [&](void* to) { Enqueue<false>{o}(clEnqueueSVMMemcpy, Enqueue<false>::blocking, to, raw, bytes); },
        [&] { return o.queue.read(other); });
    const auto free_in_c = [&](auto c) {
        void* memory = uncounted([&] { return raw; });
        c(clEnqueueSVMFree, 1U, &memory, nullptr, nullptr);
    };
    COMMAND("free SVM", free_in_c(c), free(uncounted([&] { return clef::Svm<float>{o.queue, Objects::count}; })));
}

/// The rows of one kind of memory: its map, and the ways to end one. `unmap` is the C function.
template <class MapInC, class MapInClef, class Function, class... Memory>
void map_rows(Objects& o, const std::string& what, const MapInC& in_c, const MapInClef& in_clef, Function unmap,
              Memory... memory) {
    command(
        o, ("map " + what).c_str(), [&](auto c) { without_destructor([&] { return in_c(c); }); },
        [&](const auto& on) { without_destructor([&] { return in_clef(on); }); });
    const auto pointer = [&] { return uncounted([&] { return in_c(Enqueue<false>{o}); }); };
    const auto mapping = [&] { return uncounted([&] { return in_clef(o.queue); }); };
    COMMAND(("unmap " + what).c_str(), c(unmap, memory..., pointer()), unmap(mapping()));
    const auto unmap_and_wait = [&] { Enqueue<true>{o}.transfer(unmap, memory..., pointer()); };
    row(("destroy a mapping of " + what).c_str(), unmap_and_wait, [&] { produce(mapping()); });
    row(("unmap() on a mapping of " + what).c_str(), unmap_and_wait, [&] { mapping().unmap(); });
}

void map_rows(Objects& o) {
    map_rows(
        o, "a buffer", [&](auto c) { return c.map(clEnqueueMapBuffer, o.c.x, zero, bytes); },
        [&](const auto& on) { return on.map(o.x); }, clEnqueueUnmapMemObject, o.c.x);
    command(
        o, "map a slice",
        [&](auto c) { without_destructor([&] { return c.map(clEnqueueMapBuffer, o.c.x, 16U, 32U); }); },
        [&](const auto& on) { without_destructor([&] { return on.map(o.x.slice(4, 8)); }); });
    std::size_t pitch = 0;
    map_rows(
        o, "an image", [&](auto c) { return c.map(clEnqueueMapImage, o.c.image, corner, whole, &pitch, nullptr); },
        [&](const auto& on) { return on.template map<cl_float4>(o.image); }, clEnqueueUnmapMemObject, o.c.image);
    const auto map_svm = [&](auto c) {
        c.start(clEnqueueSVMMap, c.blocking, cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, o.c.svm, bytes);
        return o.c.svm;
    };
    map_rows(o, "SVM", map_svm, [&](const auto& on) { return on.map(o.svm); }, clEnqueueSVMUnmap);

    const auto await_in_c = [&] {
        cl_event event = uncounted([&] { return o.c.first; });
        without_destructor([&] {
            ok(clWaitForEvents(1, &event));
            ok(clReleaseEvent(event));
            return o.c.host;
        });
    };
    row("get a pending mapping", await_in_c,
        [&] { without_destructor([&] { return uncounted([&] { return o.queue.async().map(o.x); }).get(); }); });
}

void launch_rows(Objects& o) {
    const auto typed = o.program.kernel<float, int, clef::Buffer<float>, clef::Buffer<float>>("saxpy");
    const blas::Kernels generated{o.context};
    clef::Kernel prepared = o.program.kernel("saxpy");
    prepared.set_args(2.0F, 3, o.x, o.y);
    const auto launch = [&](auto c) { c(clEnqueueNDRangeKernel, o.c.saxpy, 1U, nullptr, &o.items, nullptr); };
    const auto set_and_launch = [&](auto c) { set_saxpy_args(o, o.c.saxpy), launch(c); };
    const auto launch_box = [&](auto c) {
        const std::size_t global[] = {o.items, o.items, 4};
        c(clEnqueueNDRangeKernel, o.c.saxpy, 3U, inside, +global, part);
    };
    const auto launch_on_svm = [&](auto c) {
        set_arg(o.c.saxpy, 0, 2.0F);
        set_arg(o.c.saxpy, 1, 3);
        ok(clSetKernelArgSVMPointer(o.c.saxpy, 2, o.c.svm));
        ok(clSetKernelArgSVMPointer(o.c.saxpy, 3, o.c.svm));
        launch(c);
    };
    COMMAND("launch, checked", set_and_launch(c), launch(o.saxpy, o.items, 2.0F, 3, o.x, o.y));
    COMMAND("launch, typed", set_and_launch(c), launch(typed, o.items, 2.0F, 3, o.x, o.y));
    COMMAND("launch, generated", set_and_launch(c), launch(generated.saxpy, o.items, 2.0F, 3, o.x, o.y));
    COMMAND("launch on SVM", launch_on_svm(c), launch(o.saxpy, o.items, 2.0F, 3, o.svm, o.svm));
    COMMAND("launch with the arguments set", launch(c), launch(prepared, o.items));
    // Whole groups of 256 don't divide this size, so each launch looks up that it has a good divisor.
    const std::size_t million = o.items / 1024 * 1'000'000;
    const auto launch_million = [&](auto c) {
        set_saxpy_args(o, o.c.saxpy), c(clEnqueueNDRangeKernel, o.c.saxpy, 1U, nullptr, &million, nullptr);
    };
    COMMAND("launch of a million items", launch_million(c), launch(o.saxpy, million, 2.0F, 3, o.x, o.y));
    COMMAND("launch in 3D, with groups and an offset", launch_box(c),
            launch(prepared, clef::NDRange{o.items, o.items, 4}.local(2, 2, 1).offset(1, 1, 0)));
}

/// The function has state, which must live until the command has ended.
void native_rows(Objects& o) {
    const auto in_c = [&](auto c) {
        void* block[] = {new_closure(o), o.c.x};
        const void* place = &block[1];
        cl_event event = nullptr;
        ok(clEnqueueNativeKernel(
            o.c.queue, [](void*) {}, block, sizeof block, 1, &o.c.x, &place, c.wait_count, c.waits(), &event));
        ok(clSetEventCallback(event, CL_COMPLETE, free_closure<cl_event, cl_int>, block[0]));
        ok(clReleaseEvent(event));
    };
    COMMAND("launch_native", in_c(c), launch_native([&o](const float*) { produce(o.items); }, o.x));
}

void order_rows(Objects& o) {
    const cl_mem both[] = {o.c.x, o.c.y};
    const std::vector<clef::Memory> objects{o.x, o.y};
    COMMAND("marker", c(clEnqueueMarkerWithWaitList), marker());
    COMMAND("barrier", c(clEnqueueBarrierWithWaitList), barrier());
    COMMAND("migrate a braced list", c(clEnqueueMigrateMemObjects, 2U, +both, 0U), migrate({o.x, o.y}));
    COMMAND("migrate a vector", c(clEnqueueMigrateMemObjects, 2U, +both, 0U), migrate(objects));
    row("flush", [&] { ok(clFlush(o.c.queue)); }, [&] { o.queue.flush(); });
    row("finish", [&] { ok(clFinish(o.c.queue)); }, [&] { o.queue.finish(); });
    row(
        "make_device_default", [&] { ok(clSetDefaultDeviceCommandQueue(o.c.context, o.c.device, o.c.queue)); },
        [&] { o.queue.make_device_default(); });
}

/// Each way to give async() its events.
void wait_list_rows(Objects& o) {
    const cl_event both[] = {o.c.first, o.c.second};
    const std::vector<clef::Event> events{o.first, o.second};
    const std::optional<clef::Event> maybe = o.first;
    const auto after = [&](cl_uint count) {
        return [&, count] {
            cl_event event = nullptr;
            ok(clEnqueueMarkerWithWaitList(o.c.queue, count, count > 0 ? both : nullptr, &event));
            ok(clReleaseEvent(event));
        };
    };
    row("async() with no event", after(0), [&] { o.queue.async().marker(); });
    row("async() with two events", after(2), [&] { o.queue.async(o.first, o.second).marker(); });
    row("async() with a vector", after(2), [&] { o.queue.async(events).marker(); });
    row("async() with an optional", after(1), [&] { o.queue.async(maybe).marker(); });
    row("async() with a temporary", after(1), [&] { o.queue.async(clef::Event{o.first}).marker(); });
}

#undef COMMAND

} // namespace

void command_rows(Objects& o) {
    buffer_rows(o);
    odd_fill_rows(o);
    rect_rows(o);
    image_rows(o);
    svm_rows(o);
    map_rows(o);
    launch_rows(o);
    native_rows(o);
    order_rows(o);
    wait_list_rows(o);
}

} // namespace calls
