// Buffers and SVM, which keep real bytes, and images, pipes and samplers, which only answer queries.
#include "fake_driver/state.hpp"

#include <algorithm>
#include <cstring>

namespace fake {
namespace {

constexpr std::size_t largest_allocation = std::size_t{1} << 28U;

/// Of the most strictly aligned OpenCL type.
std::vector<cl_long16> storage_for(std::size_t size) { return std::vector<cl_long16>(size / sizeof(cl_long16) + 1); }

Object& make_memory(Object& context, cl_mem_object_type type, cl_mem_flags flags, std::size_t size, char* bytes) {
    Object& memory = make_in(context, "cl_mem", CL_MEM_CONTEXT);
    if (!bytes) {
        memory.storage = storage_for(size);
        bytes = reinterpret_cast<char*>(memory.storage.data());
    }
    memory.bytes = {bytes, size};
    memory.set(CL_MEM_TYPE, type);
    memory.set(CL_MEM_FLAGS, flags);
    memory.set(CL_MEM_SIZE, size);
    return memory;
}

Word create_buffer(const Call& call) {
    const auto size = call.get<std::size_t>("size");
    const Word flags = call.get("flags");
    auto* const host = call.get<char*>("host_ptr");
    require(size > 0 && size <= largest_allocation, CL_INVALID_BUFFER_SIZE);
    require((host != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0), CL_INVALID_HOST_PTR);
    char* const wrapped = (flags & CL_MEM_USE_HOST_PTR) != 0 ? host : nullptr;
    Object& buffer = make_memory(object(call, 0), CL_MEM_OBJECT_BUFFER, flags, size, wrapped);
    buffer.set(CL_MEM_HOST_PTR, wrapped);
    if (host != wrapped) {
        std::memcpy(buffer.bytes.data(), host, size);
    }
    return to_word(&buffer);
}

char* part_of(const Object& memory, Word offset, Word size) {
    require(size > 0 && offset <= memory.bytes.size() && size <= memory.bytes.size() - offset, CL_INVALID_VALUE);
    return memory.bytes.data() + offset;
}

Word create_sub_buffer(const Call& call) {
    Object& whole = object(call, 0);
    const cl_buffer_region region = *call.get<const cl_buffer_region*>("buffer_create_info");
    Object& part = make_memory(*whole.context, CL_MEM_OBJECT_BUFFER, call.get("flags"), region.size,
                               part_of(whole, region.origin, region.size));
    part.hold(whole);
    part.set(CL_MEM_ASSOCIATED_MEMOBJECT, &whole);
    part.set(CL_MEM_OFFSET, region.origin);
    return to_word(&part);
}

/// Every format is taken to have four bytes a pixel.
Word make_image(const Call& call, const cl_image_desc& desc) {
    constexpr std::size_t pixel = 4;
    const std::size_t row = desc.image_width * pixel;
    const std::size_t slice = row * std::max<std::size_t>(desc.image_height, 1);
    const std::size_t size = slice * std::max<std::size_t>({desc.image_depth, desc.image_array_size, 1});
    require(size > 0 && size <= largest_allocation, CL_INVALID_IMAGE_SIZE);
    Object& image = make_memory(object(call, 0), desc.image_type, call.get("flags"), size, nullptr);
    image.set(CL_IMAGE_FORMAT, *call.get<const cl_image_format*>("image_format"));
    image.set(CL_IMAGE_ELEMENT_SIZE, pixel);
    image.set(CL_IMAGE_ROW_PITCH, row);
    image.set(CL_IMAGE_SLICE_PITCH, slice);
    image.set(CL_IMAGE_WIDTH, desc.image_width);
    image.set(CL_IMAGE_HEIGHT, desc.image_height);
    image.set(CL_IMAGE_DEPTH, desc.image_depth);
    image.set(CL_IMAGE_ARRAY_SIZE, desc.image_array_size);
    return to_word(&image);
}

Word create_image(const Call& call) { return make_image(call, *call.get<const cl_image_desc*>("image_desc")); }

Word create_old_image(const Call& call) {
    const bool is_3d = call.name == "clCreateImage3D";
    cl_image_desc desc{};
    desc.image_type = is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    desc.image_width = call.get<std::size_t>("image_width");
    desc.image_height = call.get<std::size_t>("image_height");
    desc.image_depth = is_3d ? call.get<std::size_t>("image_depth") : 0;
    return make_image(call, desc);
}

Word create_pipe(const Call& call) {
    Object& pipe = make_memory(object(call, 0), CL_MEM_OBJECT_PIPE, call.get("flags"), 0, nullptr);
    pipe.set(CL_PIPE_PACKET_SIZE, call.get<cl_uint>("pipe_packet_size"));
    pipe.set(CL_PIPE_MAX_PACKETS, call.get<cl_uint>("pipe_max_packets"));
    return to_word(&pipe);
}

Word create_sampler(const Call& call) { return to_word(&make_in(object(call, 0), "cl_sampler", CL_SAMPLER_CONTEXT)); }

char* buffer_part(const Call& call) { return part_of(object(call, 1), call.get("offset"), call.get("size")); }

Word copy_bytes(const Call& call, void* to, const void* from) {
    require(to != nullptr && from != nullptr, CL_INVALID_VALUE);
    return submit(call, [to, from, size = call.get<std::size_t>("size")] { std::memmove(to, from, size); });
}

Word copy_buffer(const Call& call) {
    return copy_bytes(call, part_of(object(call, 2), call.get("dst_offset"), call.get("size")),
                      part_of(object(call, 1), call.get("src_offset"), call.get("size")));
}

Word fill_bytes(const Call& call, char* to) {
    const Bytes pattern(call.get<const char*>("pattern"), call.get<std::size_t>("pattern_size"));
    const auto size = call.get<std::size_t>("size");
    require(!pattern.empty() && size % pattern.size() == 0, CL_INVALID_VALUE);
    return submit(call, [=] {
        for (std::size_t done = 0; done < size; done += pattern.size()) {
            pattern.copy(to + done, pattern.size());
        }
    });
}

Word map_bytes(const Call& call, char* bytes) {
    submit(call);
    object(call, 1).mappings.insert(bytes);
    return to_word(bytes);
}

Word map_image(const Call& call) {
    Object& image = object(call, 1);
    image.answers[{CL_IMAGE_ROW_PITCH, 0}].copy(call.get<char*>("image_row_pitch"), sizeof(std::size_t));
    if (auto* const slice_pitch = call.get<char*>("image_slice_pitch")) {
        image.answers[{CL_IMAGE_SLICE_PITCH, 0}].copy(slice_pitch, sizeof(std::size_t));
    }
    return map_bytes(call, image.bytes.data());
}

Word unmap(const Call& call) {
    if (!object(call, 1).mappings.extract(call.get<void*>("mapped_ptr"))) {
        misuse("the pointer is not mapped");
    }
    return submit(call);
}

Word svm_alloc(const Call& call) {
    const auto size = call.get<std::size_t>("size");
    require(size > 0 && size <= largest_allocation, CL_INVALID_VALUE);
    std::vector<cl_long16> storage = storage_for(size);
    const void* const address = storage.data();
    state().svm[address] = std::move(storage);
    return to_word(address);
}

Word svm_free(const Call& call) {
    if (call.at(1) != 0 && state().svm.erase(call.at<void*>(1)) == 0) {
        misuse("the pointer is not allocated");
    }
    return 0;
}

Word enqueue_svm_free(const Call& call) {
    auto* const first = call.get<void**>("svm_pointers");
    return submit(call, [call, pointers = std::vector<void*>(first, first + call.at(1))]() mutable {
        if (const auto own = call.get<void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*)>("pfn_free_func")) {
            own(call.at<cl_command_queue>(0), call.at<cl_uint>(1), pointers.data(), call.get<void*>("user_data"));
            return;
        }
        const Lock lock;
        for (const void* pointer : pointers) {
            state().svm.erase(pointer);
        }
    });
}

} // namespace

BuiltIns memory_functions() {
    return {
        {"clCreateBuffer", create_buffer},
        {"clCreateBufferWithProperties", create_buffer},
        {"clCreateSubBuffer", create_sub_buffer},
        {"clCreateImage", create_image},
        {"clCreateImageWithProperties", create_image},
        {"clCreateImage2D", create_old_image},
        {"clCreateImage3D", create_old_image},
        {"clCreatePipe", create_pipe},
        {"clCreateSampler", create_sampler},
        {"clCreateSamplerWithProperties", create_sampler},
        {"clSetMemObjectDestructorCallback", set_destructor_callback},
        {"clEnqueueReadBuffer",
         [](const Call& call) { return copy_bytes(call, call.get<void*>("ptr"), buffer_part(call)); }},
        {"clEnqueueWriteBuffer",
         [](const Call& call) { return copy_bytes(call, buffer_part(call), call.get<void*>("ptr")); }},
        {"clEnqueueCopyBuffer", copy_buffer},
        {"clEnqueueFillBuffer", [](const Call& call) { return fill_bytes(call, buffer_part(call)); }},
        {"clEnqueueMapBuffer", [](const Call& call) { return map_bytes(call, buffer_part(call)); }},
        {"clEnqueueMapImage", map_image},
        {"clEnqueueUnmapMemObject", unmap},
        {"clSVMAlloc", svm_alloc},
        {"clSVMFree", svm_free},
        {"clEnqueueSVMFree", enqueue_svm_free},
        {"clEnqueueSVMMemcpy",
         [](const Call& call) { return copy_bytes(call, call.get<void*>("dst_ptr"), call.get<void*>("src_ptr")); }},
        {"clEnqueueSVMMemFill", [](const Call& call) { return fill_bytes(call, call.get<char*>("svm_ptr")); }},
    };
}

} // namespace fake
