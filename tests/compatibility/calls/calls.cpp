#include "compatibility/calls/calls.hpp"

#include <clef/api.hpp>

#include <sstream>

namespace frozen_calls {
namespace {

Errors errors;

/// guard_statements.py makes the program call this.
[[maybe_unused]] void note_error(const char* place, const clef::Error& error) { errors.emplace(place, error); }

} // namespace
} // namespace frozen_calls

#include "compatibility/calls/program.hpp"

namespace frozen_calls {
namespace {

using frozen::Objects;

constexpr clef::ImageFormat one_float{clef::ChannelOrder::r, clef::ChannelType::float_};
constexpr clef::MemFlags flags = clef::MemFlags::read_write;
constexpr clef::SvmMemFlags svm_flags = clef::SvmMemFlags::read_write;

/// Stands for an object of a graphics API. Nothing follows the pointer.
template <class T = void>
T* foreign() {
    static int anything = 0;
    return reinterpret_cast<T*>(&anything);
}

clef::Program program_with(const clef::Context& context, const std::string& parameters) {
    return clef::Program::build(context, "kernel void name(float x) {} kernel void plain(" + parameters + ") {}");
}

/// The same objects, with a kernel that has these parameters.
Objects& with_kernel(Objects& my, const std::string& parameters) {
    my.kernel = program_with(my.context, parameters).kernel("plain");
    return my;
}

/// Few real drivers have pipes. On the others a buffer stands in, for the functions that never use the pipe.
clef::Pipe<float> pipe_in(const clef::Context& context) {
    const auto pipe = clef::Pipe<float>::try_create(context, 8);
    return pipe ? *pipe : clef::Pipe<float>::retain(frozen::Buffer{context, 8}.raw());
}

/// The buffer, the images, the SVM block and the host range hold 64 floats each.
Objects objects_for(const clef::Queue& queue) {
    const clef::Context context = queue.context();
    const clef::Program program = program_with(context, "int n, global float* x");
    const frozen::Floats host(64);
    return {.platform = queue.device().platform(),
            .device = queue.device(),
            .context = context,
            .queue = queue,
            .program = program,
            .kernel = program.kernel("plain"),
            .typed = program.kernel<float>("name"),
            .event = queue.async().marker(),
            .buffer = {context, host},
            .image = {context, one_float, clef::image_2d(8, 8), host},
            .sampler = {context, false, clef::AddressingMode::clamp, clef::FilterMode::nearest},
            .pipe = pipe_in(context),
            .svm = {queue, host.size()},
            .host = host,
            .other_image = {context, one_float, clef::image_2d(8, 8), host}};
}

clef::BuildError build_error(const Objects& my) { return clef::Program::try_build(my.context, "#error no").error(); }

clef::reflect::Query context_query() { return clef::reflect::find_query<clef::Sampler>("context").value(); }

Objects& with_host_floats(Objects& my, std::size_t count) {
    my.host.resize(count);
    return my;
}

cl_command_queue with_new_reference(const clef::Queue& queue) {
    clef::api::retain_command_queue(queue.raw()).value();
    return queue.raw();
}

void handles(Objects& my) {
    // The function adopts each handle, and the context's twice, so it must be given those references.
    clef::api::retain_context(my.context.raw()).value();
    clef::api::retain_context(my.context.raw()).value();
    clef::api::retain_command_queue(my.queue.raw()).value();
    clef::api::retain_program(my.program.raw()).value();
    clef::api::retain_kernel(my.kernel.raw()).value();
    clef::api::retain_event(my.event.raw()).value();
    clef::api::retain_sampler(my.sampler.raw()).value();
    for (cl_mem memory : {my.buffer.raw(), my.image.raw(), my.pipe.raw()}) {
        clef::api::retain_mem_object(memory).value();
    }
    frozen::handles(my, clef::Context{my.device});
}

void with_each_kind_of_argument(Objects& my) {
    with_kernel(my, "float a, int4 b, global float* c, global float* d, global float* e, image2d_t f, sampler_t g, "
                    "pipe float h, global float* i, global float* j, queue_t k, local float* l");
    // The function's first launch passes no arguments, and so takes these.
    my.kernel.set_args(1.0F, cl_int4{}, nullptr, nullptr, nullptr, my.image, my.sampler, my.pipe, nullptr, nullptr,
                       my.queue, clef::Local<float>{8});
    frozen::with_each_kind_of_argument(my);
}

void mappings(Objects& my) {
    const clef::Image volume{my.context, one_float, clef::image_3d(4, 4, 4)};
    auto flat = my.queue.map(my.buffer);
    auto rows = my.queue.map<float>(volume);
    auto pending = my.queue.async().map(my.svm);
    frozen::mappings(flat, rows, pending);
}

void printing(Objects& my) {
    std::ostringstream text;
    frozen::printing(text, my, build_error(my), clef::reflect::ask(my.sampler, "context"));
}

void streams(Objects& /*my*/) {
    std::ostringstream text;
    frozen::streams(text);
}

using Calls = std::map<std::string, void (*)(Objects&)>;

// Names each entry after the function that it calls.
#define FROZEN(name, ...) {#name, []([[maybe_unused]] Objects& my) { frozen::name(__VA_ARGS__); }}

const Calls& calls() {
    static const Calls all{
        // adopted_queue.cpp
        FROZEN(adopting_a_queue, with_new_reference(my.queue)),
        // algorithms.cpp
        FROZEN(algorithms, my, clef::ProgramCache{}, clef::Buffer<cl_uint>{my.context, 64}),
        // commands.cpp
        FROZEN(queues, my, clef::CommandQueueProperties::profiling_enable),
        FROZEN(on_a_queue, my),
        FROZEN(with_options, with_host_floats(my, 128), clef::MapFlags::read, clef::MemMigrationFlags::host),
        {"with_each_kind_of_argument", with_each_kind_of_argument},
        FROZEN(through_async, my),
        FROZEN(wait_lists, my.queue, my.queue.async().write(my.buffer, my.host), {my.event, my.event}),
        FROZEN(events, my.context, my.event),
        // conveniences.cpp
        FROZEN(tests_and_choices, my, flags),
        FROZEN(single_elements, my),
        FROZEN(conversions, my),
        FROZEN(typed_getters, my),
        // devices.cpp
        FROZEN(loading, [](const char*) -> void* { return nullptr; }),
        FROZEN(platforms, my.platform),
        FROZEN(devices, my.device),
        FROZEN(contexts, my, clef::ContextProperties{}),
        FROZEN(queries, my),
        {"handles", handles},
        // empty_objects.cpp
        FROZEN(empty_objects, my),
        // extensions.cpp
        FROZEN(tables, my.platform),
        FROZEN(the_loader, my.platform),
        FROZEN(command_buffers, my),
        FROZEN(mutable_launches, my, clef::CommandBuffer{my.queue, clef::CommandBufferFlagsKhr::mutable_}),
        FROZEN(semaphores, my, clef::ExternalSemaphoreHandleTypeKhr::opaque_fd),
        FROZEN(unified_shared_memory, with_kernel(with_host_floats(my, 8), "global float* x, global float* y"),
               clef::UsmKind::host, {}),
        FROZEN(usm_allocators, my.queue, clef::UsmKind::host, {}),
        FROZEN(device_addresses, with_kernel(my, "global float* x")),
        // kernel_files.cpp
        FROZEN(sources, "kernel.cl"),
        FROZEN(generated_kernels, my, clef::ProgramCache{}),
        FROZEN(unaligned_members, ),
        // memory.cpp
        FROZEN(making_buffers, my.context, my.host, flags, {}),
        FROZEN(buffers, my.buffer, flags),
        FROZEN(making_images, my, one_float, flags, {}),
        FROZEN(images, my.image),
        FROZEN(samplers_and_pipes, my.context),
        FROZEN(shared_virtual_memory, my, svm_flags),
        FROZEN(svm_allocators, my.queue, svm_flags | clef::SvmMemFlags::svm_fine_grain_buffer),
        {"mappings", mappings},
        // new_memory.cpp
        FROZEN(uninitialized_memory, my, flags, one_float, clef::BufferPool{my.queue}),
        FROZEN(uninitialized_with_options, my, flags, one_float, svm_flags),
        // profiling.cpp
        FROZEN(profiling, my),
        // programs.cpp
        FROZEN(making_programs, my, {0x07230203}),
        FROZEN(building, my.context, clef::Program::from_source(my.context, "kernel void k() {}"), my.device),
        FROZEN(kernels, with_kernel(my, "global float* x, float y")),
        FROZEN(typed_kernels, with_kernel(my, "float x"), my.typed),
        FROZEN(local_memory, ),
        // reflection.cpp
        FROZEN(listing_queries, my.sampler, context_query()),
        FROZEN(asking, my.sampler, context_query()),
        FROZEN(reflected_values, clef::reflect::ask(my.device, "name").value()),
        FROZEN(extension_functions, my.platform),
        {"printing", printing},
        // sanitizing.cpp
        FROZEN(sanitizing, ),
        // sharing.cpp
        FROZEN(acquiring, my),
        FROZEN(opengl, my, clef::GlSharing{my.platform}, flags, foreign<__GLsync>()),
        FROZEN(egl, my, flags, foreign(), foreign(), foreign()),
        FROZEN(direct3d_10, my, foreign<ID3D10Device>(), foreign<ID3D10Buffer>(), foreign<ID3D10Texture2D>(),
               foreign<ID3D10Texture3D>(), foreign<IDXGIAdapter>()),
        FROZEN(direct3d_11, my, foreign<ID3D11Device>(), foreign<ID3D11Buffer>(), foreign<ID3D11Texture2D>(),
               foreign<ID3D11Texture3D>(), foreign<IDXGIAdapter>(), {}, flags),
        FROZEN(directx_9, my, foreign<IDirect3DDevice9>(), foreign<IDirect3DDevice9Ex>(), foreign<IDXVAHD_Device>(), {},
               flags),
        FROZEN(va_api, my, foreign(), flags),
        FROZEN(external_memory, my, foreign(), flags, {}),
        // speed.cpp
        FROZEN(pinned_memory, my),
        FROZEN(staging, with_host_floats(my, 63)),
        FROZEN(pools, with_kernel(my, "global float* x"), flags),
        FROZEN(caches, my.context),
        // streams.cpp
        {"streams", streams},
        // values.cpp
        FROZEN(errors, build_error(my)),
        FROZEN(results, clef::Error{clef::ErrorCode::out_of_resources, "text"}),
        FROZEN(lists, my.event, {my.event}),
        FROZEN(flags, flags, clef::MemFlags::alloc_host_ptr),
        FROZEN(versions, ),
        FROZEN(fields, {}, {}),
        FROZEN(ranges, ),
        FROZEN(geometry, ),
        FROZEN(property_lists, my),
    };
    return all;
}

#undef FROZEN

} // namespace

std::set<std::string> names() {
    std::set<std::string> all;
    for (const auto& [name, function] : calls()) {
        all.insert(name);
    }
    return all;
}

Errors call(const std::string& name, const clef::Queue& queue) {
    Objects my = objects_for(queue);
    errors.clear();
    calls().at(name)(my);
    return errors;
}

} // namespace frozen_calls
