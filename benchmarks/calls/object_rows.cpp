// The calls other than commands and getters that a loop may make.
#include "rows.hpp"

#include <vector>

namespace calls {
namespace {

template <class Argument, class InC>
void argument_row(const char* name, clef::Kernel& kernel, cl_uint index, const Argument& argument, const InC& in_c) {
    row(name, [&, raw = kernel.raw()] { set_arg(raw, index, in_c); }, [&] { kernel.set_arg(index, argument); });
}

void kernel_rows(Objects& o) {
    clef::Kernel other = o.program.kernel("every_kind");
    cl_kernel raw = other.raw();
    const clef::Memory any = o.x;
    argument_row("set_arg: a number", o.saxpy, 0, 2.0F, 2.0F);
    argument_row("set_arg: a buffer", o.saxpy, 2, o.x, o.c.x);
    argument_row("set_arg: a Memory", o.saxpy, 2, any, o.c.x);
    argument_row("set_arg: nullptr", o.saxpy, 2, nullptr, cl_mem{});
    argument_row("set_arg: a vector", other, 0, cl_float4{}, cl_float4{});
    argument_row("set_arg: an image", other, 2, o.image, o.c.image);
    argument_row("set_arg: a sampler", other, 3, o.sampler, o.c.sampler);
    argument_row("set_arg: a pipe", other, 4, o.pipe, o.c.pipe);
    argument_row("set_arg: a queue", other, 5, o.queue, o.c.queue);
    row(
        "set_arg: local memory", [&] { ok(clSetKernelArg(raw, 1, o.items * sizeof(float), nullptr)); },
        [&] { other.set_arg(1, clef::Local<float>{o.items}); });
    const auto set_svm = [&] { ok(clSetKernelArgSVMPointer(o.c.saxpy, 2, o.c.svm)); };
    row("set_arg: SVM", set_svm, [&] { o.saxpy.set_arg(2, o.svm); });
    row("set_arg: an SVM slice", set_svm, [&] { o.saxpy.set_arg(2, o.svm.slice(4, 8)); });
    row("set_args", [&] { set_saxpy_args(o, o.c.saxpy); }, [&] { o.saxpy.set_args(2.0F, 3, o.x, o.y); });

    void* const pointers[] = {o.c.svm};
    row(
        "set_exec_info", [&] { ok(clSetKernelExecInfo(raw, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointers, pointers)); },
        [&] { other.set_exec_info(clef::KernelExecInfo::svm_ptrs, pointers); });
    row("clone a kernel", [&] { ok(clReleaseKernel(create(clCloneKernel, raw))); }, [&] { produce(other.clone()); });

    // On OpenCL 3.0 this is an extension's function, which C looks up once.
    using Suggest = cl_int(CL_API_CALL*)(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*);
    const auto suggest = reinterpret_cast<Suggest>(
        clGetExtensionFunctionAddressForPlatform(o.c.platform, "clGetKernelSuggestedLocalWorkSizeKHR"));
    std::size_t local = 0;
    row(
        "suggest_local_size", [&] { ok(suggest(o.c.queue, o.c.saxpy, 1, nullptr, &o.items, &local)); },
        [&] { produce(o.queue.suggest_local_size(o.saxpy, o.items)); });
}

void event_rows(Objects& o) {
    const cl_event both[] = {o.c.first, o.c.second};
    const std::vector<clef::Event> events{o.first, o.second};
    const clef::Transfer transfer = o.queue.async().write(o.x, o.host);
    const auto wait_for_one = [&] { ok(clWaitForEvents(1, both)); };
    const auto wait_for_both = [&] { ok(clWaitForEvents(2, both)); };
    row("wait for an event", wait_for_one, [&] { o.first.wait(); });
    row("wait for a transfer", wait_for_one, [&] { transfer.wait(); });
    row("wait_all, one by one", wait_for_both, [&] { clef::Event::wait_all(o.first, o.second); });
    row("wait_all, a vector", wait_for_both, [&] { clef::Event::wait_all(events); });

    const clef::UserEvent user{o.context};
    cl_event raw = user.raw();
    row(
        "create a user event", [&] { ok(clReleaseEvent(create(clCreateUserEvent, o.c.context))); },
        [&] { produce(clef::UserEvent{o.context}); });
    row("complete a user event", [&] { ok(clSetUserEventStatus(raw, CL_COMPLETE)); }, [&] { user.complete(); });
    row("fail a user event", [&] { ok(clSetUserEventStatus(raw, CL_INVALID_OPERATION)); }, [&] { user.fail(); });
}

void callback_rows(Objects& o) {
    const auto callback = [&o] { produce(o.items); };
    const auto at = [&](cl_int status) {
        return
            [&, status] { ok(clSetEventCallback(o.c.first, status, free_closure<cl_event, cl_int>, new_closure(o))); };
    };
    row("on_complete", at(CL_COMPLETE), [&] { o.first.on_complete(callback); });
    row("on_status", at(CL_RUNNING), [&] { o.first.on_status(clef::CommandExecutionStatus::running, callback); });
    row(
        "on_destroy of a buffer",
        [&] { ok(clSetMemObjectDestructorCallback(o.c.x, free_closure<cl_mem>, new_closure(o))); },
        [&] { o.x.on_destroy(callback); });
    row(
        "on_destroy of a context",
        [&] { ok(clSetContextDestructorCallback(o.c.context, free_closure<cl_context>, new_closure(o))); },
        [&] { o.context.on_destroy(callback); });
}

void timer_rows(Objects& o) {
    cl_ulong times[2] = {};
    row("host_timer", [&] { ok(clGetHostTimer(o.c.device, times)); }, [&] { produce(o.device.host_timer()); });
    row(
        "device_and_host_timer", [&] { ok(clGetDeviceAndHostTimer(o.c.device, times, times + 1)); },
        [&] { produce(o.device.device_and_host_timer()); });
    const auto time = [&](cl_uint query) { return ask<cl_ulong>(clGetEventProfilingInfo, o.c.first, query); };
    row(
        "duration_ns", [&] { produce(time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START)); },
        [&] { produce(o.first.duration_ns()); });
}

/// Each row releases what it creates.
void memory_rows(Objects& o) {
    using Floats = clef::Buffer<float>;
    const auto buffer = [&](cl_mem_flags flags, void* host) {
        return [&, flags, host] {
            ok(clReleaseMemObject(create(clCreateBuffer, o.c.context, flags, Objects::bytes, host)));
        };
    };
    row("create a buffer", buffer(0, nullptr), [&] { produce(Floats{o.context, o.host.size(), clef::uninitialized}); });
    row("try_create a buffer", buffer(0, nullptr),
        [&] { produce(Floats::try_create(o.context, o.host.size(), clef::uninitialized).value()); });
    row("create a buffer from a range", buffer(CL_MEM_COPY_HOST_PTR, o.c.host),
        [&] { produce(Floats{o.context, o.host}); });
    row("wrap a range", buffer(CL_MEM_USE_HOST_PTR, o.c.host), [&] { produce(Floats::wrap(o.context, o.host)); });

    const cl_buffer_region region{128, 32};
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    row(
        "create a sub-buffer", [&] { ok(clReleaseMemObject(create(clCreateSubBuffer, o.c.x, 0U, type, &region))); },
        [&] { produce(o.x.sub_buffer(32, 8)); });
    row(
        "reinterpret a buffer", [&] { ok(clRetainMemObject(o.c.x)), ok(clReleaseMemObject(o.c.x)); },
        [&] { produce(o.x.reinterpret<int>()); });
    row(
        "a buffer's size", [&] { produce(ask<size_t>(clGetMemObjectInfo, o.c.x, cl_mem_info{CL_MEM_SIZE})); },
        [&] { produce(o.x.size()); });

    const auto length = [&](cl_image_info query) { produce(ask<size_t>(clGetImageInfo, o.c.image, query)); };
    row(
        "an image's extent", [&] { length(CL_IMAGE_WIDTH), length(CL_IMAGE_HEIGHT); },
        [&] { produce(o.image.extent()); });
    row("get_raw", [&] { length(CL_IMAGE_WIDTH); }, [&] { produce(o.image.get_raw<size_t>(CL_IMAGE_WIDTH)); });

    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, Objects::side, Objects::side, 0, 0, 0, 0, 0, 0, {}};
    row(
        "create an image",
        [&] { ok(clReleaseMemObject(create(clCreateImage, o.c.context, 0U, &format, &desc, nullptr))); },
        [&] {
            produce(
                clef::Image{o.context, o.format, clef::image_2d(Objects::side, Objects::side), clef::uninitialized});
        });

    // The memory is freed after the queue's commands, even in an out-of-order queue, without waiting for them.
    const auto svm_in_c = [&] {
        void* memory = clSVMAlloc(o.c.context, CL_MEM_READ_WRITE, Objects::bytes, 0);
        ok(memory == nullptr ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
        cl_event marker = nullptr;
        ok(clEnqueueMarkerWithWaitList(o.c.queue, 0, nullptr, &marker));
        ok(clEnqueueSVMFree(o.c.queue, 1, &memory, nullptr, nullptr, 1, &marker, nullptr));
        ok(clFlush(o.c.queue));
        ok(clReleaseEvent(marker));
    };
    row("create SVM", svm_in_c, [&] { produce(clef::Svm<float>{o.queue, Objects::count, clef::uninitialized}); });
}

template <class Object, class Function>
void copy_row(const char* name, const Object& object, Function retain, Function release) {
    row(name, [=, raw = object.raw()] { ok(retain(raw)), ok(release(raw)); }, [&] { produce(Object{object}); });
}

void copy_rows(Objects& o) {
    // Only a sub-device has a count of references.
    row("copy the object: Device", [&] { produce(o.c.device); }, [&] { produce(clef::Device{o.device}); });
    copy_row("copy the object: Context", o.context, clRetainContext, clReleaseContext);
    copy_row("copy the object: Queue", o.queue, clRetainCommandQueue, clReleaseCommandQueue);
    copy_row("copy the object: Program", o.program, clRetainProgram, clReleaseProgram);
    copy_row("copy the object: Buffer", o.x, clRetainMemObject, clReleaseMemObject);
    copy_row("copy the object: Image", o.image, clRetainMemObject, clReleaseMemObject);
    copy_row("copy the object: Sampler", o.sampler, clRetainSampler, clReleaseSampler);
    copy_row("copy the object: Event", o.first, clRetainEvent, clReleaseEvent);
}

} // namespace

void object_rows(Objects& o) {
    kernel_rows(o);
    event_rows(o);
    callback_rows(o);
    timer_rows(o);
    memory_rows(o);
    copy_rows(o);
}

} // namespace calls
